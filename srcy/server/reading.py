"""A request's text, through the readers of `srcy parse`."""

import io
from collections.abc import Iterable, Iterator
from functools import partial

from srcy.formats import error_handler
from srcy.formats.records import CLOSING, opening_of_text
from srcy.jobs.inputs import Item, Reader
from srcy.jobs.settings import Settings
from srcy.parser import Parser, segmenter_of

STOP = error_handler("stop")


def as_in_a_file(text: str) -> io.StringIO:
    """Any kind of line ending is a line feed, and a BOM is dropped."""
    return io.StringIO(text.removeprefix("\ufeff"), newline=None)


def items_in(
    lines: Iterable[str], format: str, source: str, parser: Parser, settings: Settings
) -> Iterator[Item]:
    """`source` names the request's field in messages."""
    reader = Reader(settings, partial(segmenter_of, parser))
    return reader.from_lines(lines, format, source, "", STOP)


def documents(texts: Iterable[str], parser: Parser, fields: bool) -> Iterator[Item]:
    """As from JSON lines. With `fields`, each text's sentences come inside its record."""
    segmenter = segmenter_of(parser)
    for number, text in enumerate(texts, 1):
        if fields:
            yield opening_of_text(text)
        for sentence in segmenter.lazily(text):
            sentence.doc_id = str(number)
            yield sentence
        if fields:
            yield CLOSING
