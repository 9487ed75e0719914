import pytest

from srcy import Tree
from tools.labeller.clauses import repair_clauses

I = "(NP (PRP I))"  # noqa: E741
VERB = "(VBP need) (NP (NN tea))"
CLAUSE = f"(S {I} (VP (VBD asked)))"


def repaired(brackets):
    tree = Tree.from_brackets(brackets)
    repair_clauses(tree)
    return tree


@pytest.mark.parametrize(
    "frame",
    [
        f"(S {I} {{}})",
        f"(S {I} (ADVP (RB really)) {{}} (. .))",
        f"(S {I} {{}} (, ,) (INTJ (UH lol)) (NFP ^^))",
        f"(S {I} {{}} (, ,) (CC so) {CLAUSE} (. !))",
        f"(S {I} (VP (VBP know) (SBAR (S {I} {{}}))))",
    ],
)
def test_a_bare_verb_gets_a_vp_to_the_end_of_its_clause(frame):
    assert repaired(frame.format(VERB)) == Tree.from_brackets(frame.format(f"(VP {VERB})"))


@pytest.mark.parametrize("sound", [CLAUSE, f"(SQ (MD Can) {I} (VP (VB go)))", "(S (V geht))"])
def test_other_trees_stay(sound):
    assert repaired(sound) == Tree.from_brackets(sound)
