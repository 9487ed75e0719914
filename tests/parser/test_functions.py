"""The layer `functions`, through each way of using a parser."""

import json
import pickle
import re

import pytest

import srcy
from srcy.parser import with_layers
from tests.small import BRACKETS

LAYERS = ["constituents", "functions"]
WORDS = ["She", "sells", "red", "mugs", "in", "Oslo", "."]
TEXT = "She sells red mugs in Oslo."
TAGGED = (
    "(TOP (S (NP-SBJ (PRP She)) (VP (VBZ sells) (NP (JJ red) (NNS mugs)) "
    "(PP-LOC (IN in) (NP (NNP Oslo)))) (. .)))"
)
BARE = re.sub("-[A-Z]+", "", TAGGED)


@pytest.fixture(scope="module")
def path(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("functions") / "tagged.srcy"
    trained("fast", functions=True).save(path)
    return path


@pytest.fixture(scope="module")
def parser(path):
    return srcy.load(path, layers=LAYERS)


def test_labels_have_function_tags_only_when_the_layer_is_named(path, parser):
    assert srcy.load(path).parse(WORDS).to_brackets() == BARE
    assert parser.parse(WORDS).to_brackets() == TAGGED
    phrases = parser(TEXT)[0].tree.constituents("NP", "PP")
    assert [node.functions for node in phrases] == [("SBJ",), (), ("LOC",), ()]


def test_a_model_gives_back_the_tags_that_it_learned(parser):
    gold = list(srcy.read(BRACKETS))
    parsed = parser.parse_many([sentence.words for sentence in gold] * 40, threads=2, batch_size=7)
    assert [sentence.tree for sentence in parsed] == [sentence.tree for sentence in gold] * 40


def test_the_layer_survives_a_pickle_and_shared_tables_and_a_beam_and_float32(path, parser):
    for other in (
        pickle.loads(pickle.dumps(parser)),
        with_layers(srcy.load(path), LAYERS),
        srcy.load(path, layers=LAYERS, beam=4, precision="float32"),
    ):
        assert other.parse(WORDS).to_brackets() == TAGGED


def test_the_layer_needs_constituents_and_a_model_that_has_it(path, trained):
    with pytest.raises(srcy.SrcyError, match="add the layer constituents"):
        srcy.load(path, layers=["dependencies", "functions"])
    with pytest.raises(srcy.SrcyError, match="this model has no layer 'functions'"):
        with_layers(trained("fast"), LAYERS)


def test_the_k_best_trees_are_the_same_but_for_their_tags(path, parser):
    bare = srcy.load(path).k_best(WORDS, 5, "constituents")
    tagged = parser.k_best(WORDS, 5, "constituents")
    assert tagged[0][0].to_brackets() == TAGGED
    assert "-SBJ" in "".join(sentence.to_brackets() for sentence, _ in tagged[1:])
    assert [(re.sub("-[A-Z]+", "", s.to_brackets()), p) for s, p in tagged] == [
        (s.to_brackets(), p) for s, p in bare
    ]


def test_a_given_label_gains_tags_unless_it_has_some(path):
    parser = srcy.load(path, layers=[*LAYERS, "confidence"])
    assert parser.parse(WORDS, spans=[(4, 6, "PP")]).to_brackets() == TAGGED
    tree = parser.parse(WORDS, spans=[(0, 1, "NP-VOC")]).tree
    assert tree.constituents("NP")[0].label == "NP-VOC"
    assert tree.constituents("PP")[0].label == "PP-LOC"
    assert all(0 <= node.confidence <= 1 for node in tree.constituents())


@pytest.mark.parametrize("words", [["Thanks"], ["\ud800", "é" * 500, "("], ["in"] * 5000])
def test_any_words_keep_their_brackets(path, parser, words):
    tagged, bare = (
        variant.parse(words).tree.constituents() for variant in (parser, srcy.load(path))
    )
    assert [(n.label.split("-")[0], n.start, n.end) for n in tagged] == [
        (n.label, n.start, n.end) for n in bare
    ]


@pytest.mark.parametrize("target", ["conllu", "brackets", "jsonl", "csv", "tsv", "parquet"])
def test_every_format_keeps_the_tags(cli, path, tmp_path, target):
    if target == "parquet":
        pytest.importorskip("pyarrow")
    output = tmp_path / f"parsed.{'mrg' if target == 'brackets' else target}"
    options = "--model", path, "--layers", "tags,dependencies,constituents,functions"
    assert cli("parse", *options, "-o", output, stdin=TEXT).code == 0
    assert [sentence.to_brackets() for sentence in srcy.read(output)] == [TAGGED]


def test_a_search_adds_tags_only_if_its_pattern_names_one(cli, path):
    def count(pattern, *more, stdin=TEXT):
        return cli(
            "search", "--model", path, "--count", "--tregex", pattern, *more, stdin=stdin
        ).out

    assert count("NP") == "3\n"
    assert count("NP-SBJ") == count("/-(LOC|TMP)/") == count("VP <+(PP-LOC) NNP|IN") == "1\n"
    assert count("NP-SBJ", "--from", "brackets", stdin=BARE) == "1\n"


@pytest.mark.parametrize("pattern", ["@NP", "/^PRP/ < PUT", "NP << anti-HIV", "-LRB-", "NP=SBJ"])
def test_words_and_parts_of_speech_are_not_taken_for_function_tags(pattern):
    assert srcy.tregex(pattern).layers == ("constituents",)


def test_evaluate_scores_the_tags_and_info_lists_them(cli, path):
    scores = json.loads(cli("evaluate", BRACKETS, "--model", path, "--json", "--by", "label").out)
    assert scores["functions"] == 100
    assert {tag: row["gold"] for tag, row in scores["by_label"]["functions"].items()} == {
        "SBJ": 6,
        "LOC": 1,
        "TMP": 1,
    }
    assert re.search("function tags +SBJ TMP LOC", cli("info", path).out)
