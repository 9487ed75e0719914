import gzip
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from srcy.jobs.job import Job
from srcy.jobs.record import RECORD

DOGS = "(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))\n"


@pytest.fixture
def parse(cli, model, tmp_path, monkeypatch):
    """Runs `srcy parse --to brackets` in an empty folder."""
    path = model()
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return lambda *arguments: cli("parse", "--model", path, "--to", "brackets", *arguments)


def make(*names, text="Dogs bark."):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_each_input_gets_the_output_that_it_would_get_alone(parse):
    make("in/a.txt", "in/sub/deep/b.v2.TXT", text="Dogs bark. We can't stay.")
    make("in/empty.txt", text="")
    Path("in/c.tok.gz").write_bytes(gzip.compress(b"Dogs bark ."))
    assert parse("in", "-o", "new/out/", "--to", "conllu") == (0, "", "")
    written = contents("new/out")
    assert written.keys() == {"a.conllu", "sub/deep/b.v2.conllu", "empty.conllu", "c.conllu.gz"}
    alone = parse("in/a.txt", "--to", "conllu").out.encode()
    assert written["a.conllu"] == alone
    assert written["sub/deep/b.v2.conllu"] == alone.replace(b"a.txt", b"sub/deep/b.v2.TXT")
    assert b"\tbark\t" in gzip.decompress(written["c.conllu.gz"])


def test_several_paths_are_mirrored_from_the_folder_that_holds_them_all(parse):
    make("in/x/a.txt", "in/y/a.txt", "in/y/wiki.00", "in/y/wiki.01")
    Path("out.jsonl").mkdir()
    paths = ("in/x", "in/x/../x/a.txt", "in/y/a.txt", "in/y/wiki.00", "in/y/wiki.01")
    assert parse(*paths, "--from", "text", "-o", "out.jsonl") == (0, "", "")
    names = ("x/a.mrg", "y/a.mrg", "y/wiki.00.mrg", "y/wiki.01.mrg")
    assert contents("out.jsonl") == dict.fromkeys(names, DOGS.encode())


def test_inputs_whose_outputs_would_share_a_name_keep_their_extensions(parse):
    names = ("a.txt", "a.tok", "a.txt.tokens", "B.txt", "b.tok", "c.txt")
    for number, name in enumerate(names):
        make(f"in/{name}", text=str(number))
    assert parse("in", "-o", "out/").code == 0
    outputs = [f"{name}.mrg" for name in names[:-1]] + ["c.mrg"]
    assert contents("out").keys() == set(outputs)
    assert all(f" {n})" in Path("out", name).read_text() for n, name in enumerate(outputs))


def test_a_rerun_parses_only_what_is_missing_or_has_changed(parse):
    make("in/same.txt", "in/lost.txt", "in/edited.txt", "in/swapped.txt")
    make("older.txt", text="Older")
    os.utime("older.txt", (0, 0))
    parse("in", "-o", "out/")
    make("out/same.mrg", text="left alone")
    Path("out/lost.mrg").unlink()
    make("in/edited.txt", text="Edited")
    Path("older.txt").replace("in/swapped.txt")
    rerun = parse("in", "-o", "out")
    assert rerun.code == 0
    assert "skipped 1 of 4 files" in rerun.err
    written = contents("out")
    assert (written["same.mrg"], written["lost.mrg"]) == (b"left alone", DOGS.encode())
    assert b"Edited" in written["edited.mrg"]
    assert b"Older" in written["swapped.mrg"]


def test_an_input_that_changes_while_it_is_parsed_is_not_finished(parse, monkeypatch):
    def parse_and_append(*arguments, parsed=Job._parsed):
        make("in/a.txt", text="Dogs bark. More")
        return parsed(*arguments)

    make("in/a.txt")
    monkeypatch.setattr(Job, "_parsed", parse_and_append)
    result = parse("in", "-o", "out/")
    assert (result.code, contents("out")) == (1, {})
    assert "a.txt: it changed" in result.err


def test_bad_files_are_named_and_the_rest_are_parsed(parse):
    make("in/a.tok", "in/blocked.tok", "in/z.tok", text="Dogs bark .")
    make("in/bad.jsonl", text='{"text": "Dogs bark."}\n{\n')
    Path("in/latin.tok").write_bytes(b"caf\xe9")
    Path("in/link.tok").symlink_to("nowhere")
    Path("out/blocked.mrg").mkdir(parents=True)
    result = parse("in", "-o", "out")
    assert (result.code, contents("out")) == (1, dict.fromkeys(("a.mrg", "z.mrg"), DOGS.encode()))
    for part in (
        "bad.jsonl:2:",
        "blocked.tok:",
        "latin.tok:1:",
        "link.tok:",
        "4 of 6 files failed",
    ):
        assert part in result.err
    skipping = parse("in/bad.jsonl", "-o", "out", "--on-error", "skip")
    assert (skipping.code, Path("out/bad.mrg").read_text()) == (0, DOGS)
    assert "skipped 1 item in all" in skipping.err


def test_an_output_folder_inside_the_input_is_never_read_as_input(parse):
    make("a.txt")
    assert parse(".", "-o", "out/").code == 0
    make("b.txt")
    assert parse(".", "-o", "out/").code == 0
    assert contents("out").keys() == {"a.mrg", "b.mrg"}


@pytest.mark.parametrize(
    ("path", "output"),
    [("in", "in"), ("in", "link/"), ("in", "in/gold"), ("in/a.txt", "in/"), ("deep", "./")],
)
def test_output_among_the_input_is_refused(parse, path, output):
    make("in/a.mrg", "in/gold/a.mrg", text="(S (X gold))")
    make("in/a.txt", "deep/deep/a.txt")
    Path("link").symlink_to("in")
    before = contents()
    result = parse(path, "-o", output)
    assert (result.code, contents()) == (2, before)
    assert "among the input" in result.err


def test_a_folder_needs_named_input_and_a_free_name(parse):
    make("in/a.txt", "taken")
    assert parse("-o", "out/").code == 2
    assert parse("in", "-o", "out/", "--encoding", "klingon").code == 2
    assert not Path("out").exists()
    assert "cannot make this folder" in parse("in", "-o", "taken/").err


def test_what_a_killed_process_leaves_is_cleared_and_parsed_again(parse, model):
    name = "a long name " * 5
    make(f"in/{name}.txt", text="Dogs bark.\n\n" * 1_000_000)
    command = ["-m", "srcy", "parse", "in", "-o", "out/", "--to", "brackets", "--model", model()]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, *command], env=environment) as process:
        while not contents("out") and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert [left[0] for left in contents("out")] == ["."]
    make(f"in/{name}.txt")
    make("out/.other.mrg.0123456789ab.tmp", text="of another run")
    assert parse("in", "-o", "out/") == (0, "", "")
    assert contents("out").keys() == {f"{name}.mrg", ".other.mrg.0123456789ab.tmp"}
