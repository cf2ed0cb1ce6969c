# The Python that .python-version names where it is installed, and otherwise any newer one.
WANTED := $(strip $(shell cat .python-version))
NEW_ENOUGH := import sys; sys.exit(sys.version_info < tuple(map(int, "$(WANTED)".split("."))))
PYTHON ?= $(or $(shell for name in python$(WANTED) python3 python $$(seq -f python3.%g 15 25); do \
	$$name -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$name && break; done),$(error Python $(WANTED) or newer is needed))
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BENCH := $(BIN)/stgan-bench
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable
GATE := outputs/regression
BOARDS := outputs/leaderboards

.PHONY: demo test lint regression regression-baseline leaderboard site bench

demo: $(VENV)/.installed
	$(BENCH) train model=timegan data=goog preset=quick metrics=standard

test: $(VENV)/.developer
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(VENV)/.developer
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# A failed job does not end the recipe: the comparison reports it, with everything else.
regression: $(VENV)/.installed
	rm -rf $(GATE)
	-$(BENCH) train experiment=regression output_dir=$(GATE)
	$(BENCH) leaderboard output_dir=$(GATE) against=$(BOARDS)/regression

regression-baseline: $(VENV)/.installed
	$(BENCH) train experiment=regression 'seed=range(10)' output_dir=$(GATE)-baseline
	$(BENCH) leaderboard output_dir=$(GATE)-baseline out=$(BOARDS)/regression

leaderboard: $(VENV)/.installed
	$(BENCH) train experiment=published output_dir=outputs/published
	$(BENCH) leaderboard output_dir=outputs/published out=$(BOARDS)/published
	$(BIN)/python scripts/results.py

site: $(VENV)/.developer
	rm -rf outputs/site
	$(BIN)/python scripts/build_site.py outputs/site

bench: $(VENV)/.installed
	$(BIN)/python scripts/bench.py

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	touch $@

$(VENV)/.developer: $(VENV)/.installed
	$(INSTALL) '.[dev,slurm]'
	touch $@
