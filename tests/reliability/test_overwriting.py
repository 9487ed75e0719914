"""Cases 21 to 23 and 33: no output destroys an input or a model, or has a misleading name."""

import sys
from pathlib import Path

import pytest

import srcy
from srcy.cli.main import main
from tests.reliability.files import MODEL, contents, make, records, texts
from tests.reliability.routes import conllu

RUN = conllu("1 Run 0 root")


def redirected(monkeypatch, name, mode, *arguments):
    with Path(name).open(mode) as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin" if mode == "r" else "stdout", file)
        return main([str(argument) for argument in arguments])


@pytest.mark.parametrize(("name", "text"), [("a.conllu", RUN), ("a.txt", "Run")])
@pytest.mark.parametrize("output", ["out.conllu", "out.txt"])
def test_standard_output_in_the_input_folder_is_left_out(
    parse_here, monkeypatch, capsys, name, text, output
):
    make({name: text})
    assert redirected(monkeypatch, output, "w", "parse", ".", "--model", MODEL) == 0
    assert texts(Path(output).read_text()) == ["Run"]
    assert f"left out 1 file in ., such as {output}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "mode", "call"),
    [
        ("a.conllu", "a", "parse a.txt a.conllu --model m.srcy"),
        ("a.conllu", "a", "draw a.conllu"),
        ("a.conllu", "a", "score a.conllu a.conllu"),
        ("m.srcy", "a", "parse a.txt --model m.srcy"),
        ("m.srcy", "a", "evaluate a.conllu --model m.srcy"),
        ("m.srcy", "a", "info m.srcy"),
        ("a.txt", "r", "parse --model m.srcy -o a.txt"),
    ],
)
def test_a_redirection_is_held_to_the_same_rule(parse_here, monkeypatch, name, mode, call):
    make({"a.txt": "Run", "a.conllu": RUN, "m.srcy": MODEL.read_bytes()})
    before = contents()
    assert (redirected(monkeypatch, name, mode, *call.split()), contents()) == (2, before)


@pytest.mark.parametrize(
    "call",
    [
        "parse a.txt -o m.srcy",
        "parse a.txt -o model",
        "parse a.txt -o other",
        "parse a.txt -o a.txt",
        "parse a.txt -o link.conllu",
        "parse a.conllu --to brackets -o a.conllu",
        "parse a.conllu --from text -o a.conllu",
        "parse a.csv -o a.csv",
        "parse a.json -o a.json --to jsonl",
        "draw a.txt -o a.txt",
        "draw . -o a.conllu --to text",
        "draw a.conllu -o other",
    ],
)
def test_an_output_never_replaces_a_model_or_an_input_in_another_format(parse_here, cli, call):
    make({"a.txt": "Run", "a.conllu": RUN, "a.csv": "text\nRun", "a.json": '[{"text": "Run"}]'})
    make({"m.srcy": MODEL.read_bytes(), "model": MODEL.read_bytes()})
    srcy.load(MODEL).save("other")  # in today's format
    Path("link.conllu").symlink_to("a.txt")
    before = contents()
    assert (cli(*call.split(), "--model", "model").code, contents()) == (2, before)


def test_a_file_is_rewritten_in_its_own_format_unless_something_is_skipped(parse_here):
    good, call = records({"text": "Run!"}), ("p.jsonl", "-o", "p.jsonl", "--on-error", "skip")
    make({"p.jsonl": good + "{broken\n"})
    refused = parse_here(*call)
    assert (refused.code, contents()) == (1, {"p.jsonl": (good + "{broken\n").encode()})
    assert "p.jsonl:2" in refused.err and "would erase it" in refused.err
    make({"p.jsonl": good})
    assert parse_here(*call) == (0, "", "")
    once = contents()
    assert [s.words for s in srcy.read("p.jsonl")] == [["Run", "!"]]
    assert (parse_here(*call), contents()) == ((0, "", ""), once)


@pytest.mark.parametrize("call", ["parse -o old/a.conllu", "parse -o old/", "draw -o old/a.txt"])
def test_a_run_that_skips_everything_fails_and_keeps_the_old_output(parse_here, cli, call):
    make({"a.jsonl": records({"text": "Run"}), "old/a.txt": "old"})
    assert parse_here("a.jsonl", "-o", "old/").code == 0
    make({"a.jsonl": records({"body": "Hi."})})
    before = contents()
    result = cli(*call.split(), "a.jsonl", "--model", MODEL, "--on-error", "skip")
    assert (result.code, contents()) == (1, before)
    assert "all of the input was skipped" in result.err


@pytest.mark.parametrize(
    ("output", "named"),
    [
        ("x.xlsx", "Excel"),
        ("x.DOCX --to conllu", "Word"),
        ("x.json.gz", "JSON"),
        ("x.conllu.lz4", "an archive"),
        ("x.html", "HTML"),
        ("s3://bucket/out/", "s3://"),
        ("gs://bucket/a.conllu", "gs://"),
    ],
)
def test_an_output_that_srcy_cannot_write_is_refused_by_name(parse_here, output, named):
    make({"a.txt": "Run"})
    result = parse_here("a.txt", "-o", *output.split())
    assert (result.code, named in result.err, list(Path().iterdir())) == (2, True, [Path("a.txt")])
    with pytest.raises(srcy.SrcyError, match=named):
        srcy.write([], output.split()[0])
