# Each target sets up what it needs. CONTRIBUTING.md lists them.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
UV ?= $(BIN)/uv

# uv is many times quicker, but does not read pip's settings, such as a mirror. It leaves byte code to the first import.
ifeq ($(INSTALLER),uv)
TOOL = $(BIN)/uv
install_into = $(TOOL) pip install --quiet --python $(1)/bin/python
NEW_VENV = $(TOOL) venv --quiet --allow-existing --python $(BIN)/python
else
TOOL = $(BIN)/pip
install_into = $(1)/bin/python -m pip install --quiet --disable-pip-version-check
NEW_VENV = $(BIN)/python -m venv
endif
INSTALL = $(call install_into,$(VENV))
LOCKED = --require-hashes --no-deps
COMPILE = $(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
ACTIONS = action.yml host/action.yml
WORKFLOWS = $(wildcard .github/workflows/*.yml examples/workflows/*.yml)
IMAGE_EXTRAS = --extra bedrock --extra mcp --extra otel --extra postgres
FRAMEWORKS = .cache/frameworks
PEER = .cache/peer
EXAMPLE_REQUIREMENTS = $(foreach name,langgraph openai-agents pydantic-ai,examples/$(name)/requirements.txt)

.PHONY: demo dev test lint format lock frameworks browser image install-check lowest-check schemas artifact-check speed faults fuzz

demo: $(VENV)/.runtime
	@$(BIN)/gate demo $(ARGS)

dev: $(VENV)/.dev

# The tests wait a good deal, so more workers than cores pay. They start many Pythons, which need cached byte code.
test: $(VENV)/.dev
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/check-jsonschema --builtin-schema vendor.github-actions $(ACTIONS)
	$(BIN)/check-jsonschema --builtin-schema vendor.github-workflows $(WORKFLOWS)
	$(BIN)/zizmor --offline --quiet --strict-collection --config .github/zizmor.yml $(ACTIONS) $(WORKFLOWS)
	bash scripts/actionlint.sh $(WORKFLOWS)

format: $(VENV)/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

lock: | $(filter $(BIN)/uv,$(UV))
	$(COMPILE) $(ARGS) pyproject.toml $(IMAGE_EXTRAS) -c requirements/constraints.in -o requirements/runtime.txt
	$(COMPILE) $(ARGS) --group build -c requirements/runtime.txt -o requirements/build.txt
	$(COMPILE) $(ARGS) --group dev -c requirements/runtime.txt -c requirements/build.txt -o requirements/dev.txt
	$(COMPILE) $(ARGS) $(EXAMPLE_REQUIREMENTS) requirements/frameworks.in -o requirements/frameworks.txt
	$(COMPILE) $(ARGS) requirements/peer.in -c requirements/runtime.txt -o requirements/peer.txt
	echo uv | $(COMPILE) $(ARGS) - -o requirements/installer.txt

speed: $(VENV)/.runtime $(PEER)/.python
	@$(BIN)/python -m benchmarks.speed --peer $(PEER)/bin/python $(ARGS)

faults: $(VENV)/.dev
	$(BIN)/python -m benchmarks.faults $(ARGS)

fuzz: $(VENV)/.dev
	$(INSTALL) atheris
	$(BIN)/python -m scripts.fuzz $(ARGS)

frameworks: $(FRAMEWORKS)/.python $(FRAMEWORKS)/.node

browser:
	@command -v chromium google-chrome >/dev/null || \
	  $$([ "$$(id -u)" = 0 ] || echo sudo) sh -c 'apt-get update -qq && apt-get install -qq --no-install-recommends chromium' >/dev/null

image: $(VENV)/.dev
	bash scripts/container.sh build
	$(BIN)/python -m scripts.check_image

install-check: $(VENV)/.runtime
	bash scripts/check_install.sh $(BIN)/python

schemas: $(VENV)/.dev
	$(BIN)/python -m tests.fakes.published

artifact-check: $(VENV)/.dev
	$(BIN)/python -m tests.fakes.github.check_official_client

lowest-check: | $(filter $(BIN)/uv,$(UV))
	$(UV) venv --quiet --clear --python $(PYTHON) .cache/lowest
	$(UV) pip install --quiet --python .cache/lowest --group build --group dev
	$(UV) pip install --quiet --python .cache/lowest --upgrade --resolution lowest-direct --editable .
	.cache/lowest/bin/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "Python 3.11 or later is needed, and '$(PYTHON) --version' says: $$($(PYTHON) --version 2>&1)" >&2; \
	  echo "Install a newer one and name it, for example: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(LOCKED) -r requirements/installer.txt

$(VENV)/.runtime: requirements/runtime.txt requirements/build.txt pyproject.toml | $(TOOL)
	@echo "Installing the gate into $(VENV)"
	@$(INSTALL) $(LOCKED) -r requirements/runtime.txt -r requirements/build.txt
	@$(INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.dev: requirements/dev.txt $(VENV)/.runtime
	@echo "Installing the development tools into $(VENV)"
	@$(INSTALL) $(LOCKED) -r requirements/dev.txt
	@touch $@

# Apart from the gate's environment, as a user's agent is.
$(FRAMEWORKS)/.python: requirements/frameworks.txt | $(TOOL)
	@echo "Installing the examples' frameworks into $(FRAMEWORKS)"
	@$(NEW_VENV) $(FRAMEWORKS)
	@$(call install_into,$(FRAMEWORKS)) $(LOCKED) -r $<
	@touch $@

$(FRAMEWORKS)/.node: examples/node/package.json examples/node/package-lock.json
	@mkdir -p $(FRAMEWORKS)/node
	@cp $^ $(FRAMEWORKS)/node
	npm ci --prefix $(FRAMEWORKS)/node --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

# Apart from the gate's environment too, with the same openai and pydantic.
$(PEER)/.python: requirements/peer.txt | $(TOOL)
	@echo "Installing pydantic-evals into $(PEER)"
	@$(BIN)/python -m venv --clear $(PEER)
	@$(call install_into,$(PEER)) $(LOCKED) -r $<
	@touch $@
