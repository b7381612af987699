PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed

PROGRAMS := tests/programs/node_modules/.installed
EXTENSION := vscode-extension
EXTENSION_MODULES := $(EXTENSION)/node_modules/.installed

.PHONY: setup programs vsix lint-extension demo test lint bench generate

setup: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

# The programs from npm that some tests run. Those tests skip without them.
programs: $(PROGRAMS)

%/node_modules/.installed: %/package.json
	cd $* && npm install --silent --no-audit --no-fund --no-package-lock
	touch $@

# The VS Code extension with the server's wheel inside, as dist/trailblaze-lsp.vsix.
vsix: setup $(EXTENSION_MODULES)
	rm -rf $(EXTENSION)/dist
	mkdir -p dist
	"$(BIN)/python" -m pip wheel --quiet --disable-pip-version-check --no-deps \
		--wheel-dir $(EXTENSION)/dist .
	cd $(EXTENSION) && npm run --silent package

lint-extension: $(EXTENSION_MODULES)
	cd $(EXTENSION) && npm run --silent lint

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
	"$(BIN)/python" -m benchmarks.latency --rounds 30 --process-rounds 9 --seconds 15
	"$(BIN)/python" -m benchmarks.executor

generate: setup
	"$(BIN)/python" -m scripts.generate
