PYTHON ?= python3
UV := .tools/bin/uv

.PHONY: run test lint install

run: $(UV)
	$(UV) sync --frozen --inexact --no-dev --python $(PYTHON)
	.venv/bin/soilcast serve $(ARGS)

# Four at a time on two cores: many of the tests wait for a server. The cores are then full, and
# the numerical libraries' own threads would only spin.
test: export OMP_NUM_THREADS := 1
test: export OPENBLAS_NUM_THREADS := 1
test: install
	.venv/bin/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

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
