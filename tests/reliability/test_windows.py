"""What Windows does differently, as far as it can be acted out anywhere."""

import errno
import io
import os
import sys
from pathlib import Path, PureWindowsPath

import pytest

import srcy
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


@pytest.mark.parametrize("call", [["parse", CONLLU, "--model", MODEL], ["score", CONLLU, CONLLU]])
def test_a_raw_stream_that_takes_part_of_each_write_gets_all_the_output(
    monkeypatch, cli, tmp_path, call
):
    class Console(io.FileIO):
        def write(self, data):
            return super().write(bytes(data)[:7])

    whole = cli(*call).out
    with Console(tmp_path / "console", "w") as console:
        monkeypatch.setattr(sys, "stdout", _held := io.TextIOWrapper(console, write_through=True))
        assert main(list(map(str, call))) == 0
    assert (tmp_path / "console").read_text(encoding="utf-8") == whole


@pytest.mark.parametrize(
    ("method", "name"), [("touch", "x" * 50 + "?.srcy"), ("open", "held.srcy")]
)
def test_an_output_that_windows_refuses_is_an_error_at_the_start(
    monkeypatch, tmp_path, method, name
):
    allowed = getattr(Path, method)

    def refusing(path, *arguments, **options):
        if path.name == name:
            raise OSError(errno.EINVAL, "Refused")
        return allowed(path, *arguments, **options)

    (tmp_path / "held.srcy").touch()
    monkeypatch.setattr(streams, "WINDOWS", True)
    monkeypatch.setattr(Path, method, refusing)
    streams.check_writable(tmp_path / "other.srcy")
    with pytest.raises(srcy.SrcyError, match="cannot write it: Refused"):
        streams.check_writable(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["held.srcy"]


def test_a_result_is_kept_under_another_name_if_its_output_is_held(monkeypatch, tmp_path):
    def replace(path, target, allowed=Path.replace):
        if target.name == "words.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return allowed(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    with (
        pytest.raises(srcy.SrcyError) as caught,
        streams.atomic_file(tmp_path / "words.csv") as file,
    ):
        file.write(b"new")
    (kept,) = tmp_path.glob("*-words.csv")
    assert kept.read_bytes() == b"new"
    assert str(caught.value).endswith(f"the result is in {kept}")


@pytest.mark.parametrize("windows", [True, False])
def test_wildcards_are_expanded_where_the_shell_does_not(monkeypatch, parse_here, windows):
    make({"[x]/b.txt": "Two", "[x]/a.txt": "One", "x/c.txt": "Three"})
    monkeypatch.setattr(streams, "WINDOWS", windows)
    done = parse_here("[x]/*.txt", "--to", "lines")
    assert (done.code, done.out.split()) == ((0, ["One", "Two"]) if windows else (1, []))


def test_messages_and_results_are_utf_8_with_lf_in_any_locale(monkeypatch):
    out, err = (io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n") for _ in "oe")
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    assert (main(["score", str(CONLLU), str(CONLLU)]), main(["parse", "é日本.txt"])) == (0, 1)
    err.flush()
    assert "é日本.txt".encode() in err.buffer.getvalue()
    assert (
        b"\n" in out.buffer.getvalue()
        and b"\r" not in out.buffer.getvalue() + err.buffer.getvalue()
    )
