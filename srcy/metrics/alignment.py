"""Alignment of two tokenisations of one text, by the method of the CoNLL 2018 shared task.

White space is left out of the text, so that each token is a span of the characters that remain.
Two plain words are aligned when their spans are equal. The words of a multiword token have no
spans of their own, so around such tokens words are aligned by their spelling.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from srcy.errors import InputError
from srcy.metrics.passages import UNALIGNED, Passage, mismatch
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in

# A tokenizer may drop control and format characters, as it drops spaces.
_INVISIBLE = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf"})
# So too the Hangul fillers and the empty Braille cell, which draw nothing.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0")


class _Word(NamedTuple):
    spelling: str  # lower-cased
    start: int  # the span is that of the word's whole token
    end: int
    in_multiword: bool


class _Side:
    """The sentences of one side (gold or predicted) in the current passage."""

    def __init__(self) -> None:
        self.sentences: list[Sentence] = []
        self.sentence_ends: list[int] = []
        self.words: list[_Word] = []
        self.word_starts: list[int] = []  # unlike spans, these divide multiword tokens up
        self.forms: list[str] = []
        self.length = 0

    def take(self, sentences: Iterator[Sentence]) -> bool:
        """Add the next sentence that has words, and say whether there was one."""
        sentence = next((sentence for sentence in sentences if sentence.words), None)
        if sentence is None:
            return False
        for token in sentence.tokens:
            form = _visible(token.text)
            start, end = self.length, self.length + len(form)
            if len(token.words) == 1:
                self.words.append(_Word(form.lower(), start, end, False))
                self.word_starts.append(start)
            else:
                self.words += [_Word(word.lower(), start, end, True) for word in token.words]
                self.word_starts += _divide(start, end, token.words)
            self.forms.append(form)
            self.length = end
        self.sentences.append(sentence)
        self.sentence_ends.append(self.length)
        return True

    def sentence_at(self, offset: int) -> Sentence:
        index = bisect_right(self.sentence_ends, offset)
        return self.sentences[min(index, len(self.sentences) - 1)]


def aligned(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Passage]:
    """Cut the text wherever both sides end a sentence, and align the words of each piece.

    Raises InputError unless both sides spell the same text.
    """
    gold, predicted = iter(gold), iter(predicted)
    while True:
        expected, found = _Side(), _Side()
        if not expected.take(gold) | found.take(predicted):
            return
        more = True
        while more and expected.length != found.length:
            more = expected.take(gold) if expected.length < found.length else found.take(predicted)
        if "".join(expected.forms) != "".join(found.forms):
            raise _different_text(expected, found)
        yield Passage(
            expected.sentences,
            found.sentences,
            _partners(expected.words, found.words),
            _places(expected, found),
        )


def _visible(form: str) -> str:
    form = unicodedata.normalize("NFC", form)
    if form.isprintable() and _BLANKS.isdisjoint(form):
        return form.replace(" ", "")
    drawn = (c for c in form if c not in _BLANKS)
    return "".join([c for c in drawn if unicodedata.category(c) not in _INVISIBLE])


def _divide(start: int, end: int, words: list[str]) -> list[int]:
    """Where the words of a multiword token start: exactly for `ca n't`, evenly for `de le`."""
    *starts, last = accumulate(map(len, words), initial=start)
    if last == end:
        return starts
    return [start + (end - start) * index // len(words) for index in range(len(words))]


def _different_text(expected: _Side, found: _Side) -> InputError:
    gold_text, text = "".join(expected.forms), "".join(found.forms)
    agreed = min(len(gold_text), len(text))
    offset = next((i for i in range(agreed) if gold_text[i] != text[i]), agreed)
    gold_rest, rest = (
        f"goes on with {side[offset : offset + 20]!r}" if offset < len(side) else "ends"
        for side in (gold_text, text)
    )
    cause = (
        f"the gold text {gold_rest} where the predicted text {rest}: "
        "apart from white space, the tokens of both must spell the same text"
    )
    if expected.sentences and found.sentences:
        return mismatch(expected.sentence_at(offset), found.sentence_at(offset), cause)
    return error_in((expected.sentences or found.sentences)[0], cause)


def _places(expected: _Side, found: _Side) -> list[float]:
    edges = [*expected.word_starts, expected.length]
    places: list[float] = []
    for offset in (*found.word_starts, found.length):
        word = bisect_right(edges, offset) - 1
        inside = offset - edges[word]
        places.append(word + inside / (edges[word + 1] - edges[word]) if inside else word)
    return places


def _partners(gold: list[_Word], predicted: list[_Word]) -> list[int]:
    partners = [UNALIGNED] * len(predicted)
    g = p = 0
    while g < len(gold) and p < len(predicted):
        expected, found = gold[g], predicted[p]
        if expected.in_multiword or found.in_multiword:
            # A plain word that starts ahead of the multiword token is no part of its region.
            first_g = g + (not expected.in_multiword and expected.start < found.start)
            first_p = p + (not found.in_multiword and found.start < expected.start)
            end = expected.end if expected.in_multiword else found.end
            g, p = _region_ends(gold, first_g, predicted, first_p, end)
            for i, j in common_subsequence(
                [word.spelling for word in gold[first_g:g]],
                [word.spelling for word in predicted[first_p:p]],
            ):
                partners[first_p + j] = first_g + i
        elif (expected.start, expected.end) == (found.start, found.end):
            partners[p] = g
            g, p = g + 1, p + 1
        elif found.start < expected.start:
            p += 1
        else:
            g += 1
    return partners


def _region_ends(
    gold: list[_Word], g: int, predicted: list[_Word], p: int, end: int
) -> tuple[int, int]:
    """Pass the words up to the character `end`, which moves on past any multiword token on it."""

    def within(words: list[_Word], index: int) -> bool:
        if index == len(words):
            return False
        word = words[index]
        return word.end <= end or (word.in_multiword and word.start < end)

    while within(gold, g) or within(predicted, p):
        if g == len(gold) or (p < len(predicted) and predicted[p].start < gold[g].start):
            passed, p = predicted[p], p + 1
        else:
            passed, g = gold[g], g + 1
        if passed.in_multiword:
            end = max(end, passed.end)
    return g, p


def common_subsequence(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The index pairs of a longest common subsequence.

    At a tie, an item of `first` is skipped. Overlapping multiword tokens can chain into one long
    region, so each row of the usual table is packed into an integer, and is made from the one
    before in a few operations.
    """
    occurrences: dict[str, int] = {}
    for bit, item in enumerate(reversed(second)):
        occurrences[item] = occurrences.get(item, 0) | 1 << bit
    # Among the lowest k bits of rows[i], as many are clear as the longest common subsequence of
    # first[i:] and the last k items of `second` is long.
    rows = [(1 << len(second)) - 1]
    for item in reversed(first):
        matches = rows[-1] & occurrences.get(item, 0)
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & rows[0])
    rows.reverse()

    i = j = 0
    while i < len(first) and j < len(second):
        rest = (1 << (len(second) - j)) - 1
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif (rows[i] & rest).bit_count() == (rows[i + 1] & rest).bit_count():
            i += 1
        else:
            j += 1
