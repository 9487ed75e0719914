import pytest
from hypothesis import given
from hypothesis import strategies as st

from srcy._core.text.lexicon import Lexicon
from srcy.training.word_vectors import as_subword

PIECES = ["▁un", "▁u", "do", "able", "a", "ble", "s", "中国", "人"]
WORDS = ["undo", *map(as_subword, PIECES)]


def split(word, slots):
    rows = Lexicon([], WORDS, 64, subwords=slots).ids([word])[0, 8:]
    return " ".join(PIECES[row - 2] if row else "?" for row in rows)


@pytest.mark.parametrize(
    ("word", "slots", "expected"),
    [
        ("Undoable", 3, "▁un do able"),
        ("undo", 4, "▁un ▁un do do"),  # the sum is a mean, and a whole word is no subword
        ("undoables", 2, "▁un s"),  # the last one always counts
        ("doun", 1, "do"),  # ▁un opens a word or is nothing
        ("中国人", 2, "中国 人"),
        ("u-x-s", 2, "▁u s"),
        ("xyz", 2, "? ?"),
        ("", 1, "?"),
        ("un" + "x" * 1000 + "s", 2, "▁un s"),
    ],
)
def test_a_word_is_split_by_the_longest_matches(word, slots, expected):
    assert split(word, slots) == expected


def shared(a, b):
    first, second = Lexicon([], [], 1 << 20, characters=True).ids([a, b])[:, 1:]
    names = ("last", "last two", "second last", "length or rhyme", "first two", "first", "shape")
    return {name for name, same in zip(names, first == second, strict=True) if same}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("大学", "大家", {"first", "second last", "length or rhyme", "shape"}),
        ("図書館", "体育館", {"last", "length or rhyme", "shape"}),
        ("食べる", "テレビ", {"length or rhyme"}),
        ("공부한", "나간", {"length or rhyme", "shape"}),
        ("한", "할", {"second last", "shape"}),
    ],
)
def test_words_share_exactly_their_common_characters(a, b, expected):
    assert shared(a, b) == expected


@given(st.text("unsa人한\0\ud800\U0010ffff", max_size=80), st.integers(1, 8))
def test_any_string_has_ids_in_range(word, slots):
    (ids,) = Lexicon([], WORDS, 64, characters=True, subwords=slots).ids([word])
    assert len(ids) == 8 + slots
    assert ids.min() >= 0 and ids[1:8].max() < 64 and ids[8:].max() <= len(WORDS)
