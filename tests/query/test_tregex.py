import re

import pytest

import srcy
from srcy import Sentence, SrcyError, Tree
from tests.small import EN_SMALL

PENN = """(ROOT (S (NP-SBJ-1 (PRP$ Her) (JJ old) (JJ red) (NN ROOT))
  (VP (VBD was) (VP (VBN dug) (PRN (-LRB- -LRB-) (RB up) (-RRB- -RRB-)) (NP-TMP=1 (CD 1990))))))"""


@pytest.fixture
def sentence(tmp_path):
    (tmp_path / "a.mrg").write_text(PENN)
    return next(iter(srcy.read(tmp_path / "a.mrg")))


@pytest.mark.parametrize(
    ("pattern", "labels"),
    [
        ("NP", ""),
        ("@NP", "NP-SBJ-1 NP-TMP=1"),
        ("/^NP/<CD", "NP-TMP=1"),
        ("@/^NP$/ !< CD", "NP-SBJ-1"),
        ("TOP", "TOP"),
        ("_ROOT_", "TOP"),
        ("ROOT", "TOP ROOT"),
        ("/^ROOT$/ < S", "TOP"),
        ("!ROOT < S", ""),
        ("/^x?old|^re/|/^w{0}dug/", "old red dug"),
        ("/^x*was/", "was"),
        ("/^R/", "ROOT RB"),
        ("-LRB-", "-LRB-"),
        ("@-LRB- < __", "-LRB-"),
        (r"/^\($/", "("),
        (r"/^PRP\$$/", "PRP$"),
        ("CD < 1990", "CD"),
        ("VP < VBD|VBN", "VP VP"),
        ("VP < VBD | CD", "VP CD"),
        ("(VP < VBD) | (S < VP)", "S VP"),
        ("VP<VBD|<PRN", "VP VP"),
        ("VP (< VBD | < CD) < VP", "VP"),
        ("VP ![< VBD | < CD] < VBN", "VP"),
        ("(S < VP) < @NP", "S"),
        ("S : RB", "S"),
        ("S : NNS", ""),
        ("PRN <... { -LRB- ; (RB < up) ; __ }", "PRN"),
        ("PRN <... {-LRB-;RB}", ""),
        ("PRN !<... {-LRB-;RB}", "PRN"),
        ("@NP=a .. @~a", "NP-SBJ-1"),
        ("@NP=a .. ~a", ""),
        (r"/-(\d)$/#1%index .. /=(\d)$/#1%index", "NP-SBJ-1"),
        (r"/^(.)(.)$/#1%a#2%a", "JJ JJ NN"),
        ("__ <<# was", "TOP S VP VBD"),
        ("S <<<-1 1990", "S"),
        ("S <99999999999999999999 __", ""),
    ],
)
def test_a_pattern_finds_these_nodes(sentence, pattern, labels):
    assert [m.node.label for m in srcy.tregex(pattern).finditer(sentence)] == labels.split()


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("‸", "expected a label"),
        ("NP <‸", "expected a label or '('"),
        ("NP < (DT $ NN‸", "expected ')'"),
        ("NP ‸DT", "expected a relation"),
        ("NP < DT‸)", "expected the end"),
        ("NP < ‸/DT", "not closed"),
        ("NP < DT|‸/(/", "in the regular expression"),
        ("NP < PRP$‸", "$ is a relation"),
        ("PRP$ ‸< his", "$ is a relation"),
        ("NP ‸% VP", "% is not a relation"),
        ("‸{tag:NN}", "looks like Semgrex"),
        ("NP ‸<0 DT", "count from 1"),
        ("NP < NN‸| NNS", "A|B for either label"),
        ("NP < ‸=a", "no earlier node is named a"),
        ("NP [< DT=a | < ‸~a]", "no earlier node is named a"),
        ("NP=a < NP‸=a", "the name is taken"),
        ("NP !< DT‸=a", "under a '!'"),
        ("/(N)/‸#2%a", "no group 2"),
        ("!/(N)/‸#1%a", "needs one regular expression"),
    ],
)
def test_a_wrong_pattern_is_refused_at_its_place(marked, cause):
    with pytest.raises(SrcyError, match=re.escape(cause)) as caught:
        srcy.tregex(marked.replace("‸", ""))
    _, shown, caret = str(caught.value).split("\n")
    assert shown[2:] == marked.replace("‸", "")
    assert caret[2:] == " " * marked.index("‸") + "^"


def test_nodes_are_those_of_the_sentences_own_tree(sentence):
    first, second = srcy.tregex("@NP < (JJ=tag < __=word) ?< CD=number").finditer(sentence)
    assert first.sentence is sentence
    assert first.node is second.node is sentence.tree.children[0]
    assert [first["tag"], second["tag"]] == list(first.node.children[1:3])
    assert (second["word"], second["number"]) == (Tree("red", (), 2, 3, "red"), None)
    assert first.span.text == "Her old red ROOT"
    with pytest.raises(KeyError):
        first["other"]


def test_a_variable_gives_its_text(sentence):
    [match] = srcy.tregex(r"/-(\d)$/#1%index=index").finditer(sentence)
    assert (match["%index"], match["index"].label) == ("1", "NP-SBJ-1")


def test_a_top_over_several_trees_is_the_outer_node():
    tree = Tree("TOP", (Tree("UH", word="Oh"), Tree("UH", word="no")))
    sentence = Sentence(["Oh", "no"], tree=tree)
    assert [m.node for m in srcy.tregex("__ << UH").finditer(sentence)] == [sentence.tree]


def test_a_parsers_tree_matches_alike_before_and_after_its_nodes_are_built():
    text = "Hi. Go! The dog that I saw (twice) was fed by Ann and Bo. ..."
    sentences, pattern = (
        srcy.load(EN_SMALL)(text),
        srcy.tregex("__ ?> __=up ?<# __=head ?. __=next"),
    )

    def found():
        matches = list(pattern.finditer(sentences))
        return [(m.node, m.span, *[m[name] for name in pattern.names]) for m in matches]

    before = found()
    assert before == found()
    assert all((node.start, node.end) == (span.start, span.end) for node, span, *_ in before)


def test_a_tree_may_be_of_any_depth():
    tree = Tree("NN", word="a")
    for _ in range(20_000):
        tree = Tree("NP", (tree,))
    assert srcy.tregex("ROOT <<: a <<# (a >+(__) TOP)").count(Sentence(["a"], tree=tree)) == 1
