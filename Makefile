PYTHON ?= python3
BIN := .venv/bin
OLDEST := .venv-oldest
TEST_OPTIONS := -q -n auto --maxprocesses 4 --dist loadfile
SYNC := $(BIN)/uv sync --quiet --locked --inexact --compile-bytecode --python $(BIN)/python

.PHONY: demo install test test-oldest lint validate-full dev ngspice

test test-oldest: export OMP_NUM_THREADS = 1

demo: install
	$(BIN)/analogfe demo

install: $(BIN)/uv
	$(SYNC) --no-dev

test: lint ngspice
	$(BIN)/pytest $(TEST_OPTIONS)

# The tests again, on the oldest version that pyproject.toml allows of each dependency.
test-oldest: $(BIN)/uv ngspice
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip compile --quiet --no-deps --resolution lowest-direct --only-binary :all: --no-binary PySpice \
		--python $(OLDEST) --extra cluster pyproject.toml --output-file $(OLDEST)/oldest.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(OLDEST) --constraints $(OLDEST)/oldest.txt \
		--editable . --group dev
	PATH="$(abspath $(BIN)):$$PATH" $(OLDEST)/bin/pytest $(TEST_OPTIONS)

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

validate-full: dev ngspice
	$(BIN)/python benchmarks/validate_full.py

dev: $(BIN)/uv
	$(SYNC)
	$(BIN)/python -m compileall -q analogfe

ngspice:
	@command -v ngspice >/dev/null || sh .ci/install-ngspice

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
