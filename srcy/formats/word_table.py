"""Tables going out, with one row a word: CSV, TSV, Parquet and Arrow."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from srcy._core.batch.batch import Batch
from srcy._core.batch.layers import TABLE
from srcy.errors import require
from srcy.formats.document import Document
from srcy.formats.ids import Ids
from srcy.sentence import Sentence
from srcy.sentence._table_writer import Rows
from srcy.sentence._to_batch import batch_of
from srcy.tree import TOP

# The size of a Parquet row group, and of a chunk in Arrow.
_GROUP_ROWS, _GROUP_BYTES = 1 << 16, 1 << 25
# Snappy does as well on the other columns, which would only fill their dictionaries.
_DICTIONARIES = [name for name in TABLE if name not in ("start", "end", "confidence")]


def table(sentences: Iterable[Sentence | list[Sentence]]) -> Any:
    """Put sentences in an Arrow table with one row a word. It needs the extra `tables`.

    The columns are `doc_id`, `sent_id`, `id`, `form`, `lemma`, `upos`, `xpos`, `feats`, `head`,
    `deprel`, `start`, `end`, `constituents`, `confidence`, `deps`, `misc` and `ner`. A layer that
    a sentence lacks is null, and one with no `sent_id` gets `srcy-1`, `srcy-2` and so on.

    Args:
        sentences: Sentences, or the lists that `Parser.pipe` gives. In a list, a sentence with no
            `doc_id` gets the list's number, from 1.

    Returns:
        A `pyarrow.Table`. Its `to_pandas()`, or `polars.from_arrow`, gives a data frame.

    Raises:
        SrcyError: PyArrow is not installed, or a layer does not fit its sentence's words.

    Examples:
        >>> words = srcy.table(parser.pipe(["Dogs bark.", "Run!"]))
        >>> words.select(["doc_id", "form", "head"]).to_pylist()[3]
        {'doc_id': '2', 'form': 'Run', 'head': 0}
    """

    def documents() -> Iterator[tuple[str | None, Iterable[Sentence]]]:
        for number, item in enumerate(sentences, 1):
            yield (str(number), item) if isinstance(item, list) else (None, [item])

    if isinstance(sentences, Sentence | str):
        raise TypeError(
            "table takes many sentences: write table([sentence]) or table(parser(text))"
        )
    return table_of(documents(), Ids())


def table_of(documents: Iterable[tuple[str | None, Iterable[Sentence]]], ids: Ids) -> Any:
    """An Arrow table. Each document comes with a default `doc_id`, for its sentences that have
    none."""
    arrow, chunks = require("pyarrow", "tables"), list[Any]()
    groups = RowGroups(lambda rows: chunks.append(_record_batch(rows)))
    for doc_id, sentences in documents:
        document = Document("", "", doc_id)
        for sentence in sentences:
            if not isinstance(sentence, Sentence):
                raise TypeError(f"expected a Sentence, not {type(sentence).__name__}")
            batch = batch_of([sentence], document)
            batch.head(0, ids.unique(sentence.sent_id), "")
            groups.add(batch)
    groups.flush()
    return arrow.Table.from_batches(chunks, _schema())


class RowGroups:
    """Gathers rows, and hands them to `emit` a group at a time."""

    def __init__(self, emit: Callable[[Rows], object], root_label: str = TOP) -> None:
        self._emit, self._root_label, self._rows = emit, root_label, Rows(root_label)

    def add(self, batch: Batch) -> None:
        done = 0
        while done < batch.n_rows:
            done = self._rows.add(batch, done, _GROUP_ROWS, _GROUP_BYTES)
            if self._rows.is_full:
                self.flush()

    def flush(self) -> None:
        rows, self._rows = self._rows, Rows(self._root_label)
        if rows.count:
            self._emit(rows)


@contextmanager
def parquet_file(stream: BinaryIO, root_label: str) -> Iterator[RowGroups]:
    file = require("pyarrow.parquet", "tables").ParquetWriter(
        stream, _schema(), use_dictionary=_DICTIONARIES, write_statistics=["doc_id"]
    )
    groups = RowGroups(lambda rows: file.write_batch(_record_batch(rows)), root_label)
    try:
        yield groups
        groups.flush()
    except BaseException:
        with suppress(Exception):  # the first error is the one to report
            file.close()
        raise
    file.close()


def _schema() -> Any:
    arrow = require("pyarrow", "tables")
    return arrow.schema([(name, arrow.type_for_alias(kind)) for name, kind in TABLE.items()])


def _record_batch(rows: Rows) -> Any:
    arrow, schema = require("pyarrow", "tables"), _schema()
    arrays = [
        arrow.Array.from_buffers(
            kind, rows.count, [b if b is None else arrow.py_buffer(b) for b in buffers]
        )
        for kind, buffers in zip(schema.types, rows.buffers(), strict=True)
    ]
    return arrow.RecordBatch.from_arrays(arrays, schema=schema)
