from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy.errors import InputError
from srcy.metrics import score
from srcy.metrics.alignment import aligned, common_subsequence
from srcy.metrics.passages import UNALIGNED
from srcy.sentence import Sentence


def split(*texts):
    return [Sentence(text.split(" ")) for text in texts]


def test_passages_end_where_both_sides_end_a_sentence():
    passages = aligned(split("a b", "c", "d e"), split("a", "b c", "de"))
    assert [(len(p.gold), len(p.predicted), p.partners) for p in passages] == [
        (2, 2, [0, 1, 2]),
        (1, 1, [UNALIGNED]),
    ]


def test_the_words_of_a_multiword_token_align_by_spelling():
    gold = Sentence(["De", "le", "vin"], multiword_tokens=[("Du", 0, 2)])
    other = Sentence(["de", "les", "vin"], multiword_tokens=[("Du", 0, 2)])
    assert next(aligned([gold], [other])).partners == [0, UNALIGNED, 2]
    assert next(aligned([gold], split("Du vin"))).partners == [UNALIGNED, 2]


def test_spaces_and_invisible_characters_are_no_part_of_the_text():
    gold = [Sentence(["12\u00a0500", "mugs\u200b"])]
    assert score(gold, [Sentence(["12 500", "mugs"])], raw=True)["words"] == 100


@pytest.mark.parametrize("blank", "\u115f\u1160\u2800\u3164\uffa0\u200b")
def test_a_gold_word_that_draws_nothing_is_a_missed_word(blank):
    gold = [Sentence(["mugs", blank]), Sentence([blank, f"cups{blank}"])]
    scores = score(gold, [Sentence(["mugs"]), Sentence(["cups"])], raw=True)
    assert (round(scores["words"]), scores["sentences"]) == (67, 100)


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        (
            split("a b", "c x"),
            "gold text goes on with 'd' where the predicted text goes on with 'x'",
        ),
        (split("a b"), "gold text goes on with 'cd' where the predicted text ends"),
        (split("a b c d e"), "gold text ends where the predicted text goes on with 'e'"),
    ],
)
def test_different_texts_are_an_error(predicted, cause):
    with pytest.raises(InputError, match=cause):
        score(split("a b", "c d"), predicted, raw=True)


@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_the_common_subsequence_is_a_longest_one(first, second):
    @cache
    def longest(i, j):
        if i == len(first) or j == len(second):
            return 0
        if first[i] == second[j]:
            return 1 + longest(i + 1, j + 1)
        return max(longest(i + 1, j), longest(i, j + 1))

    pairs = list(common_subsequence(first, second))
    assert len(pairs) == longest(0, 0)
    assert all(first[i] == second[j] for i, j in pairs)


def test_a_long_chain_of_overlapping_multiword_tokens_is_aligned():
    words = ["a", "b"] * 3000
    gold = Sentence(words, multiword_tokens=[("ab", i, i + 2) for i in range(0, 6000, 2)])
    predicted = Sentence(words, multiword_tokens=[("ba", i, i + 2) for i in range(1, 5998, 2)])
    assert score([gold], [predicted], raw=True)["words"] == 100
