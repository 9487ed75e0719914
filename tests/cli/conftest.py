import io
import sys
from typing import NamedTuple

import pytest

from srcy.cli.main import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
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
