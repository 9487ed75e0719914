"""What Windows does differently, as far as it can be acted out anywhere."""

import errno
import io
import os
import sys
from pathlib import PureWindowsPath

import pytest

from srcy.cli.main import main
from srcy.formats import streams
from srcy.jobs import job
from srcy.jobs.sources import common_folder, name_under
from tests.reliability.files import MODEL, make
from tests.small import CONLLU


def test_a_pipe_that_claims_to_be_seekable_is_still_answered_at_a_pause(monkeypatch):
    class Pipe(io.TextIOWrapper):
        def seekable(self):
            return True

    reading, writing = os.pipe()
    os.write(writing, b"Run")
    os.close(writing)
    calls = []
    monkeypatch.setattr(
        job, "between_pauses", lambda items, _: calls.extend(text for _, text in items if text)
    )
    with Pipe(os.fdopen(reading, "rb")) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert (main(["parse", "--model", str(MODEL)]), calls) == (0, ["Run"])


@pytest.mark.parametrize("call", [["parse", CONLLU, "--model", MODEL], ["score", CONLLU, CONLLU]])
@pytest.mark.parametrize("windows", [True, False])
def test_a_closed_pipe_is_einval(monkeypatch, capsys, call, windows):
    class Closed(io.BytesIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "WINDOWS", windows)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Closed(), write_through=True))
    code = main(list(map(str, call)))
    assert (code, capsys.readouterr().err == "") == ((0, True) if windows else (1, False))


def test_inputs_on_two_drives_keep_their_drives_in_their_names():
    paths = [PureWindowsPath(p) for p in (r"C:\in\a.txt", r"D:\in\a.txt", r"\\host\share\a.txt")]
    root = common_folder([path.parent for path in paths])
    names = [name_under(root, path) for path in paths]
    assert names == ["C/in/a.txt", "D/in/a.txt", "host/share/a.txt"]
    assert common_folder([PureWindowsPath(r"C:\in\x"), PureWindowsPath(r"c:\IN")]).name == "in"


def test_a_change_of_ctime_alone_is_no_change(parse_here):
    make({"in/a.txt": "Run"})
    parse_here("in", "-o", "out/")
    os.chmod("in/a.txt", 0o400)  # noqa: PTH101
    assert "skipped 1 of 1" in parse_here("in", "-o", "out/").err
