import pytest

from srcy import Sentence, Tree
from tools.labeller.plausibility import GoldProductions


def sentence(brackets):
    tree = Tree.from_brackets(brackets)
    upos = ["PUNCT" if word == "." else "X" for word in tree.words]
    return Sentence(tree.words, upos=upos, tree=tree)


GOLD = [
    sentence("(S (NP-SBJ (PRP I)) (VP (VBP like) (NP (DT the) (NN site))) (. .))"),
    sentence("(S (NP (PRP I)) (VP (VBP do)))"),
]


@pytest.mark.parametrize(
    ("brackets", "admitted"),
    [
        ("(S (NP (PRP We)) (VP (VBP see) (NP (DT a) (NN cat))))", True),
        ("(S (NP (PRP We)) (VP (VBP see) (NP (DT a) (VP (NN cat)))) (. .))", False),
        ("(S (NP (PRP We)) (VP (VBP see) (NP (NNS cats))) (. .))", True),
        ("(S (NP (PRP We)) (VP (VBP see) (NP (NNS cats))))", False),
    ],
)
def test_a_new_production_needs_a_final_stop_and_no_verb_phrase(brackets, admitted):
    assert GoldProductions(GOLD).admit(sentence(brackets)) == admitted
