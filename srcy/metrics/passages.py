"""Gold and predicted sentences side by side, which is what every scorer takes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from srcy.errors import InputError
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in
from srcy.tree.notation import unescaped

UNALIGNED = -1


class Passage(NamedTuple):
    """The sentences of each side that cover one stretch of text: one each, if tokens were given.

    Each side's words are numbered from 0, straight through its sentences.
    """

    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]
    # For each predicted word, the gold word that it is, or UNALIGNED.
    partners: Sequence[int]
    # For each predicted word's start, and for the end, how many gold words lie before it. This has
    # a fraction where the prediction splits a gold word.
    places: Sequence[float]


def paired(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Passage]:
    """Pair sentences in order. Raises InputError unless both sides have the same words."""
    for done, (expected, found) in enumerate(zip_longest(gold, predicted)):
        if found is None:
            raise error_in(
                expected,
                f"gold sentence {done + 1} has no prediction: the predictions end after {done}",
            )
        if expected is None:
            raise error_in(
                found,
                f"predicted sentence {done + 1} has no gold sentence: the gold ends after {done}",
            )
        if expected.words != found.words:
            _check_words(expected, found, done + 1)
        size = len(expected.words)
        yield Passage((expected,), (found,), range(size), range(size + 1))


def mismatch(gold: Sentence, predicted: Sentence, cause: str) -> InputError:
    """An error that names the places of both sentences, as far as they are known."""
    if (place := gold._origin) is None:
        return error_in(predicted, cause)
    if predicted._origin is None:
        return error_in(gold, cause)
    source, line = place
    return error_in(predicted, f"compared with {source}:{line}, {cause}")


def _check_words(gold: Sentence, predicted: Sentence, number: int) -> None:
    for index, pair in enumerate(zip_longest(gold.words, predicted.words), 1):
        if None in pair or _plain(pair[0]) != _plain(pair[1]):
            expected, found = ("missing" if word is None else repr(word) for word in pair)
            raise mismatch(
                gold,
                predicted,
                f"word {index} of sentence {number} is {expected} in the gold and {found} in the "
                "prediction: give both the same sentences and words, or score them as raw text",
            )


def _plain(word: str) -> str:
    """A form that is equal for a word and for its escaped forms in brackets and CoNLL-U."""
    return re.sub(r"\s", "_", unescaped(unicodedata.normalize("NFC", word))) or "_"
