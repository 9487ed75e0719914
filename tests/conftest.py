"""Fixtures and settings for all the tests."""

import functools
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.small import memorize

# The same few examples on every run, and no clock: a busy machine must not fail a test.
settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder beside the repository that holds real treebanks."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip(f"real treebanks are not part of the repository, and {folder} has none")
    return folder


@pytest.fixture(scope="session")
def trained():
    """Gives a small parser of any preset that has learned the fixture treebanks by heart."""
    return functools.cache(memorize)
