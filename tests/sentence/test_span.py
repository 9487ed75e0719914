import pytest
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy import Sentence, Span
from tests.small import EN_SMALL


@pytest.fixture(scope="module")
def parser():
    return srcy.load(EN_SMALL, layers=["constituents"])


def test_a_node_gives_its_text_and_its_place_in_the_whole_input(parser):
    text = "🚀 Go!\n\nWe read John's  well-known\nbook."
    sentence = parser(text)[-1]
    node = sentence.tree.constituents("NP")[1]
    span = sentence.span(node.start, node.end)
    assert str(span) == text[span.start_char : span.end_char] == "John's  well-known\nbook"


def test_part_of_a_multiword_token_is_its_own_letters_or_else_the_whole_token():
    english = Sentence(["I", "do", "n't"], text="I don't", multiword_tokens=[("don't", 1, 3)])
    assert (english.span(0, 2), english.span(2, 3).text) == (Span(0, 2, "I do", 0, 4), "n't")
    french = Sentence(["de", "le", "vin"], text="du vin", multiword_tokens=[("du", 0, 2)])
    assert french.span(1, 3) == Span(1, 3, "du vin", 0, 6)


@pytest.mark.parametrize("text", [None, "other words"])
def test_without_a_fitting_text_the_words_spell_it_and_have_no_offsets(text):
    sentence = Sentence(["a", "b", "c "], misc=["SpaceAfter=No", "_", "_"], text=text)
    assert sentence.span(0, 3) == Span(0, 3, "ab c ", None, None)


@given(st.lists(st.text(" a\n\u00a0", max_size=3), min_size=1, max_size=4))
def test_any_word_is_its_own_span(words):
    assert [Sentence(words).span(i, i + 1).text for i in range(len(words))] == words


def test_negative_positions_count_from_the_end():
    assert Sentence(["a", "b", "c"], text="a b c").span(-2, -1) == Span(1, 2, "b", 2, 3)


@pytest.mark.parametrize(("start", "end"), [(1, 1), (2, 1), (0, 3), (-3, 1)])
def test_a_span_of_no_words_or_missing_ones_is_refused(start, end):
    with pytest.raises(IndexError, match=f"no words {start}:{end} of 2"):
        Sentence(["a", "b"]).span(start, end)
