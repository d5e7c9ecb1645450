.PHONY: leanings bench-sentiment-rules

leanings: .venv/.runtime
	$(BIN)/python -m trainer.fitting.leanings $(DATA)

bench-sentiment-rules: .venv/.runtime
	$(BIN)/python -m benchmarks.sentiment_rules $(DATA)
