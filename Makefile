PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

# Users get a range of versions; development and CI get the one that was tested.
TORCH := torch==2.13.0

# benchmarks/README.md explains these.
RESULTS ?= .results
FIGURES := alexandria encoders encoder-training impact-python lists check omissions certain languages \
	fixes fix-languages failures ensemble fixes-smollm fix-time quixbugs \
	speed speed-large speed-history servers grammars calls sweep
FIGURE_TARGETS := $(addprefix figure-,$(FIGURES))
FOLDERS = --clones "$(or $(CLONES),$(error Give CLONES=DIR, a folder of clones))" --results "$(RESULTS)"

.PHONY: demo test test-lowest docs models figures $(FIGURE_TARGETS)
# Each figure uses every core by itself, and some are timings.
.NOTPARALLEL:

demo: .venv/core-installed
	$(BIN)/python scripts/demo.py .demo

test: .venv/all-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto --dist worksteal

# The same tests with each direct dependency at the floor that pyproject.toml declares.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install -q $(TORCH) packaging
	.venv-lowest/bin/python scripts/lowest_versions.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/pip install -q -c .venv-lowest/constraints.txt -e '.[neural,train,mcp,lsp,dev]'
	.venv-lowest/bin/pytest -q -n auto --dist worksteal

docs: .venv/core-installed
	$(BIN)/python scripts/reference.py

models: .venv/all-installed
	$(BIN)/python -m benchmarks.models $(FOLDERS) $(OPTIONS)

figures: $(FIGURE_TARGETS)

$(FIGURE_TARGETS): figure-%: .venv/all-installed
	$(BIN)/python -m benchmarks.figures $* $(FOLDERS) $(if $(DATA),--data "$(DATA)")

.venv/core-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	touch $@

.venv/all-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q $(TORCH)
	$(BIN)/pip install -q -e '.[neural,train,mcp,lsp,dev]'
	touch $@ .venv/core-installed
