.PHONY: learning-curve

learning-curve: .venv/.runtime
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.learning_curve $(DATA)
