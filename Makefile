# make cycle [TARGET=name] [MODEL=name] [ARGS="--replay"]
TARGET ?= median
BENCH ?= speed
BIN := .venv/bin

.PHONY: cycle run demo test test-fast test-changed lint unit bench setup

cycle: setup
	@$(BIN)/coldframe cycle "$(TARGET)" $(if $(MODEL),--model "$(MODEL)") $(ARGS)

run: setup
	@$(BIN)/coldframe serve $(ARGS)

demo:
	@sh setup.sh demo
	@$(BIN)/coldframe serve --demo $(ARGS)

setup:
	@sh setup.sh

test:
	@sh setup.sh test
	@$(MAKE) --no-print-directory lint
	OMP_NUM_THREADS=1 $(BIN)/pytest $(or $(ARGS),-n auto)

# The linters and the unit tests, side by side.
test-fast:
	@sh setup.sh fast
	@$(MAKE) --no-print-directory -j2 lint unit

test-changed: test-fast

unit:
	$(BIN)/pytest tests/unit $(or $(ARGS),-q -n auto)

# make bench [BENCH=speed|search|soak|luck|verdicts|repos|onboarding|miniwob] [ARGS=...]
bench:
	@sh setup.sh bench
	$(BIN)/python -m tests.benchmarks.$(BENCH) $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd operators/parser && ../../$(BIN)/mypy --strict --explicit-package-bases --config-file= --cache-dir=/dev/null .
	$(BIN)/lint-imports --no-cache
