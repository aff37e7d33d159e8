import secrets
import shutil

import psycopg
import pytest

from service.settings import Settings
from service.store import Store
from service.workflows.installation import prepare
from tests.support.servers import Postgres


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_url(postgres):
    return postgres.new_database()


def in_new_schema(url):
    """Much quicker to make and to remove than a database."""
    name = f"test_{secrets.token_hex(4)}"
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    return f"{url}?options=-csearch_path%3D{name}"


@pytest.fixture
def new_settings(request, tmp_path_factory):
    """Makes the settings of an empty database."""

    def make(kind, **changes):
        url = (
            in_new_schema(request.getfixturevalue("postgres_url")) if kind == "postgresql" else None
        )
        return Settings(data_dir=tmp_path_factory.mktemp("data"), database_url=url, **changes)

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, new_settings):
    return new_settings(request.param, queued_jobs=30)


@pytest.fixture
def open_store():
    opened = []

    def make(settings):
        opened.append(Store(settings))
        return opened[-1]

    yield make
    for store in opened:
        store.close()


@pytest.fixture(scope="session")
def prepared_folder(tmp_path_factory):
    """An SQLite database is much quicker to copy than to migrate."""
    folder = tmp_path_factory.mktemp("prepared")
    prepare(Settings(data_dir=folder, database_url=None))
    return folder


@pytest.fixture
def store(settings, open_store, prepared_folder):
    if settings.database_url is None:
        shutil.copytree(prepared_folder, settings.data_dir, dirs_exist_ok=True)
    prepare(settings)
    return open_store(settings)
