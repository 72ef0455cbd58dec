# Each target makes the environment that it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
DEMO := ontologies/school-topics.ttl ontologies/school-skills.ttl ontologies/school-crosswalk.ttl \
	examples/demo/course.csv
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: demo test lint bench

# The demo course has one real gap, so the check must exit with 1.
demo: .venv/has-skillglue
	$(BIN)/skillglue check $(DEMO) --proofs; test $$? -eq 1

test: .venv/has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-skillglue: pyproject.toml constraints.txt $(DEMO) | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/has-%: pyproject.toml constraints.txt $(DEMO) | $(BIN)/python
	$(INSTALL) '.[$*]'
	touch $@ .venv/has-skillglue
