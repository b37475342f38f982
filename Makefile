PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint pytest

setup: .venv/.test

demo: .venv/.run
	$(BIN)/crowdlab run

test: .venv/.test
	$(BIN)/python -m compileall -q crowdlab
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each of pytest's two workers keeps to one core.
pytest: .venv/.test
	PATH="$$PATH:$$PWD/.venv/servers/bin" OMP_NUM_THREADS=1 LOKY_MAX_CPU_COUNT=1 \
		$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.venv/.run: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# TrackEval is the metrics' oracle. Its own dependencies would replace the headless OpenCV.
# The report's tests drive a browser. It is installed here only where that needs no password.
# The tests of live sources use MediaMTX as their RTSP server, and skip without it.
.venv/.test: .venv/.run
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	$(BIN)/python -m pip install --quiet --no-deps trackeval==1.3.0
	@if ! command -v chromium >/dev/null && command -v apt-get >/dev/null && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && apt-get install -y -qq chromium >/dev/null; \
	fi
	@if ! command -v mediamtx >/dev/null && command -v micromamba >/dev/null; then \
		micromamba create --quiet --yes --prefix "$$PWD/.venv/servers" --channel conda-forge mediamtx; \
	fi
	touch $@
