.PHONY: kafka chaos soak bench-kafka check-replay

KAFKA_PORT ?= 9092

kafka:
	$(PYTHON) -m deploy.kafka.broker --port $(KAFKA_PORT)

chaos: .venv/.runtime
	$(BIN)/python -m tests.chaos.run

soak: .venv/.runtime
	$(BIN)/python -m tests.chaos.soak

# Quix Streams needs an older confluent-kafka than ours, so it has an environment of its own.
.tools/quix/installed:
	$(PYTHON) -m venv .tools/quix
	.tools/quix/bin/python -m pip install --quiet quixstreams==3.28.1 fasttext==0.9.3 msgspec
	touch $@

bench-kafka: .venv/.bench .tools/quix/installed
	$(BIN)/python -m benchmarks.kafka $(DATA)

check-replay: .venv/.runtime
	$(BIN)/python -m benchmarks.kafka_replay $(DATA)/archive/news_2026-04.jsonl.gz $(DATA)/archive/comments_banglish.jsonl.gz
