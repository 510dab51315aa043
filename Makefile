PYTHON ?= python3
BIN := .venv/bin
SYNC := $(BIN)/uv sync --quiet --locked --inexact --compile-bytecode --python $(BIN)/python

.PHONY: demo install test lint validate-full dev ngspice

demo: install
	$(BIN)/analogfe demo

install: $(BIN)/uv
	$(SYNC) --no-dev

test: lint ngspice
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

validate-full: dev ngspice
	$(BIN)/python benchmarks/validate_full.py

dev: $(BIN)/uv
	$(SYNC)

ngspice:
	@command -v ngspice >/dev/null || sh .ci/install-ngspice

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
