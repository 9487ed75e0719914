"""From sentences to a path or a stream."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from srcy._core.batch.batch import Batch
from srcy._core.batch.layers import TABLE
from srcy.errors import InputError, SettingError
from srcy.formats import paths
from srcy.formats.conllu_plus import columns_comment
from srcy.formats.document import Document
from srcy.formats.ids import Ids
from srcy.formats.paths import FORMATS, StrPath
from srcy.formats.spreadsheet import DELIMITERS
from srcy.formats.streams import atomic_file
from srcy.formats.tokenized import tokens_line
from srcy.formats.word_table import RowGroups, parquet_file
from srcy.sentence import Sentence
from srcy.sentence._conllu_writer import Conllu, Lines
from srcy.sentence._csv_cells import csv_row
from srcy.sentence._json_writer import Json
from srcy.sentence._serializer import Serializer
from srcy.sentence._table_writer import Rows
from srcy.sentence._to_batch import batch_of
from srcy.sentence.checks import error_in
from srcy.sentence.conllu_cells import COLUMNS_COMMENT, with_document
from srcy.tree.notation import TOP, checked_root_label

_SERIALIZERS = {"conllu": Conllu, "jsonl": Json, "brackets": Serializer, "lines": Lines}
_WRITTEN = (*FORMATS, "lines")


def write(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    root_label: str = TOP,
) -> None:
    """Write sentences as UTF-8. A file is replaced whole or not at all.

    Args:
        sentences: Any number, which are written as they come. In CoNLL-U each gets the `sent_id`
            and `text` that UD requires, if it lacks them.
        path: A file, or "-" for standard output.
        format: "conllu", "brackets", "tokens" or "jsonl"; "csv", "tsv" or "parquet", for the
            rows of `srcy.table`; or "lines", for each sentence's text. By default it follows the
            extension, or else is CoNLL-U.
        root_label: Of each tree's outer bracket. It may be "".

    Raises:
        SrcyError: The file cannot be written, its extension is of a format that srcy does not
            write, or brackets are asked of a sentence with no tree.

    Examples:
        >>> srcy.write(parser("Dogs bark."), "dogs.mrg.gz")
    """
    if isinstance(sentences, Sentence | str | os.PathLike):
        raise TypeError("write takes many sentences and then a path: write([sentence], path)")
    with writing(path, output_format(path, format) or "conllu", root_label) as writer:
        for sentence in sentences:
            writer.write(sentence)


def output_format(path: StrPath, format: str | None) -> str | None:
    """`format`, or else the one that the extension names. An extension of another format is an
    error."""
    paths.check_local(os.fspath(path))
    if foreign := paths.foreign_format(path, overruled=format is not None):
        endings = ".conllu, .mrg, .jsonl, .csv, .tsv or .parquet"
        raise SettingError(f"{path}: srcy cannot write {foreign}: end the name in {endings}")
    if format is None and paths.extension_of(path) == ".json":
        cure = "end the name in .jsonl, or name the format with --to (format= in Python)"
        raise SettingError(f"{path}: srcy writes JSON lines, not one JSON value: {cure}")
    if format not in (None, *_WRITTEN):
        raise SettingError(f"cannot write {format!r}: use one of {', '.join(_WRITTEN)}")
    return format or (named if (named := paths.format_of(path)) in FORMATS else None)


@contextmanager
def writing(
    path: StrPath, format: str, root_label: str = TOP, approve: Callable[[Path], None] | None = None
) -> Iterator["Writer"]:
    """An error in the block leaves the old file as it was. `approve` is as for `atomic_file`."""
    checked_root_label(root_label)
    in_notebook = path == paths.STANDARD_STREAM and not hasattr(sys.stdout, "buffer")
    if in_notebook and format == "parquet":
        raise SettingError("this standard output takes only text: write Parquet to a file")
    with ExitStack() as stack:
        stream: Any = io.BytesIO()
        if not in_notebook:
            stream = stack.enter_context(atomic_file(path, approve=approve))
        writer = Writer(stream, format, root_label)
        if format == "parquet":
            writer.table = stack.enter_context(parquet_file(stream, root_label))
        elif format in DELIMITERS:
            stream.write(csv_row(TABLE, DELIMITERS[format]).encode())
        yield writer
    if in_notebook:  # its standard output takes only text
        sys.stdout.write(stream.getvalue().decode())


class Writer:
    """Writes one output. Each sentence gets a `text`, and a `sent_id` that is unique there.

    In JSON, only a document's sentences get them, and a record's line has its fields and then the
    list of its sentences. The sentences themselves are not changed.

    Batches go through `plan` in order, then `serialize` on any thread, and then `emit` in order.
    """

    def __init__(self, stream: BinaryIO, format: str, root_label: str = TOP) -> None:
        self.table: RowGroups | None = None
        self._stream, self._format, self._root_label, self._ids = stream, format, root_label, Ids()
        self._doc_id: str | None = None  # of the last sentence
        self._columns: list[str] | None = None  # those that CoNLL-U Plus adds, once it is known
        self._document: Document | None = None  # the one that is open
        self._opens = self._in_record = False

    def write(self, sentence: Sentence, document: Document | None = None) -> None:
        if not isinstance(sentence, Sentence):
            cure = "flatten lists of sentences, and make one from words with Sentence(words)"
            raise TypeError(f"expected a Sentence, not {type(sentence).__name__}: {cure}")
        if self._format == "tokens":
            self._stream.write(f"{tokens_line(sentence)}\n".encode())
        else:
            self.write_batch(batch_of([sentence], document))

    def write_batch(self, batch: Batch) -> None:
        self.emit(self.serialize(batch, self.plan(batch)))

    def plan(self, batch: Batch) -> str:
        """Give each row its id and what comes before it, and return what comes after the last."""
        start, waiting, is_json = 0, "", self._format == "jsonl"
        for document, end, closes in batch.runs:
            if document is not self._document:
                self._document, self._opens = document, document is not None
                self._in_record = is_json and document is not None and document.fields is not None
                if self._in_record:
                    fields = document.fields.encode(errors="backslashreplace").decode()
                    waiting += fields[:-1] + ("" if fields == "{}" else ", ") + '"sentences": ['
            for row in range(start, end if self._format not in ("brackets", "lines") else 0):
                sentence, opens = batch.objects.get(row), False
                sent_id = sentence and sentence.sent_id
                if document or not is_json:
                    sent_id = self._ids.unique(sent_id)
                if self._format == "conllu" and (sentence is None or sentence.words):
                    waiting, opens = self._conllu_opening(sentence, document)
                elif self._in_record and not self._opens:
                    waiting += ", "
                batch.head(row, sent_id, waiting, opens)
                waiting, self._opens = "\n" if is_json and not self._in_record else "", False
            if closes and self._in_record:
                waiting += "]}\n"
            start = end
        return waiting

    def serialize(self, batch: Batch, ending: str) -> bytes | Batch:
        if self.table:
            return batch
        if self._format in DELIMITERS:
            (rows := Rows(self._root_label)).add(batch, 0, sys.maxsize, sys.maxsize)
            return rows.text(DELIMITERS[self._format])
        adds_text = self._format == "conllu" or any(document for document, *_ in batch.runs)
        serializer = _SERIALIZERS[self._format](self._root_label)
        return serializer.serialize(batch, adds_text, ending)

    def emit(self, output: bytes | Batch) -> None:
        if isinstance(output, bytes):
            self._stream.write(output)
        elif self.table:
            self.table.add(output)

    def flush(self) -> None:
        """Hand what has been written to a reader at the other end of a pipe."""
        if self.table:
            self.table.flush()
        self._stream.flush()

    def _conllu_opening(self, sentence: Sentence | None, document: Any) -> tuple[str, bool]:
        """The lines before a sentence, and whether its own comments must open a document."""
        doc_id = sentence.doc_id if sentence else document and document.id
        opens = doc_id != self._doc_id or (self._opens and doc_id is not None)
        # A file has one set of columns, which its first line names if they are not the ten.
        self._doc_id, others = doc_id, list(sentence._extra_columns or ()) if sentence else []
        if not opens and others == self._columns:
            return "", False
        lines, comments = [], sentence.comments if sentence else []
        if self._columns is None:
            self._columns = others
            if others and not (comments and COLUMNS_COMMENT.match(comments[0])):
                lines.append(columns_comment(others))
        elif others != self._columns:
            cause = (
                "the sentence has other columns than those before it, and one file of CoNLL-U "
                "cannot hold both: write each input to a file of its own, as with -o FOLDER/"
            )
            raise error_in(sentence, cause) if sentence else InputError(cause, document.source)
        if not comments:
            lines += with_document([], doc_id, opens)
        return "\n".join([*lines, ""]), opens and bool(comments)
