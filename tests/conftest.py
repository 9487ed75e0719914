"""Fixtures and settings for all the tests."""

import contextlib
import functools
import io
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from srcy.cli.main import main
from tests.reliability.files import MODEL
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

# A background job ignores SIGINT, and nohup SIGHUP. The processes that tests start would inherit
# that, and never stop. They do not inherit a handler.
for number in signal.Signals:
    if number.name in ("SIGINT", "SIGHUP") and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=sys.platform == "win32")
def _links_or_skip(monkeypatch):
    """On Windows a link needs a privilege, and Wine pretends to make one."""

    def symlink_to(path, *arguments, make=Path.symlink_to):
        with contextlib.suppress(OSError):
            make(path, *arguments)
        # pytest itself links to each temporary folder, as NAMEcurrent.
        if not (path.is_symlink() or path.name.endswith("current")):
            pytest.skip("this system makes no symbolic links")

    monkeypatch.setattr(Path, "symlink_to", symlink_to)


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


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Result(code, *capsys.readouterr())

    return run


@pytest.fixture
def model(trained, tmp_path):
    """Gives the path of a small model of any preset."""

    def saved(preset="fast"):
        path = tmp_path / f"{preset}.srcy"
        trained(preset).save(path)
        return path

    return saved


@pytest.fixture
def parse_here(cli, tmp_path, monkeypatch):
    """Runs `srcy parse` in an empty folder, with a tiny model unless another is given."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, stdin="": cli("parse", "--model", MODEL, *arguments, stdin=stdin)
