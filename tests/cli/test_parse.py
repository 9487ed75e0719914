import gzip
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial

import pytest
import tqdm

import srcy
from srcy.cli import progress
from srcy.cli.main import main
from tests.small import BRACKETS, CONLLU
from tests.systems import posix

DOGS = "(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))\n"


def rows(text):
    return [line.split("\t") for line in text.splitlines() if line and line[0] != "#"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("text", "Dogs\nbark."),
        ("lines", "\nDogs bark.\n"),
        ("tokens", "Dogs bark .\n"),
        ("jsonl", '{"text": "Dogs bark."}\n'),
        ("brackets", "( (X (A Dogs) (B bark) (C .)) )"),
    ],
)
def test_every_input_format_reaches_the_parser(cli, model, source, text):
    result = cli("parse", "--model", model(), "--from", source, "--to", "brackets", stdin=text)
    assert result == (0, DOGS, "")


def test_a_model_with_only_constituents_writes_brackets_and_needs_tokens(cli, model):
    path = model("zhou-flat")
    assert cli("parse", "--model", path, "--from", "tokens", stdin="Dogs bark .").out == DOGS
    refused = cli("parse", "--model", path, stdin="Dogs bark.")
    assert refused.code == 1
    assert "--from tokens" in refused.err


def test_conllu_gets_only_the_layers_asked_for(cli, model):
    given = (
        "# newpar\n#\n# note = a = b\n# sent_id = mine\n# text = We can't stay\n"
        "1\tWe\tL\tU\tX\tF=1\t4\told\t4:old\tM=1\n"
        "2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "2\tca\tL\tU\tX\tF=1\t4\told\t4:old\t_\n"
        "3\tn't\tL\tU\tX\tF=1\t4\told\t4:old\t_\n"
        "4\tstay\tL\tU\tX\tF=1\t0\troot\t0:root\t_\n"
        "4.1\tstay\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    )
    options = ("parse", "--model", model(), "--from", "conllu", "--layers")
    out = cli(*options, "dependencies", stdin=given).out
    assert out.startswith(given[: given.index("1\t")])
    assert [r[:6] + r[9:] for r in rows(out)] == [r[:6] + r[9:] for r in rows(given)[:-1]]
    assert {r[8] for r in rows(out)} == {"_"}
    assert "old" not in out
    out = cli(*options, "tags", stdin=given).out
    assert [r[:3] + r[5:] for r in rows(out)] == [r[:3] + r[5:] for r in rows(given)]
    assert rows(out)[0][3:5] == ["PRON", "PRP"]
    assert cli(*options, "tags", "--keep-tags", stdin=given).out == given


def test_jsonl_fields_pass_through(cli, model):
    given = '{"id": 7, "text": "Dogs bark."}\n{"id": 8, "text": ""}\n'
    out = cli("parse", "--model", model(), "--from", "jsonl", "--to", "jsonl", stdin=given).out
    first, second = map(json.loads, out.splitlines())
    assert (first["id"], first["sentences"][0]["heads"]) == (7, [2, 0, 2])
    assert second == {"id": 8, "text": "", "sentences": []}


def test_formats_follow_extensions_and_ids_are_unique(cli, model, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.TXT").write_bytes(b"\xef\xbb\xbfDogs bark.\r\n")
    (tmp_path / "in" / "b.tok.gz").write_bytes(gzip.compress(b"Dogs bark ."))
    for name in ("out.conllu.xz", "out.jsonl", "out.mrg"):
        assert cli("parse", tmp_path / "in", "--model", model(), "-o", tmp_path / name).code == 0
        sentences = list(srcy.read(tmp_path / name))
        assert [s.to_brackets() + "\n" for s in sentences] == [DOGS] * 2
        assert name == "out.mrg" or len({s.sent_id for s in sentences}) == 2


def test_threads_give_the_same_output(cli, model):
    arguments = ("parse", *[CONLLU, BRACKETS] * 40, "--model", model())
    assert cli(*arguments, "--threads", 3).out == cli(*arguments).out


def test_a_bad_tree_stops_with_its_line_or_is_skipped_and_counted(cli, model, tmp_path):
    path, output = tmp_path / "bad.mrg", tmp_path / "out.mrg"
    path.write_text(f"{DOGS}(TOP (S (NN a))))\n{DOGS}")
    output.write_text("old")
    stopped = cli("parse", path, "--model", model(), "-o", output)
    assert (stopped.code, output.read_text()) == (1, "old")
    assert "bad.mrg:2:" in stopped.err
    skipped = cli("parse", path, "--model", model(), "-o", output, "--on-error", "skip")
    assert (skipped.code, output.read_text()) == (0, DOGS * 2)
    assert "bad.mrg:2:" in skipped.err
    assert "skipped 1 item in all" in skipped.err


@pytest.mark.parametrize(
    "call",
    [
        ["--layers", "arcs"],
        ["--threads", "0"],
        ["--to", "brackets", "--layers", "tags"],
        ["--to", "x"],
    ],
)
def test_a_bad_call_exits_with_2(cli, model, call):
    assert cli("parse", "--model", model(), *call, stdin="Hi").code == 2


def test_a_readme_beside_a_treebank_is_not_input(cli, model, tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "README.txt").write_text("Hello.")
    (tmp_path / "bank" / "a.mrg").write_text(DOGS)
    assert cli("parse", tmp_path / "bank", "--model", model("zhou-flat"))[:2] == (0, DOGS)


@posix
def test_results_come_when_a_pipe_pauses_and_ctrl_c_ends_the_wait(model):
    command = [sys.executable, "-m", "srcy", "parse", "--from", "lines", "--to", "brackets"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--model", model()], text=True, **pipes) as process:
        for count in (1, 700, 2):
            process.stdin.write("Dogs bark.\n" * count)
            process.stdin.flush()
            assert [process.stdout.readline() for _ in range(count)] == [DOGS] * count
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 130)


@pytest.mark.parametrize(("output", "shown"), [("out.conllu", " words/s"), ("out/", "1/1")])
def test_the_progress_bar_shows_only_on_a_terminal(
    cli, model, tmp_path, monkeypatch, output, shown
):
    termios = pytest.importorskip("termios")
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(tqdm, "tqdm", partial(tqdm.tqdm, mininterval=0))
    arguments = ["parse", str(CONLLU), "--model", str(model()), "-o"]
    assert cli(*arguments, f"{tmp_path}/piped-{output}") == (0, "", "")

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        assert main([*arguments, f"{tmp_path}/{output}"]) == 0
    drawn = b""
    with suppress(OSError):  # how Linux says that the terminal is closed
        while chunk := os.read(screen, 4096):
            drawn += chunk
    os.close(screen)
    assert shown in drawn.decode()
    assert str(sum(len(s.words) for s in srcy.read(CONLLU))) in drawn.decode()
    assert not drawn.rstrip(b"\r").rpartition(b"\r")[2].strip()


def test_an_earlier_output_is_not_taken_for_a_folders_input(cli, model, tmp_path):
    (tmp_path / "a.txt").write_text("Kites")
    call = ("parse", tmp_path, "--model", model(), "-o", tmp_path / "all.conllu")
    assert cli(*call).code == 0
    before = (tmp_path / "all.conllu").read_bytes()
    code, _, err = cli(*call)
    assert (code, (tmp_path / "all.conllu").read_bytes()) == (2, before)
    assert "among the files of an input folder" in err


def test_our_own_json_sentences_are_parsed_from_their_words(cli, model, tmp_path):
    srcy.write([srcy.Sentence(["New York", "sleeps."])], tmp_path / "a.jsonl")
    code, out, _ = cli("parse", tmp_path / "a.jsonl", "--model", model(), "--to", "jsonl")
    record = json.loads(out)
    assert (code, record["words"], len(record["heads"])) == (0, ["New York", "sleeps."], 2)


def test_an_extension_of_a_format_that_is_not_written_asks_for_one(cli, model, tmp_path):
    code, _, err = cli("parse", "--model", model(), "-o", tmp_path / "a.json", stdin="Run")
    assert (code, "--to" in err, (tmp_path / "a.json").exists()) == (2, True, False)
