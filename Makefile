PYTHON ?= python3
BIN := .venv/bin
EXTRAS ?= dev

.PHONY: run test test-postgresql lint

run: .venv/.installed
	$(BIN)/goodfork

test: .venv/.installed
	$(BIN)/pytest

# The same suite on a throwaway server. pg_virtualenv comes with Debian's postgresql package.
test-postgresql: .venv/.installed
	GOODFORK_TEST_POSTGRESQL=postgresql:// pg_virtualenv -t -o max_connections=300 $(BIN)/pytest

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@
