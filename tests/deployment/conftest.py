import pytest

from tests.support.servers import program


@pytest.fixture(scope="session")
def checkout(request):
    return request.config.rootpath


@pytest.fixture(scope="session")
def uv(checkout):
    return program("uv", checkout / ".tools" / "bin")
