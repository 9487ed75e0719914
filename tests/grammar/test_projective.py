from hypothesis import given

from srcy.grammar.projective import projective_order, projectivize
from tests.grammar.strategies import dependency_trees, is_projective

PARCEL = [2, 3, 0, 3, 6, 2]  # A parcel came today from Oslo


def ancestors(heads, word):
    found = []
    while word:
        word = heads[word - 1]
        found.append(word)
    return found


def dominates_the_gap(heads, head, word):
    gap = range(min(head, word) + 1, max(head, word))
    return all(head in ancestors(heads, between) for between in gap)


def test_an_extraposed_phrase_crosses():
    assert not is_projective(PARCEL)
    assert projective_order(PARCEL) == [1, 2, 5, 6, 3, 4]
    assert projectivize(PARCEL) == [2, 3, 0, 3, 6, 3]


def test_an_arc_over_the_root_crosses():
    assert not is_projective([3, 0, 2])


@given(dependency_trees())
def test_projectivity_agrees_with_its_definition(heads):
    expected = all(dominates_the_gap(heads, head, word) for word, head in enumerate(heads, 1))
    assert is_projective(heads) == expected


@given(dependency_trees())
def test_an_arc_is_lifted_no_higher_than_it_must_be(heads):
    lifted = projectivize(heads)
    assert is_projective(lifted)
    for word, head in enumerate(lifted, 1):
        assert head == next(a for a in ancestors(heads, word) if dominates_the_gap(heads, a, word))


def test_a_long_sentence_of_crossing_arcs_is_lifted():
    heads = [0, 1, *range(1, 5999)]  # two chains, interleaved
    assert not is_projective(heads)
    assert is_projective(projectivize(heads))
