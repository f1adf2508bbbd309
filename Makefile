# make cycle [TARGET=name] [MODEL=name] [ARGS="--replay"]
TARGET ?= median
BIN := .venv/bin

.PHONY: cycle run test lint bench setup

cycle: setup
	@$(BIN)/coldframe cycle "$(TARGET)" $(if $(MODEL),--model "$(MODEL)") $(ARGS)

run: setup
	@$(BIN)/coldframe serve $(ARGS)

setup:
	@sh setup.sh

test:
	@sh setup.sh test
	@$(MAKE) --no-print-directory lint
	$(BIN)/pytest $(ARGS)

bench: setup
	$(BIN)/pip install -q --no-deps miniwob==1.1.0
	$(BIN)/python -m tests.benchmarks.miniwob $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd operators/parser && ../../$(BIN)/mypy --strict --explicit-package-bases --config-file= --cache-dir=/dev/null .
	$(BIN)/lint-imports --no-cache
