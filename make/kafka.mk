.PHONY: kafka chaos soak bench-kafka check-replay

KAFKA_PORT ?= 9092

kafka:
	$(PYTHON) -m deploy.kafka.broker --port $(KAFKA_PORT)

chaos: .venv/.runtime
	$(BIN)/python -m tests.chaos.run

soak: .venv/.runtime
	$(BIN)/python -m tests.chaos.soak

bench-kafka: .venv/.bench
	$(BIN)/python -m benchmarks.kafka $(DATA)

check-replay: .venv/.runtime
	$(BIN)/python -m benchmarks.kafka_replay $(DATA)/archive/news_2026-04.jsonl.gz $(DATA)/archive/comments_banglish.jsonl.gz
