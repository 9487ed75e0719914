import pytest

from srcy import Sentence, Tree
from srcy.query.complexity import STRUCTURES, Measures

GO = "(S (NP-SBJ (PRP we)) (VP (VBD went)))"


def measured(kind, sentences):
    measures = Measures([kind], {})
    return dict(zip(measures.columns, measures.of(sentences), strict=True))


def of_brackets(*texts):
    trees = map(Tree.from_brackets, texts)
    return measured("constituents", [Sentence(tree.words, tree=tree) for tree in trees])


@pytest.mark.parametrize(
    ("tree", "counts"),
    [
        (f"(S {GO} (, ,) (CC and) {GO} (. .))", "W5 VP2 C2 T2"),
        ("(S (NP (PRP I)) (VP (MD can) (VP (VB go))))", "W3 VP1 C1 T1"),
        ("(S (NP (PRP I)) (VP (VP (VBD ran)) (CC and) (VP (VBD hid))))", "W4 VP1 C1 T1 CP1"),
        ("(S (VP (VB Go)) (. !))", "W1 VP1 C1 T1"),
        ("(SQ (VBZ Is) (NP (PRP it)) (ADJP (JJ red)))", "W3 VP1 C1 T1"),
        ("(FRAG (NP (JJ Good) (NN tea)) (-LRB- -LRB-) (HYPH -))", "W2 C1 T1 CN1"),
        (f"(S (VP (VBD said) (SBAR (IN that) {GO})))", "W4 VP2 C2 T1 DC1 CT1 CN1"),
        (f"(S (VP (VBD left) (SBAR (IN because) {GO})))", "W4 VP2 C2 T1 DC1 CT1"),
        ("(S (S (VP (VBG Singing))) (VP (VBZ helps)))", "W2 VP2 C1 T1 CN1"),
        ("(PP (IN of) (NP (NP (NNP Bo)) (, ,) (NP (NN chef))))", "W3 CN1"),
        ("(PP (IN of) (NP (NP (NNP Bo)) (CC and) (NP (NNP Al))))", "W4 CP1"),
    ],
)
def test_structures_are_counted_by_their_definitions(tree, counts):
    values = of_brackets(tree)
    assert values.pop("S") == 1
    assert [f"{n}{values[n]}" for n in STRUCTURES if values.get(n)] == counts.split()


def test_ratios_are_over_the_whole_document():
    values = of_brackets(GO, f"(S (VP (VBD said) (SBAR (IN that) {GO})))")
    assert {name: value for name, value in values.items() if name not in STRUCTURES} == {
        **{"MLS": 3, "MLT": 3, "MLC": 2, "C/S": 1.5, "VP/T": 1.5, "C/T": 1.5, "DC/C": 1 / 3},
        **{"DC/T": 0.5, "T/S": 1, "CT/T": 0.5, "CP/T": 0, "CP/C": 0, "CN/T": 0.5, "CN/C": 1 / 3},
        "tree_depth": (2 + 5) / 2,
    }
    assert of_brackets("(UH Oh)")["MLT"] is None


def test_dependency_distance_leaves_out_punctuation_and_the_root():
    words, deprels = ["Oh", ",", "the", "dogs", "bark"], ["x", "punct", "x", "x", "root"]
    sentences = [
        Sentence(words, heads=[5, 1, 4, 5, 0], deprels=deprels),
        Sentence(["Hi"], heads=[0]),
    ]
    assert measured("dependencies", sentences) == {"MDD": (3 + 1 + 1) / 3, "dependency_depth": 1}
