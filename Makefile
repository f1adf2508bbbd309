# make cycle [TARGET=name] [MODEL=name] [ARGS="--replay"]
TARGET ?= median
BENCH ?= speed
BIN := .venv/bin

.PHONY: cycle run demo test lint bench setup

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

# make bench [BENCH=speed|search|luck|miniwob] [ARGS=...]
bench:
	@sh setup.sh bench
	$(BIN)/python -m tests.benchmarks.$(BENCH) $(ARGS)

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd operators/parser && ../../$(BIN)/mypy --strict --explicit-package-bases --config-file= --cache-dir=/dev/null .
	$(BIN)/lint-imports --no-cache
