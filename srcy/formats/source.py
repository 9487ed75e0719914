"""From a file or a stream to documents. Every command, the server and `srcy.read` come here."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from srcy.errors import InputError, SettingError
from srcy.formats import paths
from srcy.formats.brackets import read_brackets
from srcy.formats.conllu import read_conllu
from srcy.formats.document import Document, Need, Reading, Source
from srcy.formats.iob2 import read_iob2
from srcy.formats.limits import MAX_DOCUMENT_LINE, MAX_LINE
from srcy.formats.lines import decoded_lines, decoded_text, read_text, split_lines
from srcy.formats.parquet import read_parquet
from srcy.formats.policy import Handler, UnreadableError, stop
from srcy.formats.prose import prose_of, read_prose
from srcy.formats.recognize import looks_like, recognized
from srcy.formats.records import read_json
from srcy.formats.spreadsheet import DELIMITERS, read_spreadsheet
from srcy.formats.tokenized import read_tokens

_NO_TREEBANK = (
    "this is neither CoNLL-U, bracketed trees, JSON lines nor a table of words: give the file the "
    "extension of its format, or parse it if it is running text"
)


def documents(
    path: str, reading: Reading, need: Need, handle: Handler, *, name: str = "", check: bool = False
) -> Iterator[Document]:
    """The documents of one file, or of standard input for "-".

    `name` is the file's path inside its data set. With `check`, a file is first read to its end, so
    that damage further on does not leave the caller with part of a document.
    """
    format, named = reading.source or paths.format_of(path), paths.format_of(path)
    if format in paths.MARKUP and (named in paths.RECORDS or (reading.text_field and not named)):
        records = replace(reading, source=named or "jsonl")
        return _with_prose(
            documents(path, records, need, handle, name=name, check=check), format, handle
        )
    if need == "sentences" and format in paths.DOCUMENTS:
        format = None  # it is refused below, by its name or as text
    source = Source(paths.source_name(path), format or "text", reading, need, handle)
    is_file = path != paths.STANDARD_STREAM and os.path.isfile(path)  # noqa: PTH113 - Path can raise
    if format is None and (foreign := paths.foreign_format(path)):
        if named:
            raise source.unreadable(f"srcy cannot read trees from {foreign}: parse it first")
        cure = "convert it to text, .docx, CSV, JSON lines or Parquet"
        raise source.unreadable(f"srcy cannot read {foreign}: {cure}")
    if format is None and need != "sentences" and (extension := paths.extension_of(path)):
        cure = "name the format with --from, such as --from text"
        raise source.unreadable(f"srcy does not know the extension {extension}: {cure}")
    if format in paths.DOCUMENTS:
        _check_no_fields(source)
        return iter([source.document(text=read_prose(path, source))])
    if format == "parquet":
        return read_parquet(path, name, source)
    text = partial(read_text, path, reading.encoding)
    if need == "sentences" and format == "tsv" and is_file and recognized(text())[0] == "conllu":
        source.format = "conllu"  # it is often saved as .tsv
    pieces = text(keep_cr=source.format in DELIMITERS)
    if source.format == "text" and not reading.source:
        source.format, pieces = recognized(pieces)
        # A caller that cannot use text needs no check for a treebank in a text file.
        if is_file and need != "sentences" and source.format != "text":
            raise source.unreadable(looks_like(source.format, "text"))
    if check and is_file:
        try:
            deque(decoded_text(text(), path) if source.format == "text" else text(), maxlen=0)
        except UnreadableError:
            raise
        except InputError as error:
            handle(error)
            return iter(())
    return documents_in(pieces, source)


def _with_prose(records: Iterable[Document], markup: str, handle: Handler) -> Iterator[Document]:
    for record in records:
        try:
            if isinstance(record.text, str):
                record.text = prose_of(record.text, markup)
        except InputError as error:
            handle(InputError(f"record {record.number}: {error.cause}", record.source))
        else:
            yield record


def _check_no_fields(source: Source) -> None:
    if source.reading.text_field or source.reading.id_field:
        cause = "which has no fields: for a table, give --from tsv or csv"
        raise SettingError(f"{source.name}: it is read as {source.format}, {cause}")


def documents_in(pieces: Iterable[str], source: Source) -> Iterator[Document]:
    """The documents in a text whose format is known."""
    name, format, reading, handle = source.name, source.format, source.reading, source.handle
    if format not in paths.RECORDS:
        _check_no_fields(source)
    # Only these formats can skip a long line. In others, the rest of its item could look complete.
    on_long_line = handle if format in ("lines", "tokens", "jsonl") else stop
    limit = MAX_LINE if format in ("lines", "tokens", "conllu", "iob2") else MAX_DOCUMENT_LINE
    lines = split_lines(pieces, name, on_long_line, limit)
    match format:
        case "conllu":
            yield from read_conllu(lines, name, handle, reading.keep_heads)
        case "jsonl":
            yield from read_json(lines, source)
        case "csv" | "tsv":
            yield from read_spreadsheet(lines, source)
        case "lines":
            yield source.document(text=decoded_lines(lines, name, handle))
        case "tokens":
            yield source.document(sentences=read_tokens(lines, name, handle))
        case "iob2":
            yield source.document(sentences=read_iob2(lines, name, handle))
        case "brackets":
            yield source.document(sentences=read_brackets(lines, name, handle, reading.traces))
        case _ if source.need != "sentences":
            yield source.document(text=decoded_text(pieces, name))
        case _:
            for number, line in enumerate(decoded_lines(lines, name, stop), 1):
                if not line.isspace() and not line.startswith("#"):
                    raise source.error(_NO_TREEBANK, number)
