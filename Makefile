# make cycle [TARGET=name] [MODEL=name] [ARGS="--replay"]
TARGET ?= median
BIN := .venv/bin

.PHONY: cycle run test lint setup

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

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
