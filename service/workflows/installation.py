"""Making a database ready for this version."""

from contextlib import closing

from service.settings import Settings
from service.starters import retired_starters, starter_models
from service.store import Store
from service.store.schema import migrate


def prepare(settings: Settings) -> None:
    """Migrates, and installs the starter models."""
    with closing(Store(settings)) as store:
        migrate(store.database)
        store.models.install_starters(starter_models(), retired_starters())
