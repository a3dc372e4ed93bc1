PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest -q -rfEs -n auto --dist worksteal

# Without cached bytecode, each of the hundreds of processes that the tests start would compile the bot again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run demo test shuffled lint docs bench crash planted

run: .venv/installed
	$(BIN)/mano run --or-demo

demo: .venv/installed
	$(BIN)/mano demo

# On PostgreSQL: TEST_POSTGRES_URL=postgresql://… make test. CI adds ARGS="-m database" there.
test: .venv/installed
	$(PYTEST) -p no:randomly $(ARGS)

# To repeat an order, give the seed that it printed: make shuffled ARGS="--randomly-seed=123"
shuffled: .venv/installed
	$(PYTEST) --verbosity=0 $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m scripts.reference

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed $(ARGS)

crash: .venv/installed
	$(BIN)/python -m benchmarks.crash $(ARGS)

planted: .venv/installed
	$(BIN)/python -m benchmarks.crash.planted $(ARGS)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@
