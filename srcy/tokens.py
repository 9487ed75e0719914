"""Surface tokens: the pieces of text that a sentence's words stand for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

ExtraRow = tuple[int, str]
"""A CoNLL-U line for a multiword token or an empty node, after the number of words before it."""


class Token(NamedTuple):
    """A piece of text and its words: one as a rule, but `de` and `le` for French `du`.

    `start` and `end` count characters. They are None when the token has no known place in a text.

    Examples:
        >>> parser("We didn't.")[0].tokens[1]
        Token(text="didn't", start=3, end=9, words=['did', "n't"])
    """

    text: str
    start: int | None
    end: int | None
    words: list[str]


def tokens_at_spans(text: str, offset: int, words: list[str], spans: Sequence[int]) -> list[Token]:
    """Cut tokens from `text`, given a start, an end and a number of words for each."""
    tokens = []
    first = 0
    for start, end, count in zip(spans[0::3], spans[1::3], spans[2::3], strict=True):
        separate_words = words[first : first + count]
        tokens.append(Token(text[start:end], offset + start, offset + end, separate_words))
        first += count
    return tokens


def tokens_in_text(
    text: str | None, words: list[str], extra_rows: Iterable[ExtraRow]
) -> list[Token]:
    """Group words as the multiword-token rows say, and find each token's place in `text`."""
    groups = [(form, words[i : i + n]) for form, i, n, _ in surface_rows(words, None, extra_rows)]
    starts = None if text is None else _align(text, [form for form, _ in groups])
    if starts is None:
        return [Token(form, None, None, separate_words) for form, separate_words in groups]
    return [
        Token(form, start, start + len(form), separate_words)
        for (form, separate_words), start in zip(groups, starts, strict=True)
    ]


def surface_rows(
    words: list[str], misc: list[str] | None, extra_rows: Iterable[ExtraRow]
) -> Iterator[tuple[str, int, int, bool]]:
    """Yield each token's form, first word, number of words and whether a space follows it."""
    multiwords = {}
    for position, row in extra_rows:
        columns = row.split("\t")
        _, dash, last = columns[0].partition("-")
        if dash:
            multiwords[position] = (columns[1], int(last) - position, columns[9])
    first = 0
    while first < len(words):
        form, count, notes = multiwords.get(first) or (words[first], 1, misc[first] if misc else "")
        yield form, first, count, "SpaceAfter=No" not in notes.split("|")
        first += count


def _align(text: str, forms: list[str]) -> list[int] | None:
    """Return where each form starts, or None if more than white space lies between two."""
    starts = []
    position = 0
    for form in forms:
        while not text.startswith(form, position):
            if not text[position : position + 1].isspace():
                return None
            position += 1
        starts.append(position)
        position += len(form)
    return starts
