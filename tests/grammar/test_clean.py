import pytest

from srcy.grammar.clean import base_label, clean
from tests.grammar.strategies import bracketed


@pytest.mark.parametrize(
    ("label", "base"),
    [
        ("NP", "NP"),
        ("NP-SBJ-1", "NP"),
        ("NP=2", "NP"),
        ("PP-LOC=2-3", "PP"),
        ("ADVP|PRT", "ADVP"),
        ("-LRB-", "-LRB-"),
        ("-NONE-", "-NONE-"),
        ("PRP$", "PRP$"),
        ("-", "-"),
        ("=", "="),
        ("", ""),
    ],
)
def test_base_label_is_the_bare_category(label, base):
    assert base_label(label) == base


def test_cleaning_changes_phrases_and_leaves_tags_and_words():
    tree = bracketed("(S-IMP (NP-SBJ-1 (PRO-PER well-known)) (VP=2 (V|FIN a=b) (-RRB- x)))")
    assert clean(tree) == bracketed("(S (NP (PRO-PER well-known)) (VP (V|FIN a=b) (-RRB- x)))")
