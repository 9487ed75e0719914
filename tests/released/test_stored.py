"""What users stored with commit 2c9c3b1 opens whole. make_stored.py says how it was made."""

import json
import os
import pickle
import shutil
from pathlib import Path

import pytest

import srcy
from tests.released.make_stored import FOLDER

STORED = Path(__file__).parent / "stored"
TREE = "(S (NP-SBJ (JJ Big) (NNS dogs)) (VP (VBP do) (RB n't) (VP (VB bark))) (. .))"
WORDS = [["Dogs", "bark", "."], ["We", "do", "n't", "sell", "kites", "-", "or", "tea", "."]]


@pytest.fixture(params=["as released", "pickled again"])
def opened(request):
    def load(name):
        value = pickle.loads((STORED / f"{name}.pickle").read_bytes())
        return value if request.param == "as released" else pickle.loads(pickle.dumps(value))

    return load


def test_a_sentence_and_its_parts(opened):
    sentence = opened("sentence")
    assert (sentence.doc_id, sentence.text) == ("d1", "Big dogs don't bark.")
    assert (sentence.lemmas, sentence.heads) == (
        ["big", "dog", "do", "not", "bark", "."],
        [2, 5, 5, 5, 0, 5],
    )
    assert (sentence.feats[1], len(sentence.confidences)) == ("Number=Plur", 6)
    assert str(sentence.tree) == str(opened("tree")) == TREE
    assert opened("tree").children[0].functions == ("SBJ",)
    assert opened("token") == sentence.tokens[2] == ("don't", 9, 14, ["do", "n't"])
    assert opened("span") == sentence.span(0, 2)
    assert (type(opened("span")), opened("span").text) == (srcy.Span, "Big dogs")


def test_patterns_and_a_match(opened):
    sentence, match = opened("sentence"), opened("match")
    assert (opened("tregex").count(sentence), opened("tregex").names) == (1, ("adjective",))
    assert [found["subject"] for found in opened("semgrex").finditer(sentence)] == [1]
    assert (type(match), match.sentence) == (srcy.Match, sentence)
    assert (match.span.text, match.node.label, match["adjective"].word) == (
        "Big dogs",
        "NP-SBJ",
        "Big",
    )


def test_an_error(opened):
    assert isinstance(opened("error"), srcy.SrcyError)
    assert str(opened("error")).startswith("absent.conllu: cannot read it")


def test_a_parser_keeps_its_layers_and_options(opened):
    parser = opened("parser")
    assert parser.layers[-1] == "confidence"
    assert [sentence.words for sentence in parser("Dogs\nbark")] == [["Dogs"], ["bark"]]
    assert parser.parse(WORDS[0]).heads == [2, 0, 2]


@pytest.mark.parametrize(
    "name",
    [
        *("words.csv", "words.tsv", "words.parquet.gz"),
        *("records.jsonl", "sentences.jsonl", "parsed.conllu.xz"),
    ],
)
def test_parsed_files(name):
    if "parquet" in name:
        pytest.importorskip("pyarrow")
    first, second = sentences = list(srcy.read(STORED / name))
    assert [sentence.words for sentence in sentences] == WORDS
    assert (first.heads, first.tree.label) == ([2, 0, 2], "S")
    assert (second.sent_id, second.doc_id) == ("srcy-2", "a.txt" if "sentences" in name else "7")


@pytest.mark.skipif(os.name != "posix", reason="the record has times that Windows would round")
def test_a_folder_job_goes_on_and_keeps_what_was_edited_since(parse_here):
    shutil.copytree(STORED / "job", ".", dirs_exist_ok=True)
    record = Path("out/.srcy-output")
    record.write_text(record.read_text().replace(FOLDER, Path().resolve().as_posix()))
    for entry in map(json.loads, record.read_text().split("\n")[1:]):
        if "written" in entry:  # git keeps no times
            os.utime(entry["input"], ns=(entry["read"]["time"],) * 2)
            os.utime(Path("out", entry["output"]), ns=(entry["written"]["time"],) * 2)
    with Path("out/b.conllu").open("a") as file:
        file.write("# checked\n")
    edited = Path("out/b.conllu").read_bytes()
    code, _, err = parse_here("in", "-o", "out/", "--layers", "tags")
    assert (code, "b.conllu was changed" in err, Path("out/b.conllu").read_bytes()) == (
        1,
        True,
        edited,
    )
    assert [s.heads is None for s in srcy.read("out")] == [True, True, False, False, True, True]
