.PHONY: models

models: .venv/.runtime
	$(BIN)/python -m trainer.shipped $(DATA)
