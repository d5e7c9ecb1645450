.PHONY: models accuracy bench bench-detection

# One thread makes training repeatable and the benchmarks fair.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

models: .venv/.models
	$(ONE_THREAD) $(BIN)/python -m trainer.shipped $(DATA)

accuracy: .venv/.bench
	$(ONE_THREAD) $(BIN)/python -m benchmarks.accuracy $(DATA)

bench: bench-detection bench-events bench-service bench-kafka

bench-detection: .venv/.bench
	$(ONE_THREAD) $(BIN)/python -m benchmarks.detection $(DATA)
