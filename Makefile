PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
READY := .venv/.ready

.PHONY: setup lab demo test lint release bench mutants printed

setup: $(READY)

$(READY): pyproject.toml uv.lock
	$(PYTHON) -m venv .uv
	.uv/$(SCRIPTS)/python -m pip install --quiet "uv>=0.14,<0.15"
	.uv/$(SCRIPTS)/uv sync --quiet --locked --python .uv/$(SCRIPTS)/python
	touch $@

lab: setup
	$(BIN)/jupyter lab notebooks $(if $(filter 0,$(shell id -u)),--allow-root)

demo: setup
	$(BIN)/python -m devtools.demo build/demo

test: lint
	$(BIN)/pytest --numprocesses auto

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

release: setup
	$(BIN)/python -m devtools.release

bench: setup
	$(BIN)/python -m devtools.bench build/bench $(PARTS)

mutants: setup
	$(BIN)/python -m devtools.mutants

printed: setup
	$(BIN)/python -m devtools.printed
