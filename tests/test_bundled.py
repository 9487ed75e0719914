import subprocess
import sys
import unicodedata

import pytest

import srcy
from srcy.model.file import BUNDLED, locate
from tests.systems import program

EVERYDAY = """\
Dr. Smith paid $1,000.50 (10% more) at https://example.com/a?b=1. She said, “I can’t go.” We
left the U.S. on Jan. 5, and it was hard
wrapped 😍

We\u00a0left \u200b early.\tA # and a ( stay text!
"""


@pytest.fixture(scope="module", params=BUNDLED)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def parser(name):
    return srcy.load(name)


def test_a_model_is_at_most_15_megabytes_and_has_every_layer(name, parser):
    assert locate(name).stat().st_size <= 15_000_000
    assert parser.layers == (
        "tags",
        "morphology",
        "lemmas",
        "dependencies",
        "constituents",
        "entities",
    )


def test_everyday_text_is_split_as_a_reader_expects(parser):
    assert [" ".join(sentence.words) for sentence in parser(EVERYDAY)] == [
        "Dr. Smith paid $ 1,000.50 ( 10 % more ) at https://example.com/a?b=1 .",
        "She said , “ I ca n’t go . ”",
        "We left the U.S. on Jan. 5 , and it was hard wrapped 😍",
        "We left early .",
        "A # and a ( stay text !",
    ]


def test_the_default_output_is_valid_ud_at_level_2(name, tmp_path):
    (tmp_path / "in.txt").write_text(EVERYDAY, encoding="utf-8")
    output = tmp_path / "out.conllu"
    parse = [sys.executable, "-m", "srcy", "parse", tmp_path / "in.txt", "--model", name]
    subprocess.run([*parse, "-o", output], check=True)
    validator = program("udvalidate")
    run = subprocess.run([*validator, "--lang", "en", "--level", "2", output], capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


def test_decomposed_accents_parse_as_composed_ones(parser):
    text = "Zoë Müller left the cafés of São Paulo."
    (plain,), (apart,) = parser(text), parser(unicodedata.normalize("NFD", text))
    assert apart.words == [unicodedata.normalize("NFD", word) for word in plain.words]
    assert (apart.xpos, apart.lemmas, apart.heads) == (plain.xpos, plain.lemmas, plain.heads)


def test_a_sentence_with_no_stop_keeps_its_verb_phrase(parser):
    clauses = [
        [subject, adverb, verb, *rest]
        for subject in ("She", "It", "Money", "Tom")
        for adverb in ("never", "always", "often", "still")
        for verb in ("sleeps", "works", "left", "wins")
        for rest in ([], ["at", "home"])
    ]
    children = ([child.label for child in s.tree.children] for s in parser.parse_many(clauses))
    assert sum(labels == ["NP", "ADVP", "VP"] for labels in children) >= 0.95 * len(clauses)


def test_an_amount_of_money_has_its_sign(parser):
    texts = ["The house sold for $450,000.", "A ticket costs £12.", "We raised $8 million."]
    found = [[(e.text, e.label) for e in sentence.entities] for (sentence,) in parser.pipe(texts)]
    assert found == [[("$450,000", "MONEY")], [("£12", "MONEY")], [("$8 million", "MONEY")]]
