import io
import sqlite3
import stat
from contextlib import closing

import pytest

from service.errors import Conflict, InvalidInput
from service.store.backup import restore_backup, write_backup
from service.workflows.installation import prepare
from tests.support.stored import (
    add_dataset,
    contents,
    submit_job,
    submit_study,
    trained,
    trial_result,
)


def backup_of(store):
    stream = io.BytesIO()
    write_backup(store.database, stream)
    return stream.getvalue()


def fill(store):
    add_dataset(store)
    store.keys.create("kept")
    submit_study(store)
    claim = store.leases.claim("w")
    store.leases.finish(claim, trial_result(claim))
    job = submit_job(store, key="kept")
    store.leases.finish(store.leases.claim("w"), trained())
    store.models.promote(store.jobs.get(job.id).model_id)


@pytest.mark.parametrize("destination", ["sqlite", "postgresql"])
def test_a_backup_restores_into_either_database(store, destination, new_settings, open_store):
    fill(store)
    copy = open_store(new_settings(destination))
    restore_backup(io.BytesIO(backup_of(store)), copy.database, replace=False)
    assert contents(copy) == contents(store)
    newest = submit_job(copy, seed=1)
    assert copy.jobs.list().items[0].id == newest.id


def test_a_database_in_use_is_replaced_only_on_request(store):
    job, claim = submit_job(store), store.leases.claim("w")
    backup = backup_of(store)
    fill(store)
    before = contents(store)
    with pytest.raises(Conflict, match="--replace"):
        restore_backup(io.BytesIO(backup), store.database, replace=False)
    assert contents(store) == before

    restore_backup(io.BytesIO(backup), store.database, replace=True)
    assert [(found.id, found.state) for found in store.jobs.list().items] == [(job.id, "queued")]
    assert not store.leases.finish(claim, trained())


def test_a_bad_backup_changes_nothing(store, tmp_path):
    fill(store)
    before, file = contents(store), tmp_path / "backup.db"
    write_backup(store.database, file)
    whole = file.read_bytes()
    for damaged in (b"", b"moisture,35\n" * 100, whole[: len(whole) // 2]):
        with pytest.raises(InvalidInput, match="not a Soilcast backup"):
            restore_backup(io.BytesIO(damaged), store.database, replace=True)

    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match="newer version"):
        restore_backup(io.BytesIO(file.read_bytes()), store.database, replace=True)
    assert contents(store) == before


def test_files_are_private_and_never_overwritten(new_settings, open_store, tmp_path):
    settings = new_settings("sqlite")
    prepare(settings)
    store, file = open_store(settings), tmp_path / "backup.db"
    write_backup(store.database, file)
    with pytest.raises(Conflict, match="exists"):
        write_backup(store.database, file)
    assert list(tmp_path.iterdir()) == [file]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, store.database.file)} == {0o600}
