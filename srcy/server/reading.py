"""A request's text, through the readers of `srcy parse`."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace

from srcy.formats.conllu import NO_HEAD
from srcy.formats.document import Document, Item, Source
from srcy.formats.policy import stop
from srcy.formats.source import documents_in
from srcy.jobs.inputs import parts_of
from srcy.jobs.settings import Settings
from srcy.parser import Parser, segmenter_of
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.server.work import slices


def as_in_a_file(text: str) -> io.StringIO:
    """Normalises text as reading a file does: line endings become LF, and a BOM is dropped."""
    return io.StringIO(text.removeprefix("\ufeff"), newline=None)


def read(
    text: str, format: str, source: str, parser: Parser, settings: Settings
) -> Iterator[Sentence]:
    """`source` names the request's field in messages."""
    reading = replace(settings, keep_heads=True)  # so that some heads may be blank
    documents = documents_in([text], Source(source, format, reading, "text", stop))
    for batch in slices(items_of(documents, parser, settings), parser):
        for sentence in sentences_of(batch):
            if sentence.heads:
                sentence.heads = [None if head == NO_HEAD else head for head in sentence.heads]  # type: ignore[misc]
            yield sentence


def items_of(documents: Iterable[Document], parser: Parser, settings: Settings) -> Iterator[Item]:
    for document in documents:
        for part in parts_of(document, settings, lambda *_: segmenter_of(parser), stop):
            yield document, part
        yield document, None
