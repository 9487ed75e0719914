"""A request's work, as a generator that hands over its sentences a slice at a time."""

import io
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple, TypeVar

from srcy.parser import Parser
from srcy.sentence import Sentence

_Item = TypeVar("_Item")

# Enough to parse at full speed, and little enough that others do not wait long for their turn.
SLICE_WORDS = 2048


class Request(NamedTuple):
    content_type: str
    query: bytes
    body: bytes


class Step(NamedTuple):
    """Sentences for the scheduler to annotate in place before the work goes on."""

    parser: Parser
    keep_tags: bool
    sentences: list[Sentence]


class Reply(NamedTuple):
    media_type: str
    pieces: list[bytes]


Work = Generator[Step, None, Reply]


def drained(stream: io.BytesIO) -> bytes:
    """What has been written to it since the last call."""
    data = stream.getvalue()
    stream.seek(0)
    stream.truncate()
    return data


def length_of(sentence: Sentence) -> int:
    return len(sentence.words)


def slices(items: Iterable[_Item], n_words: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    run, size = [], 0
    for item in items:
        run.append(item)
        size += n_words(item) + 1
        if size >= SLICE_WORDS:
            yield run
            run, size = [], 0
    if run:
        yield run
