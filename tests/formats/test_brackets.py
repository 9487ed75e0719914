import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.errors import InputError
from srcy.formats.reader import read
from srcy.sentence import Sentence
from srcy.tree import Tree
from srcy.tree.node import numbered

TREE = "(S (NP (DT The) (NN tea)) (VP (VBZ cools)) (. .))"
INDENTED = "(S\n  (NP (DT The) (NN tea))\n  (VP (VBZ cools))\n  (. .))"


def trees(sentences):
    return [str(sentence.tree) for sentence in sentences]


@pytest.mark.parametrize(
    "wrapper", ["{}", "( {} )", "({})", "(ROOT {})", "(TOP\n{}\n)", "((TOP {}))"]
)
@pytest.mark.parametrize("layout", [TREE, INDENTED, TREE.replace(" (", "\n(")])
@pytest.mark.parametrize("between", ["\n", "\r\n\r\n", " ", ""])
def test_all_wrappers_and_layouts_read_alike(read_text, wrapper, layout, between):
    sentences = read_text("a.mrg", "\ufeff" + between.join([wrapper.format(layout)] * 3))
    assert trees(sentences) == [TREE] * 3
    assert sentences[2].xpos == ["DT", "NN", "VBZ", "."]
    assert [(n.start, n.end) for n in sentences[2].tree.children] == [(0, 2), (2, 3), (3, 4)]


@pytest.mark.parametrize(
    "line", ["(TOP (SYM *))", "(TOP (SBAR (S (VP (VP (VB Run))))))", "(TOP (X a) (TOP (X b)))"]
)
def test_short_trees_and_unary_chains_round_trip(read_text, line):
    assert [s.to_brackets() for s in read_text("a.mrg", line)] == [line]


def test_a_wrapper_with_several_children_stays_as_top(read_text):
    assert (
        trees(read_text("a.mrg", "( (X a) (X b) )\n(ROOT (X a) (X b))"))
        == ["(TOP (X a) (X b))"] * 2
    )


def test_traces_go_and_function_tags_stay(read_text, caplog):
    text = "( (S (NP-SBJ (NP (-NONE- *))) (VP-1 (VB Go))) (-NONE- *) )\n( (X (-NONE- *)) )"
    assert trees(read_text("a.mrg", text)) == ["(S (VP-1 (VB Go)))"]
    assert "a.mrg:2: left out a tree of only traces" in caplog.text


def test_words_are_unescaped_and_tags_are_not(read_text):
    text = "(S (-LRB- -LRB-) (X a-LRB-s-RRB-) (X -LCB-) (CD 1\\/2) (X \\*) (CD 12\u00a0500))"
    (sentence,) = read_text("a.mrg", text)
    assert sentence.words == sentence.tree.words == ["(", "a(s)", "{", "1/2", "*", "12\u00a0500"]
    assert sentence.xpos[0] == "-LRB-"


def test_headers_are_passed_over_and_origins_count_them(read_text):
    text = f"*x* Copyright (C) 1990 *x*\n\n# id 1\n{INDENTED} {TREE}\n{TREE}"
    assert [s._origin[1] for s in read_text("a.mrg", text)] == [4, 7, 8]


@pytest.mark.parametrize(
    ("form", "between"),
    [
        *((form, "\n") for form in (TREE, INDENTED, f"( {TREE} )", f"(TOP {INDENTED})")),
        (f"  {TREE}", "\n"),
        (f"( {TREE} )", " "),
        (f"(ROOT {TREE})".replace(" (", "\n("), "\n"),
    ],
)
def test_any_bracket_added_or_lost_costs_only_its_tree(read_text, form, between):
    places = [i for i, character in enumerate(form) if character == ")"]
    damaged = [form[:i] + change + form[i + 1 :] for i in places for change in ("", "))")]
    for bad in damaged:
        errors = []
        text = between.join([form, bad, form, form])
        assert trees(read_text("a.mrg", text, on_error=errors.append)) == [TREE] * 3, bad
        assert len(errors) == 1, bad


def test_opposite_errors_in_two_trees_do_not_cancel(read_text):
    errors = []
    text = "\n".join([TREE[:-1], TREE, TREE + ")"])
    assert trees(read_text("a.mrg", text, on_error=errors.append)) == [TREE]
    assert [error.line for error in errors] == [1, 3]


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        (INDENTED + ")", 5, r"one '\)' too many in the tree that starts on line 2"),
        (INDENTED[:-1], 2, "not closed"),
        ("(S\n  (NP the dog))", 3, "'the' has no bracket of its own"),
        ("(S (NP) (X a))", 2, r"\(NP\) has no word"),
        ("(())", 2, "has no word"),
        ("(S ((X a)))", 2, "has no label"),
        ("Some prose.", 2, "'Some' is outside any tree"),
        ("1\tGo\t_\t_\t_\t_\t0\troot\t_\t_", 2, "looks like CoNLL-U"),
    ],
)
def test_errors_name_file_line_and_cause(read_text, bad, line, cause):
    with pytest.raises(InputError, match=rf"a\.mrg:{line}: .*{cause}"):
        read_text("a.mrg", f"{TREE}\n{bad}\n{TREE}\n")


LABELS = st.sampled_from(["S", "NP-SBJ", "-LRB-", "$", "PRP$"])
WORDS = st.text("ab*#/é()", min_size=1, max_size=4)
TREES = st.recursive(
    st.builds(Tree, LABELS, word=WORDS),
    lambda child: st.builds(Tree, LABELS, st.lists(child, min_size=1, max_size=3).map(tuple)),
    max_leaves=8,
)


@given(st.lists(TREES, max_size=3))
def test_writing_then_reading_gives_the_trees_back(read_text, drawn):
    sentences = [Sentence(tree.words, tree=tree) for tree in drawn]
    back = read_text("a.mrg", "\n".join(sentence.to_brackets() for sentence in sentences))
    assert [s.tree for s in back] == [s.tree for s in sentences]


@given(st.lists(st.sampled_from(["(", ")", "(TOP ", "(X a)", "(-NONE- *)", "a", " ", "\n"])))
def test_any_text_gives_sound_trees_or_input_errors(read_text, pieces):
    for sentence in read_text("a.mrg", "".join(pieces), on_error=lambda error: None):
        assert sentence.tree.words == sentence.words
        assert numbered(sentence.tree) is sentence.tree
        assert all(node.label for node in sentence.tree.walk())


@pytest.mark.parametrize(("treebank", "words"), [("craft", 67_652), ("masc", 6_270)])
def test_real_treebanks_give_all_their_words(shared, treebank, words):
    assert sum(len(s.words) for s in read(shared / "data" / treebank / "dev.mrg.gz")) == words
