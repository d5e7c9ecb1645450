.PHONY: bench-sentiment

STUDIED = $(DATA)/sentiment

# The tables of docs/sentiment.md.
bench-sentiment: .venv/.sentiment .venv/.encoder
	$(BIN)/ghotona sentiment benchmark $(STUDIED)/absa/cricket.tsv $(STUDIED)/absa/restaurant.tsv $(STUDIED)/sentnob/train.tsv
	$(BIN)/ghotona sentiment benchmark $(STUDIED)/mahasent_gt/train.tsv --test $(STUDIED)/mahasent_gt/test.tsv --only ours
	$(BIN)/ghotona sentiment ensemble $(STUDIED)/mahasent_gt/train.tsv --lexicon $(STUDIED)/marathi_lexicon/lexicon.tsv
