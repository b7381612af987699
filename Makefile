PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed

PROGRAMS := tests/programs/node_modules/.installed

.PHONY: setup programs demo test lint bench generate

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

# The programs from npm that some tests run. Those tests skip without them.
programs: $(PROGRAMS)

$(PROGRAMS): tests/programs/package.json
	cd tests/programs && npm install --silent --no-audit --no-fund --no-package-lock
	touch $@

demo: setup
	cd examples/shop && "$(BIN)/trailblaze-lsp" check
	cd examples/shop && "$(BIN)/trailblaze-lsp" toolbox -d web --target shop
	cd examples/shop && "$(BIN)/trailblaze-lsp" run trails/host/prepare.trail.yaml

test: setup
	"$(BIN)/python" -m pytest

lint: setup
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" --strict trailblaze_lsp
	"$(BIN)/lint-imports"

bench: setup
	"$(BIN)/python" -m benchmarks.latency
	"$(BIN)/python" -m benchmarks.executor

generate: setup
	"$(BIN)/python" -m scripts.generate
