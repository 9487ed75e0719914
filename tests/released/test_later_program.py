"""A program written against commit 2c9c3b1, with what its manual has beyond test_program.py.

It passes with that release, so a failure here is a break for users: mend srcy, not this file.
"""

import csv
import io
import json
from pathlib import Path

import pytest

import srcy
from tests.released.test_program import DOGS, DOGS_ROWS, MODEL, command  # noqa: F401

# ruff: noqa: F811


@pytest.fixture(scope="module")
def parser():
    return srcy.load(MODEL, layers=None, precision="float32", beam=2, newlines="auto")


def test_the_public_names():
    assert {"Match", "Pattern", "Span", "semgrex", "table", "tregex"} <= set(srcy.__all__)


def test_options_of_a_parser(parser):
    own = srcy.load(model=MODEL, token_exceptions={"idk": ["i", "dunno"]}, newlines="sentence")
    assert [s.words for s in own("idk\nRun")] == [["i", "dunno"], ["Run"]]
    ((sentences, context),) = parser.pipe([("Dogs bark.", 7)], as_tuples=True)
    assert (sentences[0].words, context) == (DOGS, 7)
    assert parser.parse(DOGS, arcs={2: (1, "dep")}).heads[2] == 1
    assert (0, 2) in [(p.start, p.end) for p in parser.parse(DOGS, spans=[(0, 2)]).tree.walk()]
    (best, log_probability), *_ = parser.k_best(words=DOGS, k=2, layer="dependencies")
    assert (best.heads, log_probability <= 0) == ([2, 0, 2], True)


def test_phrases(parser):
    (s,) = parser("Dogs bark.")
    span = s.span(start=0, end=1)
    assert (span.start, span.end, span.text, span.start_char, span.end_char) == (0, 1, "Dogs", 0, 4)
    assert s.noun_chunks() == [span]
    assert s.to_brackets(root_label="ROOT").startswith("(ROOT (S")
    assert s.to_svg(lemmas=True, feats=True).startswith("<svg")
    assert srcy.Tree.from_brackets(text="(NP-SBJ-1 (PRP It))").functions == ("SBJ",)


def test_search(parser):
    sentences = parser("Dogs bark.")
    pattern = srcy.tregex(pattern="NP $+ VP=verb")
    assert (pattern.count(sentences=sentences), pattern.names) == (1, ("verb",))
    (match,) = pattern.finditer(sentences)
    assert (match.node.label, match.span.text, match["verb"].words) == ("NP", "Dogs", ["bark"])
    assert match.sentence is sentences[0]
    assert srcy.semgrex(pattern="{lemma:dog} <nsubj {}").layers == ("lemmas", "dependencies")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.parquet", "a.conllu", "a.jsonl"])
def test_documents_in_each_format(parser, tmp_path, name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
        assert srcy.table(sentences=parser.pipe(["Run!"]))["form"].to_pylist() == ["Run", "!"]
    sentences = parser("Dogs bark.")
    sentences[0].doc_id = "d"
    srcy.write(sentences, tmp_path / name, root_label="ROOT")
    assert [(s.doc_id, s.words) for s in srcy.read(tmp_path / name, traces=False)] == [("d", DOGS)]


def test_a_treebank_under_any_name(tmp_path):
    for name in "gold.txt", "gold.dp", "gold.tsv", "gold":
        (tmp_path / name).write_text(DOGS_ROWS)
        assert [s.words for s in srcy.read(tmp_path / name)] == [DOGS]


def test_srcy_parse(command):
    Path("a.csv").write_text("key;body\n7;Dogs bark.\n")
    flags = "--text-field body --id-field key --precision float32 --beam 2 --newlines space"
    out = command(f"parse a.csv --model MODEL {flags} --keep-spaces --root-label ROOT")
    assert ("# newdoc id = 7" in out, "(ROOT (S" in out) == (True, True)
    out = command("parse --model MODEL --from conllu --keep-heads --to tsv", DOGS_ROWS)
    assert [row["head"] for row in csv.DictReader(io.StringIO(out), delimiter="\t")] == [*"202"]


def test_srcy_search_and_measure(command):
    Path("essays").mkdir()
    Path("essays/a.txt").write_text("Dogs bark.")
    Path("essays/b.md").write_text("Run!")
    Path("columns").write_text("nouns /^NN/\n")
    assert command("search --tregex @NP essays --model MODEL --count") == "1\n"
    assert command("search --tregex @PP essays --model MODEL", code=1) == ""
    line = "search --semgrex {}=verb>nsubj{} --frequencies verb --lemmas --limit 5 --to csv"
    assert command(line, DOGS_ROWS) == "count,verb\n1,bark\n"
    out = command("measure essays --model MODEL --patterns columns --tree constituents --to jsonl")
    rows = map(json.loads, out.splitlines())
    assert [(row["doc_id"], row["W"], row["nouns"]) for row in rows] == [
        ("a.txt", 2, 1),
        ("b.md", 1, 0),
    ]


def test_srcy_compare_and_models(command):
    assert json.loads(command("compare CONLLU CONLLU CONLLU --json --subtypes --no-punct"))
    assert "en-fast" in command("models")
