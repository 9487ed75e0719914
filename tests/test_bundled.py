import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

import srcy
from srcy.formats.raw_text import running_text
from srcy.model.file import BUNDLED, locate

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
    assert parser.layers == ("tags", "morphology", "lemmas", "dependencies", "constituents")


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
    validator = Path(sys.executable).with_name("udvalidate")
    run = subprocess.run([validator, "--lang", "en", "--level", "2", output], capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


FLOORS = {
    "en-fast": {"las": 85.5, "upos": 96, "lemmas": 96, "feats": 95.5, "f1": 84.5, "raw": 82.5},
    "en-accurate": {"las": 89, "upos": 96.5, "lemmas": 96.5, "feats": 96, "f1": 89, "raw": 86},
}


def test_the_accuracy_floors_hold(name, parser, shared):
    ewt = list(srcy.read(shared / "data/ewt/test.conllu.gz"))
    masc = list(srcy.read(shared / "data/masc/test.mrg.gz"))
    raw = srcy.score(ewt, parser(running_text(ewt)), raw=True)
    found = srcy.score(ewt, parser.parse_many(s.words for s in ewt))
    found["f1"] = srcy.score(masc, parser.parse_many(s.words for s in masc))["f1"]
    found |= {"raw": raw["las"], "words": raw["words"], "sentences": raw["sentences"]}
    floors = FLOORS[name] | {"words": 98.8, "sentences": 85}
    assert {key: found[key] for key, floor in floors.items() if found[key] < floor} == {}


def test_decomposed_accents_parse_as_composed_ones(parser):
    text = "Zoë Müller left the cafés of São Paulo."
    (plain,), (apart,) = parser(text), parser(unicodedata.normalize("NFD", text))
    assert apart.words == [unicodedata.normalize("NFD", word) for word in plain.words]
    assert (apart.xpos, apart.lemmas, apart.heads) == (plain.xpos, plain.lemmas, plain.heads)
