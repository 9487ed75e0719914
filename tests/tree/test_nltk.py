import sys

import nltk
import pytest
from hypothesis import given

import srcy
from srcy import Sentence, Tree
from tests.grammar.strategies import bracketed, constituent_trees
from tests.small import BRACKETS, CONLLU, EN_SMALL

HOSTILE = ["form(s)", "(", ":-)", "12 500", "a\tb", "_", "#", "", "東京"]


@given(constituent_trees())
def test_a_tree_is_what_nltk_reads_from_its_brackets_and_comes_back(tree):
    assert tree.to_nltk() == nltk.Tree.fromstring(str(tree))
    assert Tree.from_nltk(tree.to_nltk()) == tree


def test_words_keep_their_brackets_and_spaces():
    sentence = srcy.load(EN_SMALL).parse(HOSTILE)
    assert sentence.tree.to_nltk().pos() == list(zip(HOSTILE, sentence.xpos, strict=True))
    assert Tree.from_nltk(sentence.tree.to_nltk()) == sentence.tree
    assert [word for word, *_ in rows(sentence.to_dependency_graph())] == HOSTILE


def test_any_depth_converts():
    tree = bracketed("(S (X a) " * 3000 + "(X b)" + ")" * 3000)
    assert Tree.from_nltk(tree.to_nltk()) == tree


@pytest.mark.parametrize("kind", [nltk.Tree, nltk.ParentedTree, nltk.ImmutableTree])
def test_a_treebank_comes_through_nltk_as_srcy_reads_it(tmp_path, kind):
    lines = BRACKETS.read_text().splitlines()
    lines += [r"(ROOT (NP (-LRB- -LRB-) (CD 1\/2)))", "( (X a) (X b) )", "(TOP (SYM *))"]
    (tmp_path / "all.mrg").write_text("\n".join(lines))
    converted = [Tree.from_nltk(kind.convert(nltk.Tree.fromstring(line))) for line in lines]
    assert converted == [sentence.tree for sentence in srcy.read(tmp_path / "all.mrg")]


def test_a_chunkers_tree_converts():
    chunks = nltk.RegexpParser("NP: {<DT>?<NN>}").parse([("a", "DT"), ("cat", "NN"), ("sat", "V")])
    assert Tree.from_nltk(chunks) == bracketed("(S (NP (DT a) (NN cat)) (V sat))")


@pytest.mark.parametrize(
    ("brackets", "cause"),
    [("(NP the dog)", "'the' .* not a tagged word"), ("(S (-NONE- *))", "only traces")],
)
def test_a_tree_that_srcy_cannot_hold_says_why(brackets, cause):
    with pytest.raises(srcy.SrcyError, match=cause):
        Tree.from_nltk(nltk.Tree.fromstring(brackets))
    with pytest.raises(TypeError, match="fromstring"):
        Tree.from_nltk(brackets)


def rows(graph):
    return [(n["word"], n["head"], n["rel"]) for _, n in sorted(graph.nodes.items())[1:]]


def test_a_graph_is_what_nltk_reads_from_the_rows_of_the_words():
    sentences = list(srcy.read(CONLLU))
    assert any(len(token.words) > 1 for sentence in sentences for token in sentence.tokens)
    for sentence in sentences:
        lines = [x for x in sentence.to_conllu().split("\n") if x.partition("\t")[0].isdigit()]
        expected = nltk.DependencyGraph(lines, cell_separator="\t", top_relation_label="root")
        graph = sentence.to_dependency_graph()
        assert vars(graph) == vars(expected)
        assert graph.tree() == expected.tree() and graph.to_conll(10) == expected.to_conll(10)


def test_a_graph_needs_only_heads_and_may_be_of_any_depth():
    graph = Sentence(["w"] * 3000, heads=range(3000)).to_dependency_graph()
    assert rows(graph) == [("w", head, "_") for head in range(3000)]
    assert graph.root["address"] == 1
    with pytest.raises(srcy.SrcyError, match="layer `dependencies`"):
        Sentence(["w"]).to_dependency_graph()


def test_without_nltk_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk", None)
    sentence = Sentence(["a"], heads=[0], tree=bracketed("(X a)"))
    for call in (sentence.tree.to_nltk, sentence.to_dependency_graph, lambda: Tree.from_nltk([])):
        with pytest.raises(ImportError, match=r'pip install "\.\[nltk\]"'):
            call()
