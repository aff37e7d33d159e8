import pytest

from tests.support.service import Service


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service")) as running:
        yield running


@pytest.fixture(scope="session")
def idle_service(tmp_path_factory):
    """With no worker, so that jobs stay queued. Files share it, and only one test queues any."""
    with Service(tmp_path_factory.mktemp("idle"), worker=False, queued_jobs=3) as running:
        yield running
