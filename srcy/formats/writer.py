"""From sentences to a path."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, BinaryIO, Self

from srcy.errors import SettingError
from srcy.formats.paths import (
    STANDARD_STREAM,
    TABLES,
    StrPath,
    check_local,
    extension_of,
    foreign_format,
    format_of,
)
from srcy.formats.records import Opening
from srcy.formats.speller import Speller
from srcy.formats.streams import atomic_file
from srcy.formats.word_table import table_file
from srcy.sentence import Sentence
from srcy.tree.spelling import TOP, checked_root_label

OUTPUTS = ("conllu", "brackets", "tokens", "jsonl", *TABLES)


def write(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    root_label: str = TOP,
) -> None:
    """Write sentences as UTF-8. A file is replaced whole or not at all.

    Args:
        sentences: Any number, which are written as they come.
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
    with Writer(path, format, root_label=root_label) as writer:
        for sentence in sentences:
            writer.write(sentence)


def output_format(path: StrPath, format: str | None) -> str | None:
    """`format`, or else the one that the extension names, if any. A name must not mislead."""
    check_local(os.fspath(path))
    if foreign := foreign_format(path, overruled=format is not None):
        raise SettingError(
            f"{path}: srcy cannot write {foreign}: end the name in .conllu, .mrg, .jsonl, .csv, "
            ".tsv or .parquet, and then perhaps .gz, .xz or .bz2"
        )
    if format is None and extension_of(path) == ".json":
        raise SettingError(
            f"{path}: srcy writes JSON lines, not one JSON value: end the name in .jsonl, or name "
            "the format with --to (format= in Python)"
        )
    if format not in (None, *OUTPUTS):
        raise SettingError(f"cannot write {format!r}: use one of {', '.join(OUTPUTS)}")
    return format or (own if (own := format_of(path)) in OUTPUTS else None)


class Writer:
    """Streams sentences to a path inside a `with` block. An error leaves the old file as it was.

    With `complete`, each sentence is written with a `sent_id` that is unique in this output and
    with a `text`, as valid CoNLL-U requires. The sentences themselves are not changed.
    """

    def __init__(
        self,
        path: StrPath | BinaryIO,
        format: str | None = None,
        *,
        complete: bool = False,
        root_label: str = TOP,
    ) -> None:
        if isinstance(path, str | os.PathLike):
            format = output_format(path, format)
        self.format = format or "conllu"
        self._path, self._root_label = path, checked_root_label(root_label)
        self._complete, self._exits = complete, ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            self._stream: Any = self._path
            if self._path == STANDARD_STREAM and not hasattr(sys.stdout, "buffer"):
                self._stream = _Notebook(self.format)
            elif isinstance(self._path, str | os.PathLike):
                self._stream = exits.enter_context(atomic_file(self._path))
            add_rows = None
            if self.format in TABLES:
                table = table_file(self._stream, self.format, self._root_label)
                self._table = exits.enter_context(table)
                add_rows = self._table.add
            self._spell = Speller(self.format, self._complete, self._root_label, add_rows)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._exits.__exit__(*error)

    def write(self, *items: Sentence | Opening) -> None:
        """JSON lines also take a record's `Opening` before its sentences, and then `CLOSING`."""
        self._put(self._spell(items))

    def flush(self) -> None:
        """Hand what has been written to a reader at the other end of a pipe."""
        if self.format in TABLES:
            self._table.flush()
        self._stream.flush()

    def _put(self, data: bytes) -> None:
        self._stream.write(data)


class _Notebook:
    """A notebook's standard output, which takes only text."""

    def __init__(self, format: str) -> None:
        if format == "parquet":
            raise SettingError("this standard output takes only text: write Parquet to a file")
        self.flush = sys.stdout.flush

    def write(self, data: bytes) -> None:
        sys.stdout.write(data.decode())
