import io
import os
import stat
import sys

import pytest

from srcy.errors import SettingError, SrcyError
from srcy.formats.reader import read
from srcy.formats.streams import atomic_file
from srcy.formats.writer import write
from srcy.sentence import Sentence
from srcy.tree import Tree

TEA = Sentence(["thé"], tree=Tree("NN", word="thé"))
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and named pipes")


@pytest.mark.parametrize("compression", ["", ".gz", ".xz", ".BZ2"])
@pytest.mark.parametrize("extension", [".conllu", ".mrg", ".jsonl", ".tok", ".out"])
def test_every_format_reads_back_and_the_bytes_repeat(tmp_path, extension, compression):
    first, second = (tmp_path / f"{name}{extension}{compression}" for name in "ab")
    write([TEA, TEA], first)
    write([TEA, TEA], second)
    assert [s.words for s in read(first)] == [["thé"]] * 2
    assert first.read_bytes() == second.read_bytes()


def test_the_output_may_be_the_input(tmp_path):
    write([TEA] * 2000, tmp_path / "a.conllu")
    before = (tmp_path / "a.conllu").read_bytes()
    write(read(tmp_path / "a.conllu"), tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_bytes() == before


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), SrcyError)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure, seen):
    path = tmp_path / "a.gz"
    path.write_bytes(b"old")
    with pytest.raises(seen), atomic_file(path) as stream:
        stream.write(b"new")
        raise failure
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_bad_calls_fail_at_once(tmp_path):
    with pytest.raises(SrcyError, match="there is no folder"):
        write([], tmp_path / "gone" / "a.conllu")
    with pytest.raises(SrcyError, match="it is a folder"):
        write([], tmp_path)
    with pytest.raises(SettingError):
        write([], "-", "xml")
    for sentences in (TEA, [[TEA]], "a.conllu"):
        with pytest.raises(TypeError):
            write(sentences, tmp_path / "a.conllu")


@posix
def test_links_are_followed_and_permissions_are_the_usual_ones(tmp_path):
    target, link, plain = tmp_path / "target", tmp_path / "link.tok", tmp_path / "plain"
    link.symlink_to(target)
    plain.touch()
    write([TEA], link)
    assert target.stat().st_mode == plain.stat().st_mode
    target.chmod(0o640)
    write([TEA], link)
    assert link.is_symlink()
    assert (stat.S_IMODE(target.stat().st_mode), target.read_text("utf-8")) == (0o640, "thé\n")


@posix
def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write([TEA], tmp_path / "pipe", "tokens")
        assert reader.read() == "thé\n".encode()


def test_standard_output_is_utf_8_in_any_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    write([TEA], "-", "brackets")
    assert sys.stdout.buffer.getvalue() == "(TOP (NN thé))\n".encode()


def test_standard_output_may_take_only_text(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    write([TEA], "-", "tokens")
    assert sys.stdout.getvalue() == "thé\n"


def test_completion_gives_unique_ids_and_a_text(tmp_path):
    ids = [None, "1", "srcy-2", None, "1", "srcy-1", "1"]
    sentences = [Sentence(["Go", "!"], misc=["SpaceAfter=No", "_"], sent_id=i) for i in ids]
    write(sentences, tmp_path / "a.conllu")
    back = list(read(tmp_path / "a.conllu"))
    assert [s.sent_id for s in back] == [
        "srcy-1",
        "1",
        "srcy-2",
        "srcy-3",
        "1.2",
        "srcy-1.2",
        "1.3",
    ]
    assert {s.text for s in back} == {"Go!"}
    assert [s.sent_id for s in sentences] == ids
