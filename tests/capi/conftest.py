import pytest

import srcy
from srcy.capi import WorkspaceOwner


@pytest.fixture(scope="package")
def parser():
    return srcy.load("en-fast", layers=["tags", "dependencies", "constituents"])


@pytest.fixture
def owner(parser):
    with WorkspaceOwner(parser) as owner:
        yield owner
