import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy._core.transitions.state import States
from srcy.grammar.actions import ShiftReduce
from srcy.grammar.head_rules import HeadRules
from srcy.tree import TOP
from srcy.tree.binarize import binarize
from tests.grammar.replay import FINISH, unbinarize, vocabulary
from tests.grammar.strategies import bracketed, clean, constituent_trees, words_and_tags

ENGLISH = HeadRules.load("english")


def steps(text):
    pairs = (step.strip().partition(" ") for step in text.split(","))
    return [(ShiftReduce[action], label) for action, _, label in pairs]


def round_trip(tree):
    return unbinarize(binarize(tree, ENGLISH), *words_and_tags(tree))


def test_the_head_takes_its_left_siblings_and_then_its_right():
    tree = bracketed("(VP (RB a) (RB b) (VB head) (NN c) (NN d))")
    assert binarize(tree, ENGLISH) == steps(
        "SHIFT, SHIFT, SHIFT, RIGHT_TEMP VP, RIGHT_TEMP VP, SHIFT, LEFT_TEMP VP, SHIFT, LEFT VP"
    )


def test_a_unary_chain_is_one_step():
    tree = bracketed("(SBAR-ADV (S (VP (VP (VB Run)))))")
    assert binarize(tree, ENGLISH) == steps("SHIFT, UNARY SBAR S VP VP")


@pytest.mark.parametrize(
    "text",
    [
        "(SYM *)",
        "(SBAR (S (VP (VP (VB Run)))))",
        "(TOP (NP (NN a)) (, ,) (S (VP (VB b) (NN c))))",
        "(S " * 3000 + "(NN deep)" + ")" * 3000,
        "(S-1 (NN left) " * 3000 + "(NN deep)" + ")" * 3000,
        "(VP (VB head)" + "(NN right)" * 6000 + ")",
        "(VP " + "(NN left)" * 6000 + "(VB head))",
    ],
    ids=["word", "chain", "wrapper", "deep chain", "deep", "wide right", "wide left"],
)
def test_unusual_shapes_come_back(text):
    tree = bracketed(text)
    assert round_trip(tree) == clean(tree)


@given(constituent_trees())
def test_any_tree_comes_back_cleaned(tree):
    assert round_trip(tree) == clean(tree)


@pytest.mark.parametrize("part", ["train", "dev", "test"])
@pytest.mark.parametrize("treebank", ["craft", "masc"])
def test_every_tree_of_a_treebank_comes_back_cleaned(shared, treebank, part):
    for sentence in srcy.read(shared / "data" / treebank / f"{part}.mrg.gz"):
        assert round_trip(sentence.tree) == clean(sentence.tree)


@pytest.mark.parametrize(
    ("given_steps", "expected"),
    [
        ("SHIFT, SHIFT, LEFT_TEMP VP, SHIFT, LEFT NP, FINISH", "(NP (T a) (T b) (T c))"),
        ("SHIFT, SHIFT, SHIFT, LEFT TOP, RIGHT S", "(S (T a) (T b) (T c))"),
        ("SHIFT, SHIFT, SHIFT, LEFT TOP, UNARY NP, RIGHT TOP", "(TOP (T a) (NP (T b) (T c)))"),
        ("SHIFT, UNARY TOP S TOP VP", "(S (VP (T a)))"),
    ],
)
def test_temporary_and_inner_top_nodes_are_spliced_out(given_steps, expected):
    tree = bracketed(expected)
    assert unbinarize(steps(given_steps), *words_and_tags(tree)) == tree


@given(st.integers(1, 10), st.data())
def test_any_legal_steps_give_a_well_formed_tree(length, data):
    known = vocabulary(trees=[(kind, "S") for kind in ShiftReduce])
    system, states, chosen = known.shift_reduce(), States([length]), []
    while (kind := data.draw(st.sampled_from(sorted(system.allowed(states, 0))))) != FINISH[0]:
        system.step(states, 0, kind)
        labels = ["NP", "S NP", TOP] if kind == ShiftReduce.UNARY else ["S", "NP", TOP]
        chosen.append((kind, data.draw(st.sampled_from(labels))))

    words = [f"w{index}" for index in range(length)]
    tree = unbinarize(chosen, words, ["T"] * length)
    assert words_and_tags(tree)[0] == words
    assert {node.label for node in list(tree.walk())[1:]} <= {"S", "NP", "T"}
    for node in tree.walk():
        assert words_and_tags(node)[0] == words[node.start : node.end]


def test_binarizing_cleans_phrases_and_leaves_tags_and_words():
    tree = bracketed("(S-IMP (NP-SBJ-1 (PRO-PER well-known)) (VP=2 (V|FIN a=b) (-RRB- x)))")
    assert round_trip(tree) == bracketed("(S (NP (PRO-PER well-known)) (VP (V|FIN a=b) (-RRB- x)))")
