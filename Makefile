PYTHON ?= python3
SEEDS ?= 1-10
STEPS ?= 120
BIN := .venv/bin
OCTOKIT := build/octokit/node_modules/@octokit

.PHONY: run demo pictures test lint messages schemas agents action soak bench

run: .venv/.runtime
	@$(BIN)/handoff serve

demo: .venv/.runtime
	@$(BIN)/python -m tests.demo

# Needs chromium on PATH. Saves the README's pictures, from the demo.
pictures: .venv/.development
	@$(BIN)/python -m tests.pictures

# With bytecode turned off, each worker would compile every test again.
test: .venv/.development
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 4 --dist worksteal -q

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports --no-logo

# Adds new messages to each catalogue, drops unused ones, and compiles it. Run it again after translating.
messages: .venv/.development
	$(BIN)/python -m tests.catalogue

# Needs npm. Runs the tests again, holding their calls and our webhook reading to what GitHub publishes.
schemas: .venv/.development
	npm install --silent --prefix build/octokit --no-save --no-package-lock \
		@octokit/openapi@24.0.0 @octokit/webhooks-examples@7.6.1
	OCTOKIT_DIR=$(OCTOKIT) $(BIN)/pytest -n 4 -q tests/server tests/github tests/agent tests/cycle tests/chats tests/action

# Needs Linux and npm. Runs the hook and both MCP servers with its own copies of four clients, with no network.
agents: .venv/.development
	npm install --silent --prefix build/agents --no-save --no-package-lock \
		@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @github/copilot@1.0.102 \
		@modelcontextprotocol/client@2.6.0
	$(BIN)/python -m tests.real_tools build/agents/node_modules/.bin

# Needs Linux, and act, actionlint and zizmor on PATH or else micromamba. Runs the Action and its workflow, with no network.
action: .venv/.development
	@export PATH="$$PATH:$(CURDIR)/build/action/bin"; \
	{ command -v act && command -v actionlint && command -v zizmor; } >/dev/null || { \
		command -v micromamba >/dev/null || { echo "Put act, actionlint and zizmor on PATH, or micromamba to install them."; exit 1; }; \
		micromamba create --quiet --yes --prefix "$(CURDIR)/build/action" --override-channels --channel conda-forge \
			act=0.2.87 actionlint=1.7.12 zizmor=1.23.1; } && \
	$(BIN)/python -m tests.under_act

# SEEDS is one number or a range. With POSTGRES_BIN set, each seed also runs on PostgreSQL.
soak: .venv/.development
	SOAK_SEEDS=$(SEEDS) SOAK_STEPS=$(STEPS) $(BIN)/pytest -n 4 -q tests/soak

bench: .venv/.runtime
	@$(BIN)/python -m benchmarks

.venv/.runtime: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Handoff needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	@$(BIN)/python -m compileall -q bot
	@touch $@

.venv/.development: .venv/.runtime requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@
