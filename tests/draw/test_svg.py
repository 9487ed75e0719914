import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter

import srcy
from srcy.draw.glyphs import ems
from tests.grammar.strategies import bracketed, constituent_trees, dependency_trees
from tests.small import EN_SMALL

DOCS = Path(__file__).parents[2] / "docs"
ARC = re.compile(r"M(\d+) \d+V(\d+)q0 \S+ (\S+) \S+H(\d+)q")


def shapes(item, name):
    return ElementTree.fromstring(item.to_svg().encode()).findall(f".//{{*}}{name}")


def places(item):
    """The x and y of each text."""
    return {e.text: (int(e.get("x")), int(e.get("y"))) for e in shapes(item, "text")}


def numbered(heads):
    words = [f"w{i}" for i in range(len(heads))]
    return srcy.Sentence(words, heads=heads, deprels=[f"label:{word}" for word in words])


def assert_texts_are_apart_and_inside(image):
    root = ElementTree.fromstring(image)
    boxes = []
    for element in root.findall(".//{*}text"):
        x, y, size = (int(element.get(name)) for name in ("x", "y", "font-size"))
        half = ems(element.text) * size / 2
        assert half < x < int(root.get("width")) - half and size < y < int(root.get("height"))
        boxes.append((x - half, x + half, y - size, y))
    for a, b in combinations(boxes, 2):
        assert a[1] < b[0] or b[1] < a[0] or a[3] <= b[2] or b[3] <= a[2]


@given(dependency_trees())
def test_arcs_join_heads_to_dependents_and_overlapping_ones_differ_in_height(heads):
    sentence = numbered(heads)
    xs = [places(sentence)[word][0] for word in sentence.words]
    arcs = {}
    for match in filter(None, (ARC.match(path.get("d")) for path in shapes(sentence, "path"))):
        start, y, corner, before_end = map(int, match.groups())
        head = min(range(len(xs)), key=lambda word: abs(xs[word] - start))
        arcs[head, xs.index(before_end + corner)] = y
    assert set(arcs) == {(head - 1, word) for word, head in enumerate(heads) if head}
    for a, b in combinations(arcs, 2):
        assert arcs[a] != arcs[b] or max(a) <= min(b) or max(b) <= min(a)
    assert_texts_are_apart_and_inside(sentence.to_svg())


@given(constituent_trees())
def test_a_phrase_stands_over_its_children(tree):
    for number, node in enumerate(tree.walk()):
        node.label += str(number)
    at = places(tree)
    for node in tree.constituents():
        x, y = at[node.label]
        children = [at[child.label] for child in node.children]
        assert children == sorted(children) and children[0][0] <= x <= children[-1][0]
        assert y < min(below for _, below in children)
    assert_texts_are_apart_and_inside(tree.to_svg())


def test_a_part_of_a_tree_draws_only_itself():
    phrase = bracketed("(S (NNS Dogs) (VP (VBP chase) (NNS kites)))").children[1]
    assert set(places(phrase)) == {"VP", "VBP", "NNS", "chase", "kites"}


def test_wide_characters_get_room_and_accents_take_none():
    assert ems("東京") == 2 and ems("🚀") > 1 and ems("e\u0301") == ems("e")


def test_a_sentence_runs_the_way_of_most_of_its_words():
    hebrew = places(srcy.Sentence(["דן", "קורא", "PDF", "."], heads=[2, 0, 2, 2]))
    english = places(srcy.Sentence(["Dan", "says", "שלום"], heads=[2, 0, 2]))
    assert sorted(hebrew, key=hebrew.get) == [".", "PDF", "קורא", "דן"]
    assert sorted(english, key=english.get) == ["Dan", "says", "שלום"]


@given(st.text(st.characters(categories=["Cc", "Cs", "Cn", "Po", "Sm"])))
def test_any_text_stays_text_in_well_formed_xml(more):
    hostile = "</text><script>&amp;]]>\ufffe" + more
    tree = srcy.Tree(hostile, (srcy.Tree(hostile, word=hostile),))
    sentence = srcy.Sentence([hostile], upos=[hostile], heads=[0], deprels=[hostile], tree=tree)
    assert not shapes(sentence, "script")
    shown = [element.text for name in ("title", "text") for element in shapes(sentence, name)]
    assert len(shown) == 6
    assert all(text.startswith("</text><script>&amp;]]>\\ufffe") for text in shown)


def test_deep_trees_and_long_sentences_are_drawn():
    assert len(shapes(bracketed("(S " * 3000 + "(X a)" + ")" * 3000), "text")) == 3002
    assert len(shapes(numbered([0] + [1] * 2999 + list(range(3000, 6000))), "text")) == 12000


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (srcy.Sentence(["a"]), "no constituents or dependencies to draw"),
        (srcy.Sentence([], heads=[]), "no constituents or dependencies to draw"),
        (srcy.Sentence(["a", "b"], heads=[2, 1]), "cycle"),
        (srcy.Sentence(["a"], heads=[9]), "out of range"),
        (srcy.Tree("S", (srcy.Tree("NP"), srcy.Tree("X", word="a"))), "'NP' has no words"),
        (numbered(range(10_001)), "10,001 words, and a picture can have 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_drawn_says_why_and_a_notebook_shows_its_repr(item, cause, capsys):
    with pytest.raises(srcy.SrcyError, match=cause):
        item.to_svg()
    assert DisplayFormatter().format(item)[0] == {"text/plain": repr(item)}
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("item", [numbered([2, 0]), bracketed("(S (X a))")], ids=["heads", "tree"])
def test_a_notebook_gets_the_picture_on_a_background_of_its_own(item):
    shown, _ = DisplayFormatter().format(item)
    assert shown["image/svg+xml"] == item.to_svg() and item.to_svg() in shown["text/html"]
    root = ElementTree.fromstring(item.to_svg())
    assert all(root[0].get(side) == root.get(side) for side in ("width", "height"))
    assert root[0].get("fill") == "#fff"
    assert all(element.get("fill").startswith("#") for element in shapes(item, "text"))


def test_the_manuals_picture_is_what_srcy_draws():
    """To renew it, run the command that docs/guide.md gives for it in docs/."""
    (sentence,) = srcy.load(EN_SMALL)("The quick fox didn't jump over the lazy dog.")
    assert (DOCS / "tree.svg").read_text(encoding="utf-8") == sentence.to_svg()
