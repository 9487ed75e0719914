"""The bundled models' lemmas, on model-labelled sentences that no model was trained on."""

import pytest

import srcy
from srcy.model.file import BUNDLED
from tests.small import FIXTURES

PASS_RATES = {"en-fast": 0.95, "en-accurate": 0.97}


@pytest.fixture(scope="module", params=BUNDLED)
def parser(request):
    return srcy.load(request.param, layers=["lemmas"])


def wrong(parser, text, expected):
    found = {w: lemma for s in parser(text) for w, lemma in zip(s.words, s.lemmas, strict=True)}
    return [form for form, lemma in expected.items() if found.get(form) != lemma]


@pytest.mark.parametrize("name", BUNDLED)
def test_contractions_irregular_forms_and_capitals_get_their_lemmas(name):
    parser, failures = srcy.load(name, layers=["lemmas"]), []
    lines = (FIXTURES / "english-lemmas.tsv").read_text(encoding="utf-8").splitlines()
    for line in lines:
        text, pairs = line.split("\t")
        if wrong(parser, text, dict(pair.split(">") for pair in pairs.split(","))):
            failures.append(text)
    assert 1 - len(failures) / len(lines) >= PASS_RATES[name], failures


@pytest.mark.parametrize("mark", "'’ʼ´`′")
def test_any_apostrophe_gives_the_same_lemmas(parser, mark):
    words = "He 's lost it and we did n't know".replace("'", mark).split()
    assert parser.parse(words).lemmas == "he have lose it and we do not know".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("word", "upos", "xpos"), [("John", "PROPN", "GW"), ("pre", "NOUN", "AFX")]
)
def test_a_piece_of_a_word_does_not_get_the_lemma_of_a_whole_one(parser, word, upos, xpos):
    assert parser.parse([word], upos=[upos], xpos=[xpos]).lemmas == [word]


@pytest.mark.parametrize(("upos", "xpos"), [("X", "ADD"), ("NOUN", "NNS"), ("PROPN", "NNPS")])
@pytest.mark.parametrize(
    "address",
    [
        "www.Example.com/Docs/Files",
        "WWW.EXAMPLE.COM/CATS",
        "HTTP://EXAMPLE.COM/CATS",
        "https://example.com/search?ie=UTF-8&q=" + "Crazy+Horses+" * 9 + "Cats",
        "Jane.Doe@Example.Systems",
        "@JoSmiths",
        "#Audiobooks",
    ],
)
def test_an_address_is_its_own_lemma_whatever_its_tag(parser, address, upos, xpos):
    assert parser.parse([address], upos=[upos], xpos=[xpos]).lemmas == [address]


@pytest.mark.parametrize("acronym", ["DUI", "OSA", "CATS"])
def test_an_acronym_that_is_tagged_singular_keeps_its_ending(parser, acronym):
    sentence = parser.parse(["one", acronym], upos=["NUM", "NOUN"], xpos=["CD", "NN"])
    assert sentence.lemmas[1].upper() == acronym
