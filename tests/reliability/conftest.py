import pytest

import srcy
from tests.reliability.routes import CommandLine, Python
from tests.small import EN_SMALL


@pytest.fixture(scope="session")
def english():
    return srcy.load(EN_SMALL)


@pytest.fixture(params=["python", "command line"])
def route(request, tmp_path, trained, english):
    """A test that takes this runs twice: through Python, and through the command line."""

    def find(name):
        return english if name == EN_SMALL else trained(name)

    if request.param == "python":
        return Python(tmp_path, find)
    return CommandLine(tmp_path, find, request.getfixturevalue("cli"))
