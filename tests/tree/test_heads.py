"""A parser's trees follow its model's head rules, however they reach the caller."""

import copy
import pickle

import pytest

import srcy
from tests.small import BRACKETS, CONLLU, memorize

WORDS = next(srcy.read(BRACKETS)).words


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    """Its head is always a phrase's last word."""
    rules = tmp_path_factory.mktemp("rules") / "last.rules"
    rules.write_text("* right\n")
    trained = memorize("fast", [CONLLU, BRACKETS], head_rules=rules)
    rules.unlink()
    return pickle.loads(pickle.dumps(trained))


def through_spacy(parser):
    spacy = pytest.importorskip("spacy")
    from srcy.interop.spacy.component import Component

    vocab = spacy.blank("xx").vocab
    doc = Component("srcy", "", None, parser)(spacy.tokens.Doc(vocab, WORDS))
    return spacy.tokens.Doc(vocab).from_bytes(doc.to_bytes())[:]._.tree


ROUTES = {
    "words": lambda parser: parser.parse(WORDS).tree,
    "text": lambda parser: parser(" ".join(WORDS))[0].tree,
    "given spans": lambda parser: parser.parse(WORDS, spans=[(0, 3, "NEW")]).tree,
    "k best": lambda parser: parser.k_best(WORDS, 2, "constituents")[1][0].tree,
    "a pickle": lambda parser: pickle.loads(pickle.dumps(parser.parse(WORDS))).tree,
    "a copy": lambda parser: copy.deepcopy(parser.parse(WORDS).tree),
    "renumbered": lambda parser: (
        srcy.Sentence(WORDS * 2, tree=srcy.Tree("S", (parser.parse(WORDS).tree,) * 2)).tree
    ),
    "spaCy": through_spacy,
}


@pytest.mark.parametrize("route", ROUTES)
def test_every_phrase_follows_the_models_rules(parser, route):
    phrases = ROUTES[route](parser).constituents()
    assert [phrase.head().end for phrase in phrases] == [phrase.end for phrase in phrases]
    assert any(phrase.head("english").end < phrase.end for phrase in phrases)


def test_the_rules_are_no_part_of_equality_or_of_brackets(parser):
    tree = parser.parse(WORDS).tree
    read = srcy.Tree.from_brackets(tree.to_brackets())
    assert read == tree == read and read.head() == tree.head("english") != tree.head()


def test_tregex_follows_each_sentences_own_rules(parser, trained):
    early = srcy.tregex("!ROOT <# (__ $+ __)")
    ruled, built, english = parser.parse(WORDS), parser.parse(WORDS), trained("fast").parse(WORDS)
    assert built.tree == trained("fast").parse(WORDS).tree
    assert early.count([ruled, built]) == 0
    assert early.count([ruled, english, built]) == early.count([english]) > 0
