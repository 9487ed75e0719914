import csv
import io
import json
import re

import pytest

import srcy
from srcy.cli.search.concordance import aligned_lines
from srcy.cli.search.hits import Search
from srcy.draw.glyphs import columns
from srcy.jobs import corpus
from srcy.sentence._to_batch import batch_of
from tests.small import EN_SMALL

TREES = """\
( (S (NP-SBJ-1 (JJ Big) (JJ red) (NNS kites)) (VP (VBD were) (VP (VBN flown) (NP (-NONE- *-1))))) )
( (INTJ (UH Oh)) )
( (S (NP-SBJ (JJ red) (NN tea)) (VP (VBZ cools))) )
"""
TEXT = "Oh. The dogs  chased\na cat. A dog chased the cats.\n"
OBJECTS = ("--semgrex", "{}=verb >obj {}=object ?>iobj {}=other", "--model", EN_SMALL)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mrg").write_text(TREES)
    (tmp_path / "a.txt").write_text(TEXT)


def test_a_concordance_has_a_line_for_each_node(cli):
    result = cli("search", "--tregex", "/-SBJ/ < JJ=a", "a.mrg", "--limit", "2")
    assert result == (0, "a.mrg:1: «Big red kites» were flown\na.mrg:3: «red tea» cools\n", "")
    assert cli("search", *OBJECTS, stdin=TEXT).out == (
        "2: The dogs «chased» a cat.\n3: A dog «chased» the cats.\n"
    )


def test_a_terminal_gets_aligned_lines_that_fit_and_hold_no_commands_of_the_texts():
    sentences = [srcy.Sentence(words) for words in (["\x1b[2J", "x"], [*"漢" * 40, "x", *"é" * 50])]
    hits = Search(srcy.semgrex("{word:x}"), 9, print).hits([batch_of(sentences)])
    lines = list(aligned_lines(hits, 60, colour=True))
    assert all("\x1b[1;31m«x»\x1b[0m" in line for line in lines)
    short, long = (re.sub(r"\x1b\[[\d;]+m|\n", "", line) for line in lines)
    assert short.endswith(r"\x1b[2J «x»") and long.count("…") == 2 and columns(long) == 60
    assert columns(short.partition("«")[0]) == columns(long.partition("«")[0])


@pytest.mark.parametrize(
    ("arguments", "code", "out"),
    [
        (["JJ", "a.mrg", "--count"], 0, "3\n"),
        (["@NP < JJ=a", "a.mrg", "--count"], 0, "2\n"),
        (["JJ", "a.mrg", "--count", "--limit", "1"], 0, "1\n"),
        (["@NP < -NONE-", "a.mrg", "--count"], 1, "0\n"),
        (["@NP < -NONE-", "a.mrg"], 1, ""),
        ([r"/SBJ-(\d)$/#1%i : (/^\*-(\d)/#1%i)", "a.mrg", "--count", "--traces"], 0, "1\n"),
        (["NP <", "a.mrg"], 2, ""),
        (["NP", "missing.mrg"], 2, ""),
        (["NP", "a.mrg", "--limit", "0"], 2, ""),
        (["NP", "a.mrg", "--count", "--to", "html"], 2, ""),
        (["NP", "a.mrg", "--lemmas"], 2, ""),
        (["NP=a", "a.mrg", "--frequencies", "b"], 2, ""),
        (["NP=a", "a.mrg", "--frequencies", "a", "--to", "html"], 2, ""),
        (["NP", "a.mrg", "-o", "a.xlsx"], 2, ""),
    ],
)
def test_it_exits_as_grep_does(cli, arguments, code, out):
    result = cli("search", "--tregex", *arguments)
    assert (result.code, result.out, bool(result.err)) == (code, out, code == 2)


def test_a_bad_tree_is_an_error_or_is_skipped(cli):
    command = "search", "--tregex", "JJ", "--count", "--from", "brackets"
    assert cli(*command, stdin="( (S (NP) )\n" + TREES).code == 2
    assert cli(*command, "--on-error", "skip", stdin="( (S (NP) )\n" + TREES)[:2] == (0, "3\n")


def test_a_treebank_is_not_replaced_by_its_own_matches(cli, tmp_path):
    assert cli("search", "--tregex", "UH", "a.mrg", "-o", "a.mrg").code == 2
    assert (tmp_path / "a.mrg").read_text() == TREES


def test_frequencies_count_each_named_node_once(cli):
    result = cli("search", "--tregex", "@NP < JJ=a < __=b", "a.mrg", "--frequencies", "a")
    assert result.out == "count\ta\n2\tred\n1\tBig\n"
    result = cli(
        "search", *OBJECTS, "a.txt", "--frequencies", "verb,object", "--lemmas", "--to", "jsonl"
    )
    assert json.loads(result.out) == {"count": 2, "verb": "chase", "object": "cat"}


def test_rows_have_offsets_into_the_file_and_the_named_nodes(cli):
    first, _ = map(json.loads, cli("search", *OBJECTS, "a.txt", "--to", "jsonl").out.splitlines())
    node = first["names"]["object"]
    assert (first["doc_id"], first["sent_id"], first["names"]["other"]) == ("a.txt", "2", None)
    assert TEXT[first["start_char"] : first["end_char"]] == first["text"] == "chased"
    assert TEXT[node["start_char"] : node["end_char"]] == node["text"] == "cat"
    assert (node["label"], node["start"], node["end"]) == ("obj", 4, 5)

    row, _ = csv.DictReader(io.StringIO(cli("search", *OBJECTS, "a.txt", "--to", "csv").out))
    assert row["sentence"] == first["sentence"] and row["other.text"] == ""
    assert {key: row[f"object.{key}"] for key in node} == {k: str(v) for k, v in node.items()}


def test_words_stay_text_in_a_spreadsheet_and_on_a_page(cli):
    command, tree = ("search", "--tregex", "X", "--to"), "( (S (X =1+1) (Y <script>)) )"
    [row] = csv.DictReader(io.StringIO(cli(*command, "csv", stdin=tree).out))
    assert row["text"] == "'=1+1"
    page = cli(*command, "html", stdin=tree).out
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_a_page_marks_each_match(cli):
    page = cli("search", *OBJECTS, "a.txt", "--to", "html").out
    assert page.count("<svg") == 2 and page.count('class="mark"') == 6  # two words and their arc
    assert "a.txt:3: A dog chased the cats." in page


def test_matching_sentences_make_a_smaller_treebank(cli):
    cli("search", "--tregex", "@NP", "a.mrg", "-o", "b.mrg")
    first, _, last = srcy.read("a.mrg")
    assert list(srcy.read("b.mrg")) == [first, last]
    cli("search", "--semgrex", "{word:cat}", "a.txt", "--model", EN_SMALL, "-o", "b.conllu")
    [sentence] = srcy.read("b.conllu")
    assert (sentence.doc_id, sentence.heads) == ("a.txt", [2, 3, 0, 5, 3, 3])


@pytest.mark.parametrize(
    ("arguments", "layers"),
    [
        (["--tregex", "NP", "a.txt"], {"constituents"}),
        (["--semgrex", "{lemma:cat}", "a.txt", "--threads", "2"], {"lemmas"}),
        (["--tregex", "@NP", "a.mrg"], set()),
    ],
)
def test_only_the_layers_that_the_pattern_needs_are_parsed(cli, monkeypatch, arguments, layers):
    asked = set()
    monkeypatch.setattr(
        corpus, "Parser", lambda m, names: asked.update(names) or srcy.Parser(m, names)
    )
    assert cli("search", *arguments, "--model", EN_SMALL).code == 0
    assert asked == layers


def test_a_wrong_pattern_is_shown_with_a_mark_under_the_fault(cli):
    assert cli("search", "--tregex", "NP DT").err.splitlines()[1:] == ["  NP DT", "     ^"]
