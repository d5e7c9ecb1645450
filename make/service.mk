.PHONY: schemas bench-service

schemas: .venv/.runtime
	$(BIN)/python -m ghotona.schemas docs/schemas

bench-service: .venv/.runtime
	$(BIN)/python -m benchmarks.service $(DATA)
