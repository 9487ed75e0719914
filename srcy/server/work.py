"""A request's work, as a generator that hands over its sentences a batch at a time."""

import io
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from srcy._core.batch.batch import Batch
from srcy.parser import Parser, segmenter_of
from srcy.parser._batcher import Batcher

# Enough to parse at full speed, and little enough that others do not wait long for their turn.
SLICE_WORDS = 2048


class Request(NamedTuple):
    content_type: str
    query: bytes
    body: bytes


class Step(NamedTuple):
    """A batch for the scheduler to annotate in place before the work goes on."""

    parser: Parser
    keep_tags: bool
    batch: Batch


class Reply(NamedTuple):
    media_type: str
    pieces: list[bytes]


Work = Generator[Step, None, Reply]


def drained(stream: io.BytesIO) -> bytes:
    """Returns and clears what has been written since the last call."""
    data = stream.getvalue()
    stream.seek(0)
    stream.truncate()
    return data


def slices(items: Iterable[tuple[object, object]], parser: Parser) -> Iterator[Batch]:
    return Batcher(partial(segmenter_of, parser), most_words=SLICE_WORDS).batches(items)
