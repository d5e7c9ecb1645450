PYTHON ?= python3
# Real text for training and measuring. It is not part of the project; see docs/models.md.
DATA ?= ../shared/data
BIN := .venv/bin

.PHONY: run test lint install pins

run: .venv/.runtime
	$(BIN)/ghotona run --sample

test: .venv/.dev
	$(BIN)/pytest

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: .venv/.runtime

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e .
	touch $@

# One stamp for each extra: `.venv/.dev` installs `ghotona[dev]`.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[$*]"
	touch $@

include make/*.mk
