import pytest

import srcy

GOLD = "(S (NP-SBJ-1 (NN a)) (VP (VB b) (PP-LOC-PRD (IN c) (NP (NN d))) (NP-TMP (NN e) (NN f))))"


def score(gold, predicted, **options):
    trees = map(srcy.Tree.from_brackets, (gold, predicted))
    return srcy.score(*([srcy.Sentence(tree.words, tree=tree)] for tree in trees), **options)


def test_each_tag_counts_on_its_own_and_only_on_a_correct_phrase():
    found = "(S (NP-SBJ (NN a)) (VP-X (VB b) (PP-PRD (IN c) (NP (NN d))) (NP-ADV (NN e)) (NN f)))"
    scores = score(GOLD, found, by="label")
    assert scores["functions"] == pytest.approx(100 * 2 / 3)
    rows = scores["by_label"]["functions"].items()
    assert {tag: (row["gold"], row["predicted"], row["correct"]) for tag, row in rows} == {
        "SBJ": (1, 1, 1),
        "PRD": (1, 1, 1),
        "LOC": (1, 0, 0),
        "X": (0, 1, 0),
    }


def test_there_is_a_score_only_when_both_sides_have_function_tags():
    bare = "(S (NP-1 (NN a)) (VP (VB b) (PP (IN c) (NP (NN d))) (NP (NN e) (NN f))))"
    assert score(GOLD, GOLD)["functions"] == 100
    assert "functions" not in score(GOLD, bare) | score(bare, GOLD)
    assert "functions" not in score(GOLD, bare, by="label")["by_label"]


@pytest.mark.parametrize(
    ("label", "tags"),
    [("PP-LOC-PRD=2", ("LOC", "PRD")), ("NP-1", ()), ("ADVP|PRT", ()), ("NP-2-SBJ-SBJ", ("SBJ",))],
)
def test_a_node_lists_its_function_tags(label, tags):
    assert srcy.Tree(label, (srcy.Tree("NN-X", word="a"),)).functions == tags
    assert srcy.Tree(label, word="a").functions == ()
