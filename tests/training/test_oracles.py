from collections import deque

import pytest
from hypothesis import given

import srcy
from srcy.grammar.actions import ArcStandard, ShiftReduce
from srcy.grammar.head_rules import HeadRules
from srcy.training.oracles import arc_standard_oracle, shift_reduce_oracle
from tests.grammar.strategies import bracketed, dependency_trees, is_projective


def spelled(steps, system):
    return ", ".join(f"{system(action).name} {label}".strip() for action, label in steps)


def assert_replays(heads, deprels):
    """Run the oracle's steps on the textbook system, checking that each is legal."""
    *steps, (last, root_label) = arc_standard_oracle(heads, deprels)
    stack, buffer, arcs = [], deque(range(1, len(heads) + 1)), {}
    for action, label in steps:
        if action == ArcStandard.SHIFT:
            stack.append(buffer.popleft())
        elif action == ArcStandard.SWAP:
            assert stack[-2] < stack[-1]
            buffer.appendleft(stack.pop(-2))
        else:
            dependent = stack.pop({ArcStandard.LEFT_ARC: -2, ArcStandard.RIGHT_ARC: -1}[action])
            arcs[dependent] = (stack[-1], label)
    assert (last, len(stack), len(buffer)) == (ArcStandard.ROOT, 1, 0)
    arcs[stack[0]] = (0, root_label)
    assert arcs == dict(enumerate(zip(heads, deprels, strict=True), 1))
    assert ((ArcStandard.SWAP, "") not in steps) == is_projective(heads)


def test_shift_reduce_steps_of_a_plain_sentence():
    tree = bracketed("(S (NP-SBJ (NNS Dogs)) (VP (VBP chase) (NP (DT the) (NN van))) (. .))")
    assert spelled(shift_reduce_oracle(tree, HeadRules.load("english")), ShiftReduce) == (
        "SHIFT, UNARY NP, SHIFT, SHIFT, SHIFT, RIGHT NP, LEFT VP, RIGHT_TEMP S, SHIFT, LEFT S, "
        "FINISH"
    )


def test_a_bare_word_is_shifted_and_finished():
    steps = shift_reduce_oracle(bracketed("(SYM *)"), HeadRules.load("english"))
    assert steps == [(0, ""), (6, "")]
    assert arc_standard_oracle([0], ["root"]) == [(0, ""), (4, "root")]


def test_arc_standard_steps_of_a_plain_sentence():
    steps = arc_standard_oracle([2, 0, 4, 2], ["nsubj", "root", "det", "obj"])
    assert spelled(steps, ArcStandard) == (
        "SHIFT, SHIFT, LEFT_ARC nsubj, SHIFT, SHIFT, LEFT_ARC det, RIGHT_ARC obj, ROOT root"
    )


def test_a_swap_waits_until_the_phrase_is_whole():
    # A parcel came today from Oslo: "came today" passes "from Oslo" in one swap.
    deprels = ["det", "nsubj", "root", "obl", "case", "nmod"]
    assert spelled(arc_standard_oracle([2, 3, 0, 3, 6, 2], deprels), ArcStandard) == (
        "SHIFT, SHIFT, LEFT_ARC det, SHIFT, SHIFT, RIGHT_ARC obl, SHIFT, SHIFT, LEFT_ARC case, "
        "SWAP, RIGHT_ARC nmod, SHIFT, LEFT_ARC nsubj, ROOT root"
    )


@given(dependency_trees())
def test_any_dependency_tree_replays(heads):
    assert_replays(heads, [f"label{index}" for index in range(len(heads))])


@pytest.mark.parametrize(
    "heads",
    [range(6000), [*range(2, 6001), 0], [2, 0, *[2] * 5997, 1]],
    ids=["rightward chain", "leftward chain", "crossing"],
)
def test_a_very_long_sentence_replays(heads):
    assert_replays(list(heads), ["dep"] * 6000)


@pytest.mark.parametrize("treebank", ["afribooms", "ewt", "gum", "sequoia", "vtb"])
def test_every_development_tree_replays(shared, treebank):
    for sentence in srcy.read(shared / "data" / treebank / "dev.conllu.gz"):
        assert_replays(sentence.heads, sentence.deprels)
