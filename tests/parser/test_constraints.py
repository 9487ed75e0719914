import random

import pytest

import srcy
from srcy.grammar.projective import projectivize
from srcy.parser import Parser
from tests.small import EN_SMALL, mixed, small_corpus, untrained


def random_heads(size, chance):
    order, heads = chance.sample(range(size), size), [0] * size
    for place, word in enumerate(order[1:], 1):
        heads[word] = chance.choice(order[:place]) + 1
    return heads


def is_subtree(heads, start, end):
    """Only one word in it has arcs with words outside, and its head is outside."""
    inside = range(start + 1, end + 1)
    tops = [word for word in inside if heads[word - 1] not in inside]
    reached = {head for word, head in enumerate(heads, 1) if word not in inside and head in inside}
    return len(tops) == 1 and reached <= set(tops)


def random_spans(heads, chance):
    spans = []
    for _ in range(len(heads)):
        start, end = sorted(chance.sample(range(len(heads) + 1), 2))
        crosses = any(a < start < b < end or start < a < end < b for a, b, _ in spans)
        if is_subtree(heads, start, end) and not crosses:
            spans.append((start, end, chance.choice([None, "NP", "S", "VP", "PERSON"])))
    return spans


def parser_of(preset):
    return Parser(untrained(small_corpus(preset), spread=0.3))


@pytest.mark.parametrize("preset", ["fast", "accurate", "kuncoro-lstm", "zhou-flat"])
def test_any_subset_of_a_tree_is_in_the_result_crossing_arcs_included(preset):
    parser, chance = parser_of(preset), random.Random(0)
    for words in mixed(250):
        heads, share = random_heads(len(words), chance), chance.random()
        heads = chance.choice([heads, projectivize(heads)])
        spans = random_spans(heads, chance)
        arcs = {
            word: (head, chance.choice([None, "det", "obj", "never-seen"]))
            for word, head in enumerate(heads)
            if chance.random() < share and "dependencies" in parser.layers
        }
        found = parser.parse(words, spans=spans, arcs=arcs)
        if "dependencies" in parser.layers:
            assert found.subtree(found.heads.index(0)) == list(range(len(words)))
            for word, (head, label) in arcs.items():
                assert (found.heads[word], found.deprels[word]) == (
                    head,
                    label or found.deprels[word],
                )
            assert all(is_subtree(found.heads, start, end) for start, end, _ in spans)
        if "constituents" in parser.layers:
            assert srcy.Sentence(words, tree=found.tree).tree == found.tree
            phrases = {
                (n.start, n.end, x) for n in found.tree.constituents() for x in (None, n.label)
            }
            assert phrases >= set(spans)


def test_projective_constraints_give_a_projective_tree_where_there_is_no_swap():
    parser, chance = parser_of("kuncoro-cube"), random.Random(0)
    for words in mixed(400):
        heads, share = projectivize(random_heads(len(words), chance)), chance.random()
        arcs = {word: head for word, head in enumerate(heads) if chance.random() < share}
        found = parser.parse(words, arcs=arcs, spans=random_spans(heads, chance)).heads
        assert projectivize(found) == found


@pytest.fixture(scope="module")
def english():
    return srcy.load(EN_SMALL, precision="int8")


WORDS = ["I", "saw", "the", "man", "with", "the", "telescope", "."]


@pytest.mark.parametrize(("head", "label"), [(2, "obl"), (4, "nmod")])
def test_the_parser_labels_a_given_arc_and_fits_the_rest_to_it(english, head, label):
    found = english.parse(WORDS, arcs={6: head})
    assert (found.heads, found.deprels[6]) == ([2, 0, 4, 2, 7, 7, head, 2], label)


def test_a_span_decides_an_attachment_in_both_trees(english):
    found = english.parse(WORDS, spans=[(2, 7)])
    assert found.heads[6] == 4
    assert [node.words for node in found.tree.constituents("NP")][1:3] == [WORDS[2:7], WORDS[2:4]]


def test_constraints_that_the_parse_meets_already_change_nothing(english):
    free = english.parse(WORDS)
    spans = [(n.start, n.end, n.label) for n in free.tree.constituents("NP", "PP")]
    assert english.parse(WORDS, spans=spans, arcs={0: 2, 1: 0}) == free
    assert english.parse(WORDS, spans=[], arcs={}) == free


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"spans": [(0, 3), (2, 5)]}, r"span \(0, 3\) and the span \(2, 5\) cross"),
        ({"arcs": {0: 0, 3: 0}}, "arcs 0: 0 and 3: 0 both make a root"),
        ({"arcs": {0: 2, 1: 3, 2: 1}}, "arcs 0: 2 and 1: 3 are on a cycle"),
        ({"arcs": {2: 1, 3: 2}, "spans": [(2, 4)]}, r"2: 1 and 3: 2 lead out of the span \(2, 4\)"),
        ({"arcs": {2: 4, 0: 3}, "spans": [(2, 4)]}, "2: 4 and 0: 3 lead out .* not its head"),
        ({"arcs": {2: 3}}, "its own head"),
        ({"arcs": {8: 1}}, "out of range"),
        ({"arcs": {0: (2, "root")}}, "labelled root"),
        ({"spans": [(3, 3)]}, "not a slice"),
        ({"spans": [(3, 9)]}, "not a slice"),
    ],
)
def test_constraints_that_no_tree_can_meet_are_named(english, given, message):
    with pytest.raises(srcy.SrcyError, match=message):
        english.parse(WORDS, **given)


def test_constraints_need_their_layer_and_have_a_limit(english):
    with pytest.raises(srcy.SrcyError, match="need the layer dependencies"):
        srcy.load(EN_SMALL, layers=["constituents"]).parse(WORDS, arcs={0: 2})
    with pytest.raises(srcy.SrcyError, match="limit with given spans or arcs is 1,000"):
        english.parse(["a"] * 1001, arcs={0: 2})
    with pytest.raises(TypeError, match="a span is"):
        english.parse(WORDS, spans=(0, 2))
