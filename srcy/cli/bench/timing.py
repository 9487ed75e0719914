"""Times what a user gets: from Python strings to results that have been read."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

from srcy.sentence import Sentence

_Item = TypeVar("_Item")

# The length of the sentences that are timed one at a time.
CALL_WORDS = 20
_COLUMNS = {
    "tags": ("upos", "xpos"),
    "morphology": ("feats",),
    "lemmas": ("lemmas",),
    "dependencies": ("heads", "deprels"),
}


def result_reader(layers: Collection[str]) -> Callable[[Sentence], int]:
    """A function that reads all of these layers in a sentence, and counts its words.

    So whatever a result leaves to be made on demand is made while the clock runs.
    """
    columns = [column for layer in layers for column in _COLUMNS.get(layer, ())]
    has_tree = "constituents" in layers

    def read(sentence: Sentence) -> int:
        for column in columns:
            list(getattr(sentence, column) or ())
        if has_tree and sentence.tree is not None:
            for node in sentence.tree.walk():
                _ = node.label, node.start, node.end
        return len(sentence.words)

    return read


def for_at_most(seconds: float, items: Iterable[_Item]) -> Iterator[_Item]:
    """Yields the items until the time is up, but always at least one."""
    end = time.perf_counter() + seconds
    for item in items:
        yield item
        if time.perf_counter() > end:
            return


def call_seconds(call: Callable[[_Item], object], items: Iterable[_Item]) -> list[float]:
    """How long each call took."""
    seconds = []
    for item in items:
        start = time.perf_counter()
        call(item)
        seconds.append(time.perf_counter() - start)
    return seconds


def single_sentences(sentences: Iterable[Sequence[str]]) -> list[list[str]]:
    """The different sentences of CALL_WORDS words."""
    found = dict.fromkeys(tuple(words) for words in sentences if len(words) == CALL_WORDS)
    return [list(words) for words in found]
