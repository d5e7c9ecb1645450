PYTHON ?= python3
# Real text for training and measuring. It is not part of the project; see docs/models.md.
DATA ?= ../shared/data
BIN := .venv/bin

.PHONY: run test lint install check-install reference pins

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

check-install: .venv/.runtime
	$(BIN)/python -m tests.install.check $(ARGS)

reference: .venv/.runtime
	$(BIN)/python -m ghotona.reference docs/reference.md

pins: .venv/.dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --upgrade --no-header --no-annotate \
		pyproject.toml -o constraints.txt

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
