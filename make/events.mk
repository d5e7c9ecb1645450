.PHONY: bench-events check-places

bench-events: .venv/.runtime
	$(BIN)/python -m benchmarks.events $(DATA)

check-places: .venv/.runtime
	$(BIN)/python -m benchmarks.places $(DATA)
