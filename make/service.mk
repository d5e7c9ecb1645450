.PHONY: schemas bench-service bench-bad-input

schemas: .venv/.runtime
	$(BIN)/python -m ghotona.schemas docs/schemas

bench-service: .venv/.runtime
	$(BIN)/python -m benchmarks.service $(DATA)

bench-bad-input: .venv/.runtime
	$(BIN)/python -m benchmarks.bad_input
