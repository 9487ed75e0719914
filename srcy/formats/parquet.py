"""Parquet coming in, as single files or as the parts of a data set."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from srcy.errors import require
from srcy.formats.document import Document, Source
from srcy.formats.paths import STANDARD_STREAM, compression_of
from srcy.formats.streams import read_bytes
from srcy.formats.tables import Rows, columns_in, has_words, table_documents

_ROWS = 128  # read at once: each may be a book
_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")


def read_parquet(path: str, name: str, source: Source) -> Iterator[Document]:
    """Folders in `name` such as `year=2020` are fields too. Only the needed columns are read."""
    arrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    try:
        with ExitStack() as stack:
            whole: Any = path
            if compression_of(path) or path == STANDARD_STREAM or not Path(path).is_file():
                whole = stack.enter_context(tempfile.TemporaryFile())  # it is read from its end
                whole.writelines(read_bytes(path))
            # Unless told otherwise, PyArrow reads a whole row group, which may be the whole file.
            file = parquet.ParquetFile(whole, buffer_size=1 << 20, pre_buffer=False)
            stored = stack.enter_context(file).schema_arrow.names
            implied = {key: value for key, value in _implied(file, name) if key not in stored}
            if source.need != "fields" and not has_words(header := [*stored, *implied], source):
                places = columns_in(header, source, None)
                stored = [column for at, column in enumerate(stored) if at in places]
            rows = _rows(file, stored, list(implied.values()), source)
            yield from table_documents([*stored, *implied], None, rows, source)
    except (arrow.ArrowException, OSError) as error:
        detail = str(error).partition("\n")[0]
        raise source.unreadable(f"it is not a whole Parquet file ({detail})") from None


def _implied(file: Any, name: str) -> Iterator[tuple[str, Iterator[Any]]]:
    """Columns that are not stored: a data set's partitions, and an index that is a named range."""
    for key, equals, text in (folder.partition("=") for folder in name.split("/")[:-1]):
        value = int(text) if _INTEGER.fullmatch(text) else unquote(text)
        if equals:
            yield unquote(key), repeat(None if text == "__HIVE_DEFAULT_PARTITION__" else value)
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ()):
        if isinstance(index, dict) and index["name"]:
            yield index["name"], iter(range(index["start"], index["stop"], index["step"]))


def _rows(file: Any, names: list[str], implied: list[Iterator[Any]], source: Source) -> Rows:
    arrow, number = require("pyarrow", "tables"), 0
    chosen = None if names == file.schema_arrow.names else names  # two may have one name
    for batch in file.iter_batches(_ROWS, columns=chosen, use_threads=False):
        columns = []
        for name, column in zip(batch.schema.names, batch.columns, strict=True):
            if column.type in (arrow.string(), arrow.large_string()):
                column = column.cast(arrow.large_binary())  # so that a bad byte costs only its row
            try:
                columns.append(column.to_pylist())
            except (arrow.ArrowException, ValueError, OverflowError, LookupError) as error:
                cause = f'Python cannot hold the column "{name}" ({error}): cast it, or drop it'
                raise source.unreadable(cause) from None
        for row in zip(*columns, *implied, strict=False):
            cells = [c.decode(errors="surrogateescape") if type(c) is bytes else c for c in row]
            yield cells, (number := number + 1), number
