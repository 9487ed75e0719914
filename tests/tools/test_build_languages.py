"""The recipes, on a data folder of a few sentences and an encoder of a few random vectors."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import srcy
from srcy.parser import model_of
from tests.manual.pages import ROOT
from tests.small import CONLLU, EN_SMALL, SIZES
from tools.languages import conversions, subwords
from tools.languages.second_person import second_person_copies
from tools.languages.simplified import simplified_copies
from tools.languages.widths import with_both_widths

PIECES = ["▁the", "▁dog", "▁zebra", "▁собака", "中", *"abcdefghijklmnopqrstuvwxyz"]
ENCODER = subwords.Subwords(PIECES, np.random.default_rng(0).random((len(PIECES), 40), np.float32))


RECIPE = """
language = "sv"
treebank = "{}.conllu"
texts = ["*.txt"]
licence = "MIT"
credits = "A few sentences"
"""
TEXT = "Zebras bark. The old dogs chased cats.\n"


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import build_languages
    from labeller import sources, standoff

    monkeypatch.chdir(tmp_path)
    for part in "train", "dev", "test":
        shutil.copy(CONLLU, f"{part}.conllu")
    Path("sv.toml").write_text(RECIPE)
    Path("news.txt").write_text(TEXT)
    Path("labels/sv").mkdir(parents=True)
    labelled = [sources.Passage(s.tokens[0].start, s) for s in srcy.load(EN_SMALL)(TEXT)]
    for passage in labelled:
        passage.sentence.tree = None
    standoff.write(labelled, TEXT, Path("labels/sv/news.labels.bz2"))
    monkeypatch.setattr(build_languages, "SETTINGS", build_languages.SETTINGS | SIZES)
    monkeypatch.setattr(build_languages, "encoder_pieces", lambda: ENCODER)
    monkeypatch.setattr(build_languages.logging, "basicConfig", lambda **_: None)

    def run(*recipes):
        monkeypatch.setattr(sys, "argv", ["", ".", "--labels", "labels", *recipes])
        build_languages.main()

    return run


def test_one_file_declares_a_language_and_one_command_builds_its_whole_model(build, tmp_path):
    build("sv.toml")
    model = model_of(parser := srcy.load("models/sv/sv.srcy"))
    assert (model.config.language, model.config.licence) == ("sv", "MIT")
    assert "A few sentences" in model.config.credits and subwords.ENCODER in model.config.credits
    assert "las" in model.scores["test.conllu, from raw text"]
    assert ("conj", "left") in model.restrictions.never["side"]
    assert "Zebras" in model.vocabulary.forms and "runs" not in repr(model.config)
    assert parser("Zebras bark")[0].lemmas


@pytest.mark.parametrize(
    ("recipe", "message"),
    [("xx", "no recipe for xx"), ("es", "es needs"), ("train.toml", "is not a recipe")],
)
def test_an_unknown_language_or_a_missing_file_stops_it_at_once(build, capsys, recipe, message):
    with pytest.raises(SystemExit) as stop:
        build("sv.toml", recipe)
    assert message in capsys.readouterr().err + str(stop.value)
    assert not Path("models").exists()


def test_labelled_words_get_the_lemmas_that_the_treebank_the_list_or_the_text_vouch_for(build):
    from languages.lemmas import Lemmas

    def tagged(text):
        words, lemmas, upos, feats = zip(*map(str.split, text.split(",")), strict=True)
        return srcy.Sentence(words, lemmas=lemmas, upos=upos, feats=feats)

    nouns = [f"{x} {x} NOUN N=1, {x}s {x} NOUN N=2" for x in "cat dog hen pig cow owl".split()]  # noqa: SIM905
    treebank = tagged(", ".join([*nouns, "boxes box NOUN N=2", "is be AUX _"]))
    text = tagged(
        "Foxes _ NOUN N=2, fox _ NOUN N=1, geese _ NOUN N=2, saws _ NOUN N=2, "
        "is _ AUX _, yon _ DET _"
    )
    listed = [("geese", "goose", "NOUN"), ("saws", "see", "VERB"), ("mice", "mouse", "NOUN")]
    (lemmas := Lemmas([treebank], [text], iter(listed))).add(text)
    assert text.lemmas == ["fox", "fox", "goose", "saw", "be", "_"]
    assert lemmas.lexicon({"mice": 1}, 9) == "mice\tmouse\tNOUN\nmouse\tNOUN\n"


def test_a_language_gets_the_pieces_of_its_script():
    kept = subwords.of_language(ENCODER, list(srcy.read(CONLLU)), 100, spaces=True)
    assert set(PIECES) - set(kept.pieces) == {"▁собака", "中"}
    fewer = subwords.of_language(ENCODER, list(srcy.read(CONLLU)), 28, spaces=True)
    assert set(kept.pieces) - set(fewer.pieces) == {"▁zebra"}


def sentence(text):
    """From rows of a word, its lemma, its UPOS, its head and its relation."""
    words, lemmas, upos, heads, deprels = zip(*map(str.split, text.split(",")), strict=True)
    return srcy.Sentence(words, lemmas=lemmas, upos=upos, heads=map(int, heads), deprels=deprels)


@pytest.mark.parametrize(
    ("convert", "before", "after"),
    [
        (
            conversions.universal,
            "象 象 NOUN 3 nsubj, 鼻 鼻 NOUN 3 nsubj, 長 長 ADJ 0 root",
            "象 象 NOUN 3 nsubj:outer, 鼻 鼻 NOUN 3 nsubj, 長 長 ADJ 0 root",
        ),
        (
            conversions.universal,
            "a a VERB 0 root, b b NOUN 1 obj, c c NOUN 2 obl, d d NOUN 1 obl",
            "a a VERB 0 root, b b NOUN 1 obj, c c NOUN 2 nmod, d d NOUN 1 obl",
        ),
        (
            conversions.japanese,
            "し する VERB 0 root, し する AUX 1 aux",
            "し する VERB 0 root, し 為る AUX 1 aux",
        ),
        (
            conversions.spanish,
            "Ana Ana PROPN 4 nsubj, va ir AUX 4 aux, a a ADP 4 mark, leer leer VERB 0 root",
            "Ana Ana PROPN 2 nsubj, va ir VERB 0 root, a a ADP 4 mark, leer leer VERB 2 xcomp",
        ),
        (
            conversions.korean,
            "밤 밤 NOUN 4 advmod, 나의 나+의 PRON 3 det:poss, 책 책 NOUN 4 obj, 사 사 VERB 0 root",
            "밤 밤 NOUN 4 obl, 나의 나+의 PRON 3 nmod:poss, 책 책 NOUN 4 obj, 사 사 VERB 0 root",
        ),
    ],
)
def test_a_conversion_changes_only_what_the_guidelines_rule_out(convert, before, after):
    convert(converted := sentence(before))
    assert converted == sentence(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("J'ai perdu mon sac.", "Tu as perdu ton sac."),
        ("Elle se promène au parc.", "Tu te promènes au parc."),
        ("Que peut-on faire ?", "Que peux-tu faire ?"),
        ("Il pense qu'il a raison.", None),
        ("Il chante et danse.", None),
        ("Le chat dort.", None),
    ],
)
def test_a_french_copy_addresses_tu_where_it_can_agree(before, after):
    copies = list(second_person_copies(srcy.load(ROOT / "models/fr/fr.srcy")(before)))
    assert [copy.text for copy in copies] == ([after] if after else [])
    assert all("toi" in copy.lemmas and "Person=1" not in "".join(copy.feats) for copy in copies)


def test_russian_loses_the_xpos_on_which_its_treebanks_differ():
    original = sentence("дом дом NOUN 0 root")
    original.xpos = ["NN"]
    conversions.russian(original)
    assert (original.upos, original.xpos) == (["NOUN"], None)


def test_a_russian_negative_pronoun_has_a_type_and_a_particle_a_polarity():
    original = sentence("никто никто PRON 3 nsubj, не не PART 3 advmod, спит спать VERB 0 root")
    original.feats = ["Case=Nom|Polarity=Neg", "Polarity=Neg", "_"]
    conversions.russian(original)
    assert original.feats == ["Case=Nom|PronType=Neg", "Polarity=Neg", "_"]


def test_a_simplified_copy_keeps_the_words_the_spacing_and_the_original():
    pytest.importorskip("opencc")
    original = sentence("他們 他 PRON 2 nsubj, 學習 學習 VERB 0 root, C C X 2 obj")
    original.text = "他們學習 C"
    (copy,) = simplified_copies([original])
    assert (copy.words, copy.lemmas) == (["他们", "学习", "C"], ["他", "学习", "C"])
    assert (copy.text, copy.heads) == ("他们学习 C", original.heads)
    assert original.words[0] == "他們"


def test_a_third_of_the_sentences_change_the_width_of_marks_and_numbers():
    original = sentence(
        "1.5 1.5 NUM 0 root, ， ， PUNCT 1 punct, 20 20 NUM 1 conj, ? ? PUNCT 1 punct"
    )
    original.text = "1.5， 20?"
    changed, *others = with_both_widths([original] * 3)
    assert changed.words == changed.lemmas == ["1.5", ",", "２０", "？"]
    assert changed.text == "1.5, ２０？"
    assert [other.text for other in others] == ["1.5， 20?"] * 2
