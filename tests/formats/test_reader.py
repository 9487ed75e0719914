import io
import sys
from pathlib import Path

import pytest

from srcy.errors import InputError, SettingError
from srcy.formats.folders import files
from srcy.formats.lines import read_lines
from srcy.formats.paths import format_of
from srcy.formats.reader import read

ROW = "1\tGo\t_\t_\t_\t_\t0\troot\t_\t_\n"


def test_formats_follow_extensions_in_any_case():
    names = ["a.CoNLL", "WSJ_0001.MRG.GZ", "a.jsonl.xz", "a.txt", "a.gz", "a.png", "-"]
    assert list(map(format_of, names)) == ["conllu", "brackets", "jsonl", "text", None, None, None]


def test_a_folder_is_read_in_order_without_hidden_or_other_files(tmp_path):
    for name in ["b/2.mrg", "a/1.MRG", "c.mrg", ".git/x.mrg", "a/._1.mrg", "LICENSE.txt", "README"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"(X {name})")
    assert [s.words[0] for s in read(tmp_path)] == ["a/1.MRG", "b/2.mrg", "c.mrg"]
    assert [Path(name).name for name in files(tmp_path, "lines")] == ["LICENSE.txt"]
    assert [Path(name).name for name in files(tmp_path, output=tmp_path / "a")] == [
        "2.mrg",
        "c.mrg",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_linked_folders_are_read_once(tmp_path):
    for name in ("train", "02"):
        (tmp_path / name).mkdir()
    (tmp_path / "02" / "a.mrg").write_text("(X a)")
    (tmp_path / "train" / "02").symlink_to(tmp_path / "02")
    (tmp_path / "train" / "loop").symlink_to(tmp_path / "train")
    assert len(list(read(tmp_path / "train"))) == 1


def test_bad_calls_fail_before_the_first_sentence(tmp_path):
    with pytest.raises(InputError, match=r"gone\.mrg: cannot read"):
        read(tmp_path / "gone.mrg")
    with pytest.raises(InputError, match="the folder has no file"):
        read(tmp_path)
    for options in ({"format": "text"}, {"encoding": "hex"}, {"on_error": "ignore"}):
        with pytest.raises(SettingError):
            read("-", **options)


@pytest.mark.parametrize("text", ["# note\n" + ROW, "\n( (VB Go))", '{"words": ["Go"]}'])
def test_the_first_line_tells_the_format_when_the_name_does_not(read_text, text):
    assert [s.words for s in read_text("gold.txt", text)] == [["Go"]]


def test_running_text_is_not_taken_for_a_treebank(read_text):
    with pytest.raises(InputError, match="running text"):
        read_text("a.txt", "(Some) prose.")


@pytest.mark.parametrize("name", ["a.conllu", "a.mrg", "a.jsonl", "a.tok", "a"])
def test_a_blank_file_has_no_sentences(read_text, name):
    assert read_text(name, " \t\n") == read_text(name, "") == []


def test_tokens_are_split_at_any_space_but_a_lone_unusual_one(read_text):
    sentences = read_text(
        "a.txt", " We\u00a0 \u2009sold\t12\u00a0500 \u00a0\n\n#\u00a0\u00a0(\n", format="tokens"
    )
    assert [s.words for s in sentences] == [["We", "sold", "12\u00a0500"], ["#", "("]]


def test_standard_input_is_read_and_left_open(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("(X é)".encode()), "ascii"))
    (sentence,) = read("-")
    assert (sentence.words, sentence._origin, sys.stdin.closed) == (["é"], ("<stdin>", 1), False)


def test_skipped_items_are_named_in_the_log(read_text, caplog):
    assert len(read_text("a.mrg", "(X a))\n(X b)", on_error="skip")) == 1
    assert [(r.name, r.levelname) for r in caplog.records] == [("srcy", "WARNING")]
    assert "a.mrg:1: " in caplog.text


def test_lines_end_only_at_line_feeds_and_carriage_returns(tmp_path):
    (tmp_path / "a").write_bytes("\ufeffa\x0c\x85\u2028b\r\nc\rd".encode())
    assert list(read_lines(tmp_path / "a", "UTF8")) == ["a\x0c\x85\u2028b\n", "c\n", "d"]


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", ":5001"), ("utf-16-le", "")])
def test_another_encoding_must_be_named(tmp_path, encoding, line):
    path = tmp_path / "a.mrg"
    path.write_text("(X a)\n" * 5000 + "(X café)\n", encoding)
    with pytest.raises(InputError, match=rf"a\.mrg{line}: .*--encoding"):
        list(read(path))
    assert list(read(path, encoding=encoding))[-1].words == ["café"]


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".bz2", ".zst"])
def test_a_damaged_archive_is_named(read_text, suffix):
    with pytest.raises(InputError, match=f"not a whole {suffix} file"):
        read_text(f"a.conllu{suffix}", ROW)
