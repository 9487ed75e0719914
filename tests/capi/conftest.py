import pytest

import srcy
from srcy.capi import WorkspaceOwner
from tests.small import EN_SMALL


@pytest.fixture(scope="package")
def parser():
    return srcy.load(EN_SMALL, layers=["tags", "dependencies", "constituents"])


@pytest.fixture
def owner(parser):
    with WorkspaceOwner(parser) as owner:
        yield owner
