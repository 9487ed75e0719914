"""The forms in which a caller can give training and development data."""

import numbers
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from srcy.errors import SettingError
from srcy.formats.paths import StrPath
from srcy.formats.policy import OnError, error_handler
from srcy.formats.reader import read
from srcy.parser.inputs import within_limit
from srcy.sentence import Sentence

_Given = StrPath | Iterable[Sentence]
Data = _Given | Iterable[_Given | tuple[_Given, float]]

_MAX_WEIGHT = 10_000


@dataclass(frozen=True)
class Treebank:
    name: str
    sentences: Iterable[Sentence]
    weight: float


def treebanks(data: Data, encoding: str, on_error: OnError) -> list[Treebank]:
    """A path, sentences, or a list of either, in which an item may be paired with its weight.

    A missing file is an error at once, but files are read only when their turn comes.
    """
    single = isinstance(data, str | os.PathLike) or _is_weighted(data)
    items: list[Any] = [data] if single else list(cast(Iterable[Any], data))
    if items and isinstance(items[0], Sentence):
        items = [items]
    result = []
    for item in items:
        given, weight = item if _is_weighted(item) else (item, 1)
        if not 0 < weight <= _MAX_WEIGHT:
            raise SettingError(
                f"a treebank's weight must be above 0 and at most {_MAX_WEIGHT:,}, not {weight}"
            )
        if isinstance(given, str | os.PathLike):
            name, sentences = os.fspath(given), read(given, None, encoding, on_error)
        else:
            name, sentences = "the given sentences", _checked(given)
        result.append(Treebank(name, sentences, weight))
    return result


def _is_weighted(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], numbers.Real)


def kept(data: list[Treebank], on_error: OnError = "stop") -> list[Treebank]:
    """The same treebanks, read now, so that they can be parsed many times."""
    handle = error_handler(on_error)
    return [
        replace(treebank, sentences=list(within_limit(treebank.sentences, handle)))
        for treebank in data
    ]


def _checked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        if not isinstance(sentence, Sentence):
            raise TypeError(f"training data is paths or Sentences, not {type(sentence).__name__}")
        yield sentence
