"""A run of a sentence's words, with the text that it stands for."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise, zip_longest

from srcy.sentence.fields import Fields, detokenized, fitting_surface
from srcy.tokens import Token, tokens_in_text


@dataclass(frozen=True, slots=True)
class Span:
    """The words `start:end` of a sentence, and their `text` as it was written.

    `start_char` and `end_char` count as a token's offsets do, and are None where those are. A span
    that ends inside a multiword token has its own part of `don't`, which the words spell, but all
    of French `du`, which they do not. Only an entity has a `label`, such as "PER".

    Examples:
        >>> parser("I lost John's well-known book.")[0].span(2, 8)
        Span(start=2, end=8, text="John's well-known book", start_char=7, end_char=29)
    """

    start: int
    end: int
    text: str
    start_char: int | None
    end_char: int | None
    label: str | None = None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        names = [field.name for field in fields(self)][: -1 if self.label is None else None]
        return f"Span({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


def _restore(span: Span, values: list[object]) -> None:
    """A pickle from version 0.1.0 has no label."""
    for field, value in zip_longest(fields(span), values):
        object.__setattr__(span, field.name, value)


Span.__setstate__ = _restore  # type: ignore[attr-defined]


def spans_of(
    sentence: Fields, ranges: Iterable[tuple[int, int]], labels: Iterable[str] = ()
) -> list[Span]:
    """A span for each start and end. Negative ones count from the sentence's end."""
    size = len(sentence.words)
    ranges = [_checked(start, end, size) for start, end in ranges]
    if not ranges:
        return []
    text, offset, starts, ends = word_places(sentence)
    spans = []
    for (start, end), label in zip_longest(ranges, labels):
        first, last = starts[start], ends[end - 1]
        left, right = (None, None) if offset is None else (offset + first, offset + last)
        spans.append(Span(start, end, text[first:last], left, right, label))
    return spans


def word_places(sentence: Fields) -> tuple[str, int | None, list[int], list[int]]:
    """A text, its start in the input if that is known, and each word's start and end in it."""
    if surface := fitting_surface(sentence):
        # Most tokens are one word, whose place the tokenizer has given.
        text, offset, spans = surface
        starts, ends, first = spans[0::3], spans[1::3], 0
        for count in spans[2::3] if len(starts) < len(sentence.words) else ():
            if count > 1:
                start, end, words = (
                    starts[first],
                    ends[first],
                    sentence.words[first : first + count],
                )
                places = places_of_words(Token(text[start:end], start, end, words))
                starts[first : first + 1], ends[first : first + 1] = zip(*places, strict=True)
            first += count
        return text, offset, starts, ends
    text, known, tokens = _aligned(sentence)
    pairs = [place for token in tokens for place in places_of_words(token)]
    return text, known, [start for start, _ in pairs], [end for _, end in pairs]


def _checked(start: int, end: int, size: int) -> tuple[int, int]:
    first, last = (at + size if at < 0 else at for at in map(operator.index, (start, end)))
    if not 0 <= first < last <= size:
        raise IndexError(
            f"there are no words {start}:{end} of {size}: positions count from 0, "
            "and a span stops before `end`"
        )
    return first, last


def _aligned(sentence: Fields) -> tuple[str, int | None, list[Token]]:
    """The sentence's own text if its tokens are found in it, or else the one that they spell."""
    tokens = tokens_in_text(sentence.text, sentence.words, sentence._extra_rows)
    if sentence.text is not None and tokens[0].start is not None:
        return sentence.text, 0, tokens
    # The padding gives back any spaces that were part of the last word.
    text = detokenized(sentence) + " " * sum(len(token.text) for token in tokens)
    return text, None, tokens_in_text(text, sentence.words, sentence._extra_rows)


def places_of_words(token: Token) -> Iterable[tuple[int, int]]:
    """Each word's start and end. Unless the words add up to the token, each covers all of it."""
    assert token.start is not None and token.end is not None
    if len(token.words) > 1 and "".join(token.words) == token.text:
        return pairwise(accumulate(map(len, token.words), initial=token.start))
    return [(token.start, token.end)] * len(token.words)
