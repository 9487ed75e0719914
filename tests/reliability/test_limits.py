"""Past a limit comes a refusal that names it, and skipping loses only that item."""

import json

import pytest

import srcy
from srcy.formats import source as sources
from srcy.formats.limits import MAX_LINE
from srcy.parser.inputs import MAX_WORDS
from srcy.tree import reading
from srcy.tree.reading import MAX_DEPTH
from tests.reliability.routes import conllu, rows
from tests.small import CONLLU, SIZES, small_corpus


def forms(output):
    return [row[1] for row in rows(output)]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("a " * (MAX_WORDS + 1), "100,000"),
        ("é" * ((1 << 19) + 1), "1,048,576"),
        ("a " * MAX_LINE, "10,000,000"),
    ],
    ids=["words", "bytes in a token", "characters in a line"],
)
def test_given_tokens_past_a_limit_are_refused_or_skipped(
    cli, model, english, tmp_path, line, limit
):
    (path := tmp_path / "a.tok").write_text(f"Go\n{line}\nStop\n", "utf-8")
    with pytest.raises(srcy.SrcyError, match=rf"a\.tok:2: .*{limit}"):
        list(english.parse_many(srcy.read(path)))
    result = cli("parse", path, "--model", model(), "--on-error", "skip")
    assert (result.code, forms(result.out)) == (0, ["Go", "Stop"])
    assert "a.tok:2: " in result.err
    assert "skipped 1 item" in result.err


@pytest.mark.parametrize("source", ["lines", "tokens", "jsonl"])
def test_a_line_at_the_limit_is_read_and_a_longer_one_is_skipped(cli, model, monkeypatch, source):
    monkeypatch.setattr(sources, "MAX_LINE", 20)
    monkeypatch.setattr(sources, "MAX_DOCUMENT_LINE", 20 + len(json.dumps({"text": ""})))
    lines = ["a" * 20, "b" * 21, "c" * 200_000, "d" * 20]
    given = "\n".join(json.dumps({"text": x}) if source == "jsonl" else x for x in lines)
    result = cli("parse", "--model", model(), "--from", source, "--on-error", "skip", stdin=given)
    assert forms(result.out) == [lines[0], lines[3]]
    assert "<stdin>:3: the line is past the limit" in result.err


def test_a_sentence_never_loses_a_row_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_LINE", 50)
    (path := tmp_path / "a.conllu").write_text(conllu("1 a 0 root", f"2 {'b' * 50} 1 dep"))
    with pytest.raises(srcy.SrcyError, match=r"a\.conllu:2: the line is past the limit of 50"):
        list(srcy.read(path, on_error="skip"))


def test_a_tree_past_the_limit_is_refused_or_skipped(route):
    deep = "(S " * MAX_DEPTH + "(X b)" + ")" * MAX_DEPTH
    path = route.file("a.mrg", f"(X a)\n{deep}\n(X c)\n")
    with pytest.raises(srcy.SrcyError, match=r"a\.mrg:2: .*limit of 1,000,000 brackets"):
        route.treebank(path)
    assert forms(route.treebank(path, on_error="skip")) == ["a", "c"]


def test_depth_counts_the_brackets_that_are_open_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_DEPTH", 3)
    (path := tmp_path / "a.mrg").write_text(
        "(S (A (X é)) (B (X b))) " * 9 + "\n(S (A (B (X a))))", "utf-8"
    )
    skipped = []
    assert len(list(srcy.read(path, on_error=skipped.append))) == 9
    assert [error.line for error in skipped] == [2]


@pytest.mark.parametrize("role", ["train", "dev"])
def test_training_refuses_or_skips_a_sentence_that_no_parser_would_take(role):
    size = MAX_WORDS + 1
    long = srcy.Sentence(["a"] * size, heads=range(size), deprels=["root"] + ["dep"] * MAX_WORDS)
    data = {"train": CONLLU, "dev": CONLLU, role: [long, *srcy.read(CONLLU)]}
    settings = SIZES | {"epochs": 1, "tokenizer": False}
    with pytest.raises(srcy.SrcyError, match="limit is 100,000"):
        srcy.train("fast", **data, **settings)
    skipped = []
    srcy.train("fast", **data, **settings, on_error=skipped.append)
    assert len(skipped) == 1


def test_a_tree_that_needs_a_swap_for_most_pairs_of_words_is_lifted_in_linear_time(caplog):
    heads = [0, 1, *range(1, 19_999)]  # two chains, interleaved: 50 million swaps
    sentence = srcy.Sentence(["a"] * 20_000, heads=heads, deprels=["root"] + ["dep"] * 19_999)
    (example,) = small_corpus("fast", [sentence]).examples
    assert len(example.dependencies) == 2 * 20_000
    assert "they cross too often" in caplog.text
