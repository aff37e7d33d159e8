import subprocess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Column, Text, text

from service.errors import Conflict
from service.soil.targets import TARGETS
from service.store import tables
from service.store.schema import alembic_config, require_current
from service.workflows.installation import prepare
from tests.support.service import SOILCAST, environment
from tests.support.stored import add_dataset, contents


def test_the_migrations_build_the_tables(store, request):
    with store.database.read() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, tables.metadata) == []
        scripts = ScriptDirectory.from_config(alembic_config(connection))
    assert scripts.get_heads() == [tables.REVISION]
    assert scripts.dir == str(request.config.rootpath / "alembic")


def test_a_migration_that_alters_a_table_keeps_the_rows_that_refer_to_it(store):
    dataset = add_dataset(store)
    with store.database.migration() as connection:
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("datasets") as table:
            table.add_column(Column("note", Text))
            table.alter_column("name", nullable=False)
    assert len(store.datasets.records(dataset.id)) == dataset.rows
    store.datasets.delete(dataset.id)
    assert contents(store)["samples"] == []


def test_a_newer_database_is_refused_and_left_alone(store, settings):
    with store.database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    before = contents(store)
    for use in (lambda: prepare(settings), lambda: require_current(store.database)):
        with pytest.raises(Conflict, match="newer version of Soilcast"):
            use()
    assert contents(store) == before


def test_several_processes_migrate_at_once(settings, open_store):
    url = settings.database_url.get_secret_value() if settings.database_url else ""
    env = environment(data_dir=settings.data_dir / "new", database_url=url)
    # Each one says that its imports are done, then waits for the others.
    script = (
        "import alembic.command, service.store, soilcast.cli as cli;"
        "print(flush=True); input(); cli.main()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    racers = [
        subprocess.Popen([SOILCAST[0], "-c", script, "migrate"], env=env, **pipes) for _ in range(4)
    ]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        racer.stdin.write(b"\n")
    assert all(racer.communicate()[0].endswith(b" is up to date.\n") for racer in racers)

    stored = contents(
        open_store(settings.model_copy(update={"data_dir": settings.data_dir / "new"}))
    )
    assert len(stored["promotions"]) == len(TARGETS)
