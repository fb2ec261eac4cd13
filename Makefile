PYTHON ?= python3
NEWEST_PYTHON ?= python3.15
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALLED_DEV := .venv/installed-dev
IN_PARALLEL := -n 3 --dist loadgroup --no-loadscope-reorder
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest $(IN_PARALLEL)
MLCORE_TESTS := mlcore $(addprefix tests/,comparison core effects export scenarios tables teaching)

.PHONY: run test quick test-newest lint check-r bench stress generated

run: $(INSTALLED)
	$(BIN)/streamlit run app.py --server.address localhost $(FLAGS)

test: $(INSTALLED_DEV)
	$(PYTEST) $(FLAGS)

# For daily use: leaves out the browser, and the tests that try every screen in many ways.
quick: $(INSTALLED_DEV)
	$(PYTEST) -m "not (r or browser or exhaustive)" $(FLAGS)

# The tests of mlcore on the newest Python that is allowed, which has its own NumPy and SciPy.
test-newest:
	$(NEWEST_PYTHON) -m venv .venv-newest
	.venv-newest/bin/pip install --quiet --only-binary :all: -r requirements.txt hypothesis openpyxl pytest pytest-xdist
	OMP_NUM_THREADS=1 .venv-newest/bin/pytest $(IN_PARALLEL) $(MLCORE_TESTS) $(FLAGS)

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs R with tidymodels; see docs/code.md. RSCRIPT names another Rscript.
check-r: $(INSTALLED_DEV)
	$(PYTEST) -m r $(FLAGS)

bench: $(INSTALLED_DEV)
	$(BIN)/python -m benchmarks $(ONLY)

stress: $(INSTALLED_DEV)
	$(BIN)/python -m benchmarks.memory
	$(BIN)/python -m benchmarks.stress

generated: $(INSTALLED_DEV)
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command "make generated" --output-file requirements.txt
	$(BIN)/python -m tests.pages.links > docs/links.md
	$(BIN)/python -m tests.pages.pictures

$(INSTALLED): requirements.txt
	$(PYTHON) -c "import sys; (3, 11) <= sys.version_info < (3, 16) or sys.exit('Python 3.11 to 3.15 is needed: make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

$(INSTALLED_DEV): $(INSTALLED) pyproject.toml
	$(BIN)/pip install --quiet -c requirements.txt -e ".[dev]"
	touch $@
