PYTHON ?= python3
DATA ?= ../shared
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
STAND_INS := .cache/stand-ins
OMNI := .cache/omni
# The real models use every core themselves.
FAST_TESTS := $(BIN)/pytest -m "not models" --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-fast test-omni lint stand-ins bench wheels browser

demo: .venv/.demo
	$(BIN)/seenit demo

test: stand-ins .venv/llama/bin/llama-server .venv/mediamtx/bin/mediamtx browser lint
	$(BIN)/seenit doctor --download --memory .cache/doctor.db
	$(FAST_TESTS)
	$(BIN)/pytest -m models

test-fast: .venv/.all lint
	$(FAST_TESTS)

# Qwen2.5-Omni's processor needs torchvision, which does not import beside the PyTorch in constraints.txt.
test-omni: $(OMNI)/.installed
	$(OMNI)/bin/python -c "import torchvision"
	$(OMNI)/bin/pytest tests/train/test_memorize.py -k omni

lint: .venv/.all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

stand-ins: .venv/.stand-ins $(STAND_INS)/seenit.toml

bench: stand-ins .venv/mediamtx/bin/mediamtx .venv/ollama/bin/ollama browser
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

# Fails unless every dependency has a wheel on each of these.
wheels: .venv/.all
	for platform in aarch64-apple-darwin x86_64-pc-windows-msvc x86_64-manylinux_2_28; do \
	  for python in 3.11 3.13; do \
	    MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile pyproject.toml --extra train --extra eval --only-binary :all: \
	      --system-certs --quiet --python-platform $$platform --python-version $$python > /dev/null || exit 1; \
	    echo "$$platform, Python $$python: all wheels"; \
	  done; \
	done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing seenit in .venv ..."
	$(INSTALL) --editable ".[demo]"
	@touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing seenit and its development tools in .venv ..."
	$(INSTALL) --editable ".[demo,train,dev]"
	@touch $@ .venv/.demo

$(OMNI)/.installed: pyproject.toml
	$(PYTHON) -m venv $(OMNI)
	$(OMNI)/bin/python -m pip install --quiet --editable ".[train,omni]" hypothesis pytest
	@touch $@

.venv/.stand-ins: stand-ins/pyproject.toml .venv/.all
	$(INSTALL) --editable stand-ins
	@touch $@

$(STAND_INS)/seenit.toml: stand-ins/seenit_stand_ins/__main__.py | .venv/.stand-ins
	$(INSTALL) --no-deps --upgrade --target $(STAND_INS)/senko senko==0.2.2
	$(BIN)/python -m seenit_stand_ins $(STAND_INS)/senko/senko $(STAND_INS)
	rm -r $(STAND_INS)/senko

# The tests that need a real model server skip, saying so, where there is neither this nor one on PATH.
.venv/llama/bin/llama-server: | $(BIN)/python
	@if command -v micromamba > /dev/null && ! command -v llama-server > /dev/null; then \
	  micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/llama" --channel conda-forge "llama.cpp=*=cpu*"; \
	fi

# And so for the tests of RTSP and HLS.
.venv/mediamtx/bin/mediamtx: | $(BIN)/python
	@if command -v micromamba > /dev/null && ! command -v mediamtx > /dev/null; then \
	  micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/mediamtx" --channel conda-forge mediamtx; \
	fi

.venv/ollama/bin/ollama: | $(BIN)/python
	@if command -v micromamba > /dev/null && ! command -v ollama > /dev/null; then \
	  micromamba create --yes --quiet --prefix "$(CURDIR)/.venv/ollama" --channel conda-forge "ollama=*=cpu*"; \
	fi

# The page's tests skip without Chromium. It is installed only for root, as in CI.
browser:
	@if ! command -v chromium > /dev/null && command -v apt-get > /dev/null && [ "$$(id -u)" = 0 ]; then \
	  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium > /dev/null; \
	fi
