PYTHON ?= python3
UV := .tools/bin/uv

.PHONY: run test lint install

run: $(UV)
	$(UV) sync --frozen --inexact --no-dev --python $(PYTHON)
	.venv/bin/soilcast serve $(ARGS)

test: install
	.venv/bin/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

install: $(UV)
	$(UV) sync --frozen --python $(PYTHON)

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet "uv>=0.14,<0.15"
