"""Small models of every preset, on the fixture treebanks."""

import random
from pathlib import Path

import numpy as np

import srcy
from srcy.model.presets import find_preset
from srcy.training.initialization import random_model
from srcy.training.inventories import build_vocabulary
from srcy.training.run import read_corpus
from srcy.training.treebanks import treebanks

FIXTURES = Path(__file__).parent / "fixtures"
CONLLU = FIXTURES / "tiny.conllu"
BRACKETS = FIXTURES / "tiny.mrg"
# A real English model with every layer. Unlike the bundled ones, it is never trained again.
EN_SMALL = str(FIXTURES / "english" / "en-small.srcy")
# Widths that differ, and are not multiples of a vector's, so that no mix-up cancels out.
SIZES = {
    "hidden": 70,
    "tagger_hidden": 21,
    "token_width": 18,
    "feature_width": 7,
    "encoder_width": 11,
    "affix_buckets": 256,
}
BY_HEART = {"epochs": 30, "learning_rate": 0.01, "tagger_epochs": 20, "word_dropout": 0}
BY_HEART |= {"input_dropout": 0, "hidden_dropout": 0}
# Python's changes of case, without the second dot that it gives the lower case of İ.
CASES = {
    "lower": lambda text: text.replace("İ", "I").lower(),
    "keep": str,
    "capital": lambda text: (text[:1] + text[1:].replace("İ", "I")).capitalize(),
    "upper": str.upper,
}


def small_corpus(preset, data=(CONLLU, BRACKETS), **fields):
    config = find_preset(preset).with_fields(SIZES | fields)
    return read_corpus(config, treebanks(list(data), "utf-8", "stop"))


def untrained(corpus, seed=0, spread=0.1):
    """A model with noise in every weight, biases and peepholes included."""
    model = random_model(corpus.config, build_vocabulary(corpus))
    noise = np.random.default_rng(seed)
    weights = model.parameters
    weights.assign({name: a + noise.normal(0, spread, a.shape) for name, a in weights.items()})
    return model


def memorize(preset, data=(CONLLU, BRACKETS), **fields):
    settings = dict(BY_HEART)
    if find_preset(preset).jackknife:
        # Each fold's sentences are in the other too, so the folds are tagged correctly.
        data, settings["jackknife"] = [*data, *data], 2
    return srcy.train(preset, list(data), **SIZES | settings | fields)


def without(layer):
    """The dependency fixture with one column blank."""
    sentences = list(srcy.read(CONLLU))
    for sentence in sentences:
        setattr(sentence, layer, None)
    return sentences


def mixed(count):
    """Sentences of the fixtures' words and one other, in any order and of many lengths."""
    chance, words = random.Random(0), [w for s in srcy.read(CONLLU) for w in s.words] + ["new"]
    return [chance.choices(words, k=chance.randint(1, 25)) for _ in range(count)]
