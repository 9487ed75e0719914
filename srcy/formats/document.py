"""A document, and the source that documents are read from."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal

from srcy.errors import InputError
from srcy.formats.policy import Handler, UnreadableError
from srcy.sentence import Sentence

TEXT_FIELD = "text"
# What a caller wants from its input. "sentences": only those, as it cannot parse. "annotation":
# sentences if there are any, or else text. "text": text if there is any, or else words. "fields":
# as "text", with each record's other fields.
Need = Literal["sentences", "annotation", "text", "fields"]


@dataclass(frozen=True, kw_only=True)
class Reading:
    source: str | None = None  # the input's format, if its extension is not to decide
    encoding: str = "utf-8"
    text_field: str | None = None
    id_field: str | None = None
    quotes: str | None = None  # "csv" or "none", if a table's own quotes are not to decide
    traces: bool = False
    keep_heads: bool = False  # whether CoNLL-U may lack some of a sentence's heads


@dataclass(eq=False, slots=True)
class Document:
    """A file, a record, or what `# newdoc` opens. It has `text` or `sentences`, which may stream.

    So read each document to its end before the next. Two are never equal, whatever their ids.
    """

    source: str  # what messages call its file
    format: str
    id: str | None = None
    number: int | None = None  # its place in the file, from 1, unless it is the whole file
    text: str | Iterable[str] = ""  # a file's comes in pieces; for the format "lines", in lines
    sentences: Iterable[Sentence] = ()
    fields: str | None = None  # a record as a JSON object on one line, with no "sentences"
    whole: bool = True  # false once a part of it has been skipped
    model: str | None = None  # the one that parses it, once a command has chosen
    refused: bool = False  # whether it is left out, as no model will do


# Documents flow as their parts in turn, and then None. A part is a sentence, a piece of running
# text, or a line's number and the line, which is one sentence.
Item = tuple[Document, Sentence | str | tuple[int, str] | None]


@dataclass
class Source:
    """One file or stream, as it is being read. `name` is what messages call it."""

    name: str
    format: str
    reading: Reading
    need: Need
    handle: Handler
    _warned: set[str] = field(default_factory=set)

    @property
    def text_field(self) -> str:
        return self.reading.text_field or TEXT_FIELD

    def document(self, **parts: Any) -> Document:
        return Document(self.name, self.format, **parts)

    def grouped(self, sentences: Iterable[Sentence]) -> Iterator[Document]:
        """Groups sentences into documents by `doc_id`, for formats that mark them in no other
        way."""
        for doc_id, run in groupby(sentences, attrgetter("doc_id")):
            yield self.document(id=doc_id, sentences=run)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def unreadable(self, cause: str, line: int | None = None) -> InputError:
        return UnreadableError(cause, self.name, line)

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logging.getLogger("srcy").warning("%s: %s", self.name, message)
