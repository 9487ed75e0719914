"""The recipe, on a data folder of a few sentences."""

import lzma
import sys
from dataclasses import replace
from importlib import import_module
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import srcy
from srcy.parser import model_of
from tests.small import BRACKETS, CONLLU, SIZES
from tools.labeller import standoff
from tools.labeller.sources import Passage, passages, text_of

LEXICON = "geese\tgoose\tNOUN\n"
CLASSES = "dogs\tanimal\n"


@pytest.fixture
def build_models(monkeypatch):
    monkeypatch.syspath_prepend(Path(standoff.__file__).parents[1])
    return import_module("build_models")


@pytest.fixture(scope="module")
def teacher():
    return srcy.load("en-fast")


@pytest.fixture
def data(build_models, teacher, tmp_path):
    """Its `silver` has words and no labels. Those are in its folder `labels`."""
    texts, folder = import_module("teachers.labels"), tmp_path / "data"
    treebanks = [*texts.HELD_OUT, "masc/train.mrg.gz", "craft/train-unwrapped.mrg.gz"]
    for name in [*treebanks, *texts.ENGLISH.values()]:
        (path := folder / name).parent.mkdir(exist_ok=True, parents=True)
        if name.startswith("text/"):
            path.write_bytes(lzma.compress(b"Rivers flow south.\n\nDogs bark."))
        elif name.startswith("silver/"):
            srcy.write([srcy.Sentence(["Who", "left", "?"])], path)
        elif name.startswith("bench/"):
            srcy.write([], path, "tokens")
        else:
            srcy.write(srcy.read(BRACKETS if "mrg" in name else CONLLU), path)
    for part in "train", "dev", "test":
        (path := folder / f"ner/en/uner-{part}.iob2.xz").parent.mkdir(exist_ok=True, parents=True)
        words = next(srcy.read(CONLLU)).words if part == "train" else ["Ann", "sang"]
        rows = (f"{word}\t{'O' if i else 'B-PER'}\n" for i, word in enumerate(words))
        path.write_bytes(lzma.compress("".join(rows).encode()))
    for name, source in texts.english_sources(folder).items():
        (path := texts.labels_file(name, folder / "labels")).parent.mkdir(
            exist_ok=True, parents=True
        )
        found = [Passage(start, teacher.parse(s.words)) for start, s in passages(source, teacher)]
        standoff.write(found, text_of(source), path)
    return folder


def test_model_labelled_text_has_stand_off_labels_and_no_excluded_sentence(
    build_models, data, monkeypatch
):
    english = build_models.English(data, data / "labels", data)
    productions = import_module("labeller.plausibility").GoldProductions
    monkeypatch.setattr(productions, "admit", lambda *_: False)
    assert [(s.tree, s.heads.count(0)) for s in english.labelled("text/law")] == [(None, 1)] * 2
    monkeypatch.setattr(productions, "admit", lambda *_: True)
    for name, words in ("text/law", "Rivers flow south ."), ("silver/news", "Who left ?"):
        (sentence,) = islice(english.labelled(name), 1)
        assert (sentence.tree.words, sentence.heads.count(0)) == (words.split(), 1)
        assert sentence.lemmas is sentence.text is None
    assert english.sample[0].text == "Rivers flow south."
    (excluded := data / "mine.txt").write_text("RIVERS flow south")
    english = build_models.English(data, data / "labels", data, [excluded])
    assert not list(english.labelled("text/law")) and list(english.labelled("silver/news"))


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


def test_the_recipe_trains_a_whole_model_and_the_same_from_its_stages(
    build_models, data, tmp_path, monkeypatch
):
    settings = build_models.SETTINGS["en-fast"] | SIZES | {"epochs": 2}
    monkeypatch.setitem(build_models.SETTINGS, "en-fast", settings)
    pieces = [mark + letter for mark in ("▁", "") for letter in "abcdefghijklmnopqrstuvwxyz"]
    vectors = np.random.default_rng(0).normal(size=(len(pieces), 40)).astype(np.float32)
    subwords = build_models.subwords
    monkeypatch.setattr(subwords, "download", lambda _: subwords.Subwords(pieces, vectors))
    monkeypatch.setattr(build_models, "write_lexicon", lambda path, _: path.write_text(LEXICON))
    monkeypatch.setattr(
        build_models, "write_word_classes", lambda path, _: path.write_text(CLASSES)
    )
    monkeypatch.setattr(build_models.logging, "basicConfig", lambda **_: None)

    def build(*options):
        arguments = ["", data, "en-fast", "--labels", data / "labels", "--output", tmp_path]
        arguments += options
        monkeypatch.setattr(sys, "argv", list(map(str, arguments)))
        build_models.main()
        return (tmp_path / "en-fast.srcy").read_bytes()

    whole = build("--runs", tmp_path)
    assert str(tmp_path).encode() not in whole
    parser = srcy.load(tmp_path / "en-fast.srcy", layers=["lemmas", "constituents", "functions"])
    assert parser.parse(["geese"], upos=["NOUN"], xpos=["NNS"]).lemmas == ["goose"]
    (sentence,) = parser("Dogs bark")
    assert sentence.lemmas and sentence.tree
    assert model_of(parser).config.language == "en"
    assert model_of(parser).vocabulary.entity_labels == {"PER"}

    (tmp_path / "en-fast.networks").unlink()
    (data / "labels/text/law.labels.bz2").unlink()
    assert build("--runs", tmp_path) == whole
