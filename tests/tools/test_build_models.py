"""The recipe, on a data folder of a few sentences."""

import lzma
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

import srcy
from srcy.parser import model_of
from tests.small import BRACKETS, CONLLU, SIZES
from tools.labeller import english, standoff
from tools.labeller.sources import HeldOut, Passage

LEXICON = "geese\tgoose\tNOUN\n"
CLASSES = "dogs\tanimal\n"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "flawed.mrg").write_text("(SBARQ (WHNP (WP Who)) (VP (VBD left)) (. ?))")
    (question,) = srcy.read(folder / "flawed.mrg")
    question.upos, question.feats = ["PRON", "VERB", "PUNCT"], ["PronType=Int", "_", "_"]
    question.heads, question.deprels = [2, 0, 2], ["nsubj", "root", "punct"]
    treebanks = [*english.HELD_OUT, "masc/train.mrg.gz", "craft/train-unwrapped.mrg.gz"]
    for name in [*treebanks, *english.SOURCES.values()]:
        (path := folder / name).parent.mkdir(exist_ok=True)
        if name.startswith("text/"):
            path.write_bytes(lzma.compress(b"Rivers flow south.\n\nDogs bark."))
        elif name.startswith("silver/"):
            srcy.write([question], str(path).replace("conllu", "mrg"))
            srcy.write([question], path)
        elif name.startswith("bench/"):
            srcy.write([], path, "tokens")
        else:
            srcy.write(srcy.read(BRACKETS if "mrg" in name else CONLLU), path)
    for name in "ewt", "gum":
        srcy.write([question], folder / f"silver/{name}-train.mrg.gz")
    return folder


@pytest.fixture(scope="module")
def teacher():
    return srcy.load("en-fast")


@pytest.fixture
def labelled(data, teacher, tmp_path):
    held_out = HeldOut([BRACKETS], teacher)
    return lambda name, by=None: list(english.model_labelled(name, data, held_out, by, tmp_path))


def test_silver_is_repaired(labelled):
    (question,) = labelled("silver/news")
    assert str(question.tree) == "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD left))) (. ?))"
    assert question.heads == [2, 0, 2]


def test_raw_text_needs_a_teacher_and_loses_held_out_sentences(labelled, teacher):
    assert labelled("text/law") == []
    (sentence,) = labelled("text/law", teacher)
    assert sentence.tree.words == ["Rivers", "flow", "south", "."]
    assert sentence.lemmas is sentence.text is None


def test_stand_off_labels_come_first(labelled, data, teacher, tmp_path):
    (sentence,) = labelled("text/law", teacher)
    sentence.upos = ["X"] * 4
    (path := english.labels_file("text/law", tmp_path)).parent.mkdir()
    standoff.write([Passage(0, sentence)], data / "text/law.txt.xz", path)
    assert labelled("text/law", teacher) == [sentence]


def test_the_teacher_labels_what_a_stand_off_file_lacks(data, teacher, tmp_path):
    source = data / "text/law.txt.xz"
    sample = teacher.parse(["Dogs", "bark", "."])
    (path := english.labels_file("text/law", tmp_path)).parent.mkdir()
    standoff.write([Passage(len("Rivers flow south.\n\n"), sample)], source, path)
    nothing = HeldOut([], teacher)
    both = english.model_labelled("text/law", data, nothing, teacher, tmp_path)
    assert [sentence.words[0] for sentence in both] == ["Dogs", "Rivers"]
    (alone,) = english.model_labelled("text/law", data, nothing, None, tmp_path)
    assert alone.tree == sample.tree


@pytest.fixture
def build_models(monkeypatch):
    monkeypatch.syspath_prepend(Path(english.__file__).parents[1])
    return import_module("build_models")


def test_the_lexicon_overrules_only_a_lemma_that_it_lacks(build_models, teacher, tmp_path):
    (lexicon := tmp_path / "lexicon.tsv").write_text(
        "mimicking\tmimic\tVERB\nsinging\tsinge\tVERB\nsung\tsing\tVERB\n"
    )
    model = model_of(teacher)
    lemmas = {"VERB\tVBG": {"mimicking": "mimick", "singing": "sing"}, "X\tGW": {"pre": "preorder"}}
    model = replace(model, vocabulary=replace(model.vocabulary, lemmas=lemmas))
    assert build_models.with_corrected_lemmas(model, lexicon).vocabulary.lemmas == {
        "VERB\tVBG": {"mimicking": "mimic", "singing": "sing"},
        "X\tGW": {"pre": "pre"},
    }


def test_the_recipe_trains_a_whole_model_and_the_same_from_its_first_stage(
    build_models, data, tmp_path, monkeypatch
):
    monkeypatch.setitem(build_models.FIRST_STAGE, "en-fast", SIZES | {"epochs": 1})
    monkeypatch.setattr(build_models, "locate", lambda name: tmp_path / name)
    monkeypatch.setattr(build_models, "write_lexicon", lambda path, _: path.write_text(LEXICON))
    monkeypatch.setattr(
        build_models, "write_word_classes", lambda path, _: path.write_text(CLASSES)
    )
    monkeypatch.setattr(build_models.logging, "basicConfig", lambda **_: None)

    def build(*options):
        arguments = ["", data, "en-fast", "--labels", tmp_path, *options]
        monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
        build_models.main()
        return (tmp_path / "en-fast").read_bytes()

    whole = build("--runs", tmp_path)
    assert str(tmp_path).encode() not in whole
    parser = srcy.load(tmp_path / "en-fast", layers=["lemmas", "constituents", "functions"])
    assert parser.parse(["geese"], upos=["NOUN"], xpos=["NNS"]).lemmas == ["goose"]
    (sentence,) = parser("Dogs bark")
    assert sentence.lemmas and sentence.tree
    assert model_of(parser).config.language == "en"

    (tmp_path / "en-fast.first").rename(tmp_path / "en-fast.srcy")
    assert build("--runs", tmp_path / "again", "--start", tmp_path) == whole
