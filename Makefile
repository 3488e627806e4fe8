PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL := $(BIN)/pip install $(PIP_OPTIONS) --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test install lint

run: .venv/app.stamp
	@$(BIN)/parlour

test: .venv/dev.stamp
	$(BIN)/pytest -q -n 2 --dist worksteal

install: .venv/dev.stamp

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/app.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Parlour into .venv. This takes a few minutes, once: torch is large."
	$(INSTALL) .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Parlour and its test tools into .venv. This takes a few minutes, once."
	$(INSTALL) ".[dev]"
	@touch $@ .venv/app.stamp
