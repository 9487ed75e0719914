"""From sentences to a path or a stream."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from srcy.errors import SettingError
from srcy.formats import paths
from srcy.formats.conllu_plus import columns_comment
from srcy.formats.document import Document, Item
from srcy.formats.ids import Ids
from srcy.formats.paths import FORMATS, TABLES, StrPath
from srcy.formats.streams import atomic_file
from srcy.formats.tokenized import tokens_line
from srcy.formats.word_table import RowGroups, table_file
from srcy.sentence import Sentence
from srcy.sentence._conllu_writer import conllu
from srcy.sentence._json_writer import sentence_json
from srcy.sentence.checks import error_in
from srcy.sentence.conllu_cells import COLUMNS_COMMENT
from srcy.sentence.fields import extra_columns, spelled_text
from srcy.tree.spelling import TOP, checked_root_label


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
        format: "conllu", "brackets", "tokens" or "jsonl"; or "csv", "tsv" or "parquet", for the
            rows of `srcy.table`. By default it follows the extension, or else is CoNLL-U.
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
    """`format`, or else the one that the extension names, if any. A name must not mislead."""
    paths.check_local(os.fspath(path))
    if foreign := paths.foreign_format(path, overruled=format is not None):
        endings = ".conllu, .mrg, .jsonl, .csv, .tsv or .parquet"
        raise SettingError(f"{path}: srcy cannot write {foreign}: end the name in {endings}")
    if format is None and paths.extension_of(path) == ".json":
        cure = "end the name in .jsonl, or name the format with --to (format= in Python)"
        raise SettingError(f"{path}: srcy writes JSON lines, not one JSON value: {cure}")
    if format not in (None, *FORMATS):
        raise SettingError(f"cannot write {format!r}: use one of {', '.join(FORMATS)}")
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
        if format in TABLES:
            writer.table = stack.enter_context(table_file(stream, format, root_label))
        yield writer
    if in_notebook:  # its standard output takes only text
        sys.stdout.write(stream.getvalue().decode())


class Writer:
    """Writes one output. Each sentence gets a `text`, and a `sent_id` that is unique there.

    In JSON, only a document's sentences get them. The sentences themselves are not changed.
    """

    def __init__(self, stream: BinaryIO, format: str, root_label: str = TOP) -> None:
        self.table: RowGroups | None = None
        self._stream, self._format, self._root_label, self._ids = stream, format, root_label, Ids()
        self._doc_id: str | None = None  # of the last sentence
        self._columns: list[str] | None = None  # those that CoNLL-U Plus adds, once it is known
        self._document: Document | None = None  # the one that is open
        self._opens = self._in_record = False

    def write(self, *sentences: Sentence) -> None:
        self._stream.write(b"".join(map(self._encoded, sentences)))

    def write_items(self, items: Iterable[Item]) -> None:
        """In JSON, a record's line has its fields and then the list of its sentences."""
        parts = []
        for document, sentence in items:
            if document is not self._document:
                self._document, self._opens = document, True
                self._in_record = document.fields is not None and self._format == "jsonl"
                if self._in_record and (fields := document.fields):
                    opening = fields[:-1] + ("" if fields == "{}" else ", ") + '"sentences": ['
                    parts.append(opening.encode(errors="backslashreplace"))
            if sentence is not None:
                parts.append(self._encoded(sentence))
                self._opens = False
            elif self._in_record:
                parts.append(b"]}\n")
        self._stream.write(b"".join(parts))

    def flush(self) -> None:
        """Hand what has been written to a reader at the other end of a pipe."""
        if self.table:
            self.table.flush()
        self._stream.flush()

    def _encoded(self, sentence: Sentence) -> bytes:
        if not isinstance(sentence, Sentence):
            cure = "flatten lists of sentences, and make one from words with Sentence(words)"
            raise TypeError(f"expected a Sentence, not {type(sentence).__name__}: {cure}")
        if self.table:
            self.table.add(sentence, sentence.doc_id, self._ids.unique(sentence.sent_id))
            return b""
        if self._format == "brackets":
            return f"{sentence.to_brackets(self._root_label)}\n".encode()
        if self._format == "tokens":
            return f"{tokens_line(sentence)}\n".encode()
        sent_id, text = sentence.sent_id, sentence.text
        if self._format == "conllu" or self._document:
            sent_id, text = self._ids.unique(sent_id), text or spelled_text(sentence)
        if self._format == "conllu":
            return self._conllu(sentence, sent_id, text).encode()
        line = sentence_json(sentence, sent_id, text, self._root_label)
        return (
            f"{line}\n" if not self._in_record else line if self._opens else f", {line}"
        ).encode()

    def _conllu(self, sentence: Sentence, sent_id: str | None, text: str | None) -> str:
        opens = sentence.doc_id != self._doc_id or (self._opens and sentence.doc_id is not None)
        if not (block := conllu(sentence, sent_id, text, opens, self._root_label)):
            return block
        # A file has one set of columns, which its first line names if they are not the ten.
        self._doc_id, others = sentence.doc_id, list(extra_columns(sentence) or ())
        if self._columns is None:
            self._columns = others
            if others and not COLUMNS_COMMENT.match(block):
                return f"{columns_comment(others)}\n{block}"
        elif others != self._columns:
            raise error_in(
                sentence,
                "the sentence has other columns than those before it, and one file of CoNLL-U "
                "cannot hold both: write each input to a file of its own, as with -o FOLDER/",
            )
        return block
