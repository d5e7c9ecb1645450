.PHONY: term-weights bench-events check-places

term-weights: .venv/.runtime
	$(BIN)/python -m trainer.fitting.term_weights $(DATA)

bench-events: .venv/.runtime
	$(BIN)/python -m benchmarks.events $(DATA)

check-places: .venv/.runtime
	$(BIN)/python -m benchmarks.places $(DATA)
