"""The ready models on their test files. Each floor is within half a point of the model's score."""

import tomllib

import pytest

import srcy
from srcy.formats.raw_text import running_text
from srcy.model.file import BUNDLED
from srcy.model.packages import OFFERED
from tests.ready import model_file

# From gold words, but for the last three.
ENGLISH_MEASURES = "las", "upos", "lemmas", "feats", "f1", "entities", "raw", "words", "sentences"
ENGLISH_FLOORS = {
    "en-fast": (87.6, 96.3, 97.4, 96.9, 86.8, 73.5, 85.9, 98.9, 90.1),
    "en-accurate": (90.4, 96.8, 97.6, 97.2, 90.5, 76.3, 88.6, 98.9, 90.1),
    "en-large": (91.3, 96.8, 97.5, 97.3, 91.1, 78.8, 89.3, 98.9, 90.1),
}
# From raw text, but for entities, where Universal NER has a test file.
MEASURES = "words", "sentences", "upos", "lemmas", "las", "entities"
FLOORS = {
    "de": (99.5, 86.4, 96.1, 97.2, 81.6),
    "es": (99.5, 98.0, 98.1, 98.8, 86.5),
    "fr": (99.2, 87.0, 98.2, 98.5, 90.6),
    "it": (99.5, 94.5, 96.2, 87.8, 82.3),
    "ja": (98.6, 99.6, 96.9, 95.6, 90.6),
    "ko": (99.5, 85.1, 95.2, 88.0, 76.4),  # on the whole file, unlike docs/models.md
    "nl": (99.0, 90.0, 95.5, 92.3, 86.1),
    "pt": (99.3, 91.4, 97.0, 97.8, 86.7, 82.0),
    "ru": (98.2, 91.4, 93.6, 93.5, 74.1),
    "zh": (95.5, 98.7, 90.4, 95.4, 72.7, 74.6),
}


def scores(parser, path, raw=False):
    gold = list(srcy.read(path))
    found = parser(running_text(gold)) if raw else parser.parse_many(s.words for s in gold)
    return srcy.score(gold, found, raw=raw)


def below(found, measures, floors):
    return {x: found[x] for x, floor in zip(measures, floors, strict=False) if found[x] < floor}


def test_every_ready_model_has_floors():
    assert {*ENGLISH_FLOORS, *FLOORS} == {*BUNDLED, *OFFERED}


@pytest.mark.parametrize("name", ENGLISH_FLOORS)
def test_an_english_model_reaches_its_floors(shared, name):
    parser, data = srcy.load(model_file(name)), shared / "data"
    found, raw = (scores(parser, data / "ewt/test.conllu.gz", raw) for raw in (False, True))
    found |= {"raw": raw["las"], "words": raw["words"], "sentences": raw["sentences"]}
    found["f1"] = scores(parser, data / "masc/test.mrg.gz")["f1"]
    found["entities"] = scores(parser, data / "ner/en/uner-test.iob2.xz")["entities"]
    assert below(found, ENGLISH_MEASURES, ENGLISH_FLOORS[name]) == {}


@pytest.mark.parametrize("name", FLOORS)
def test_another_languages_model_reaches_its_floors(shared, name):
    parser, data = srcy.load(model_file(name)), shared / "data"
    recipe = tomllib.loads(model_file(name).with_name("recipe.toml").read_text(encoding="utf-8"))
    found = scores(parser, data / recipe["treebank"].format("test"), raw=True)
    if len(FLOORS[name]) == len(MEASURES):
        found["entities"] = scores(parser, data / recipe["entities"].format("test"))["entities"]
    assert below(found, MEASURES, FLOORS[name]) == {}
