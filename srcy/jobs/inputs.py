"""The one place where a command's input meets the reader of its format."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from srcy.errors import InputError, SettingError, SrcyError
from srcy.formats import format_of, source_name
from srcy.formats.brackets import read_brackets
from srcy.formats.conllu import NO_HEAD, read_conllu
from srcy.formats.jsonl import read_records
from srcy.formats.lines import decoded_lines, decoded_text
from srcy.formats.policy import Handler, UnreadableError
from srcy.formats.reader import READERS, check_known, lines_of
from srcy.formats.recognize import recognized
from srcy.formats.records import CLOSING, Opening, Openings, Record
from srcy.formats.spacing import lines_with_spacing, with_spacing
from srcy.formats.spreadsheet import DELIMITERS
from srcy.formats.tables import read_parquet, read_spreadsheet
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input, PassedOverError
from srcy.parser.given import Given
from srcy.parser.inputs import within_limit
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in
from srcy.sentence.conllu_cells import document_in
from srcy.sentence.fields import set_origin

Item = Sentence | Opening


@dataclass(frozen=True)
class Reader:
    """Gives sentences that know their documents. `segmenter` is called only if there is text.

    With `reuse`, annotation is looked for: a file whose name says no more than "text" is known by
    its opening lines, and a record that has been parsed gives its sentences instead of its text.
    With `fields`, a record's sentences come between its `Opening` and `CLOSING`.
    """

    settings: Settings
    segmenter: Callable[[], Segmenter]
    reuse: bool = False
    fields: bool = False

    def read(self, inputs: Sequence[Input], handle: Handler) -> Iterator[Item]:
        """It is an error if something is skipped and nothing is left."""
        skipped = 0

        def counting(error: InputError) -> None:
            nonlocal skipped
            handle(error)
            skipped += 1

        def each(input: Input) -> Iterator[Item]:
            try:
                yield from self._file(input, counting)
            except UnreadableError as error:
                if len(inputs) == 1:
                    raise
                counting(PassedOverError(*error.args) if input.in_folder else error)

        items: Iterator[Item] = chain.from_iterable(map(each, inputs))
        if self.settings.keep_heads:
            items = _with_possible_heads(items, counting)
        if (first := next(items, None)) is not None:
            yield first
            yield from items
        elif skipped:
            raise SrcyError("all of the input was skipped, so nothing is written")

    def _file(self, input: Input, handle: Handler) -> Iterator[Item]:
        settings, source = self.settings, source_name(input.path)
        # The same in every locale, whatever bytes the file's name has.
        name = os.fsencode(input.name).decode(errors="replace")
        check_known(input.path, settings.source)
        format = settings.source or format_of(input.path) or "text"
        if format == "parquet":
            names = settings.text_field, settings.id_field
            items = read_parquet(input.path, handle, *names, all_fields=self.fields)
            return self.from_records(items, source, name, handle)
        unsure = self.reuse and format == "text" and not settings.source
        lines = lines_of(input.path, None if unsure else format, settings.encoding, handle)
        if unsure:
            format, lines = recognized(lines)
        named = settings.source or format_of(input.path)
        if format == "text" and not named and (settings.text_field or settings.id_field):
            raise SettingError(f"{source}: running text has no fields: name its format with --from")
        return self.from_lines(lines, format, source, name, handle)

    def from_lines(
        self, lines: Iterable[str], format: str, source: str, name: str, handle: Handler
    ) -> Iterator[Item]:
        """`source` is for messages, and `name`, which may be "", for the documents."""
        settings = self.settings
        if format == "text":
            return _in_document(self._stream(decoded_text(lines, source, handle)), name or None)
        names = settings.text_field, settings.id_field
        if format == "jsonl":
            items = read_records(lines, source, handle, *names, self.reuse)
            return self.from_records(items, source, name, handle)
        if format in DELIMITERS:
            items = read_spreadsheet(lines, format, source, handle, *names)
            return self.from_records(items, source, name, handle)
        if format == "lines":
            sentences = self._one_a_line(decoded_lines(lines, source, handle), source)
        elif format == "brackets":
            sentences = read_brackets(lines, source, handle, settings.traces)
        elif format == "conllu":
            sentences = read_conllu(lines, source, handle, settings.keep_heads)
        else:
            sentences = READERS[format](lines, source, handle)
        return _named(within_limit(sentences, handle), name)

    def _stream(self, pieces: Iterable[str]) -> Iterator[Sentence]:
        stream = self.segmenter().stream
        return with_spacing(stream, pieces) if self.settings.keep_spaces else stream(pieces)

    def _one_a_line(self, lines: Iterable[str], source: str) -> Iterator[Sentence]:
        whole = self.segmenter().sentence

        def paired() -> Iterator[tuple[str, Sentence | None]]:
            for number, line in enumerate(lines, 1):
                if (sentence := whole(line)) is not None:
                    set_origin(sentence, source, number)
                yield line, sentence

        if self.settings.keep_spaces:
            return lines_with_spacing(paired())
        return (sentence for _, sentence in paired() if sentence is not None)

    def from_records(
        self, items: Iterable[Sentence | Record], source: str, name: str, handle: Handler
    ) -> Iterator[Item]:
        openings = Openings(source)
        for item in items:
            if isinstance(item, Sentence):
                item.doc_id = item.doc_id or name or None
                yield from within_limit([item], handle)
                continue
            if self.fields:
                yield from openings.of(item)
            if item.text:
                spaced = self.settings.keep_spaces
                sentences = (
                    self._stream([item.text]) if spaced else self.segmenter().lazily(item.text)
                )
                yield from _in_document(sentences, item.id or _numbered(name, item.number))
            if self.fields:
                yield CLOSING


def given_heads(sentence: Sentence) -> Given:
    """The arcs that `--keep-heads` keeps."""
    labels = sentence.deprels or ["_"] * len(sentence.words)
    arcs = enumerate(zip(sentence.heads or (), labels, strict=False))
    return Given(sentence.words, None, {word: arc for word, arc in arcs if arc[0] != NO_HEAD})


def _with_possible_heads(items: Iterable[Item], handle: Handler) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Sentence):
            try:
                given_heads(item)
            except InputError as error:
                cause = f"--keep-heads, which counts words from 0: {error.cause}"
                handle(error_in(item, cause))
                continue
        yield item


def _in_document(sentences: Iterable[Sentence], doc_id: str | None) -> Iterator[Sentence]:
    for sentence in sentences:
        sentence.doc_id = doc_id
        yield sentence


def _named(sentences: Iterable[Sentence], name: str) -> Iterator[Sentence]:
    """A document with no id of its own is the file, or after `# newdoc` a numbered part of it."""
    number, fallback = 0, name or None
    for sentence in sentences:
        if name and sentence.comments and document_in(sentence.comments) is not None:
            number += 1
            fallback = _numbered(name, number)
        sentence.doc_id = sentence.doc_id or fallback
        yield sentence


def _numbered(name: str, number: int) -> str:
    return f"{name}#{number}" if name else str(number)
