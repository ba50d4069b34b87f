PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

# Users get a range of versions; development and CI get the one that was tested.
TORCH := torch==2.13.0

.PHONY: demo test docs

demo: .venv/core-installed
	$(BIN)/python scripts/demo.py .demo

test: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto --dist worksteal

docs: .venv/core-installed
	$(BIN)/python scripts/reference.py

.venv/core-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/all-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q $(TORCH)
	$(BIN)/pip install -q -e '.[neural,train,mcp,dev]'
	touch $@ .venv/core-installed
