import pytest

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")
from srcy.jobs.settings import Settings
from srcy.server.models import Models
from tests.server.running import serving
from tests.small import EN_SMALL


@pytest.fixture(scope="session")
def models():
    return Models([EN_SMALL], Settings())


@pytest.fixture(scope="module")
def server(models):
    with serving(models) as running:
        yield running
