"""The compiled features, against the same values read from a tree's nodes."""

import numpy as np
import pytest

import srcy
from srcy._core.functions.features import PhraseFeatures
from srcy.grammar.head_rules import HeadRules
from srcy.grammar.labels import base_label
from srcy.model.functions import compiled_templates
from srcy.training.functions.word_classes import read_word_classes
from srcy.tree._flat import flattened
from tests.small import BRACKETS

MORE = [
    "(S (NP (NP (DT the) (NN cat)) (, ,) (NP (NN dog) (NN kite) (. .)))"
    " (VP (MD will) (VP (VB bark))))",
    "(FRAG (, ,) (X (. .) (, ,)) (PP (RB today) (IN from) (IN in) (NP (NNP Oslo))) (. .))",
]
TREES = [s.tree for s in srcy.read(BRACKETS)] + [srcy.Tree.from_brackets(text) for text in MORE]
PHRASES = [(tree, node) for tree in TREES for node in tree.constituents()]


def keys(template):
    nodes = [node for tree in TREES for node in tree.walk()]
    labels = sorted({base_label(node.label) for node in nodes if node.children})
    tags = sorted({node.label for node in nodes if node.word})
    rank = HeadRules.load("english").rank
    arrays = read_word_classes("", "utf-8") | {
        "ranks": np.int32([[rank(p, c) for c in ["", *labels, *tags]] for p in ["", *labels]]),
        "places": np.ones((1 + len(labels),) * 2, np.uint8),
    }
    features = PhraseFeatures(labels, tags, arrays, *compiled_templates([template]))
    return features.keys([flattened(tree) for tree in TREES])[0][:, 0].tolist()


def parent(tree, node):
    return next((n for n in tree.walk() if any(child is node for child in n.children)), None)


def left(tree, node):
    above = parent(tree, node)
    return above and next((n for n in above.children if n.end == node.start), None)


def word(node):
    return node and node.head().word.lower()


EXPECTED = {
    "word": lambda tree, node: word(node),
    "tag+label": lambda tree, node: (node.head().label, base_label(node.label)),
    "parent.word": lambda tree, node: word(parent(tree, node)),
    "left.word": lambda tree, node: word(left(tree, node)),
    "last.word": lambda tree, node: word(node.children[-1]),
    "start.stem": lambda tree, node: node.words[0].lower()[:4],
    "end.suffix": lambda tree, node: node.words[-1].lower()[-2:],
    "before.word": lambda tree, node: ["", *tree.words][node.start].lower(),
    "after.word": lambda tree, node: [*tree.words, ""][node.end].lower(),
    "rule": lambda tree, node: tuple(base_label(child.label) for child in node.children),
    "length": lambda tree, node: len(node.words).bit_length(),
}


@pytest.mark.parametrize("template", EXPECTED)
def test_two_phrases_share_a_key_just_when_they_share_the_value(template):
    values, found = [EXPECTED[template](*phrase) for phrase in PHRASES], keys(template)
    assert len(set(values)) == len(set(found)) == len(set(zip(values, found, strict=True))) > 2


def test_the_main_word_is_past_the_auxiliaries_and_an_object_follows_its_head():
    words = dict(zip(keys("word"), (word(node) for _, node in PHRASES), strict=True))

    def read(template, text):
        return [
            words.get(key)
            for key, (_, node) in zip(keys(template), PHRASES, strict=True)
            if " ".join(node.words) == text
        ]

    assert read("word", "do n't sell kites") == ["do"]
    assert read("main.word", "We do n't sell kites .") == ["sell"]
    assert read("object.word", "today from in Oslo") == ["oslo"]
