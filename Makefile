PYTHON ?= python3
BIN := .venv/bin
SYNC := .uv/bin/uv sync --frozen --inexact --compile-bytecode --python $(PYTHON)

.PHONY: reproduce test lab dev lint figures

reproduce: .venv/.run
	$(BIN)/seglib reproduce

test: .venv/.test
	$(BIN)/pytest -n 2 -m "not browser and not slow"

lab: .venv/.run
	$(BIN)/jupyter lab notebooks

dev: .venv/.dev

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

figures: .venv/.dev
	$(BIN)/seglib reproduce --profile full --out build/full --publish figures

# One stamp file for seglib's own dependencies, and one for each group that adds to them.
.venv/.test: GROUP := --group test
.venv/.dev: GROUP := --group dev
.venv/.run .venv/.test .venv/.dev: pyproject.toml uv.lock | .uv/bin/uv
	$(SYNC) --no-default-groups $(GROUP)
	touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv
