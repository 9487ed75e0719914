"""Parsing the text column of a Dask data frame."""

# mypy: allow-untyped-calls

from typing import Any

from dask.delayed import delayed

from srcy.cluster.parsers import Shipped, unpacked
from srcy.errors import InputError, SettingError, require
from srcy.formats.document import TEXT_FIELD
from srcy.formats.ids import Ids
from srcy.formats.records import id_of, missing_field
from srcy.formats.word_table import table_of
from srcy.parser import Parser


def parse_frame(
    frame: Any, parser: Parser, text_field: str = TEXT_FIELD, id_field: str | None = None
) -> Any:
    """Parse a column of a Dask data frame, partition by partition. It needs pandas and PyArrow.

    Args:
        frame: A `dask.dataframe.DataFrame`.
        parser: It travels with the graph, so workers need no model file.
        text_field: The column of texts. An empty or missing text has no sentences.
        id_field: The column that gives `doc_id`. By default it is "id", if there is one. A row
            with no id gets its partition's number and its own in that partition, as in `2#17`.

    Returns:
        A lazy data frame with the columns of `srcy.table`, held in Arrow's arrays.

    Raises:
        SrcyError: A column is missing, or the model has no tokenizer.

    Examples:
        >>> import dask.dataframe, srcy.cluster
        >>> frame = dask.dataframe.from_dict({"id": [7, 8], "text": ["Dogs bark.", "Run!"]}, 2)
        >>> words = srcy.cluster.parse_frame(frame, parser).compute(scheduler="threads")
        >>> words.doc_id.tolist()
        ['7', '7', '7', '8', '8']
    """
    frames = require("dask.dataframe", "cluster,tables")
    if not isinstance(frame, frames.DataFrame):
        raise TypeError("write parse_frame(dask.dataframe.read_parquet(path), srcy.load())")
    columns = list(map(str, frame.columns))
    id_field = id_field or ("id" if "id" in columns else None)
    for name, argument in ((text_field, "text_field="), (id_field, "id_field=")):
        if name is not None and name not in columns:
            raise SettingError(missing_field(name, columns, argument))
    shipped = Shipped(parser)
    needed = frame[list(dict.fromkeys(filter(None, (text_field, id_field))))].simplify()
    # Dask would renumber the partitions whenever it fused them, or was asked for only some.
    parts = [
        delayed(_parse)(rows, shipped.data, shipped.key, text_field, id_field, number)
        for number, rows in enumerate(needed.to_delayed(optimize_graph=False), 1)
    ]
    return frames.from_delayed(parts, _to_pandas(table_of([], Ids())), verify_meta=False)


def _parse(
    rows: Any,
    data: bytes,
    key: str,
    text_field: str,
    id_field: str | None,
    part: int,
) -> Any:
    texts = rows[text_field].astype(object).where(rows[text_field].notna(), "").tolist()
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f'the field "{text_field}" does not hold text', f"partition {part}")
    given = [None] * len(texts)
    if id_field:
        given = rows[id_field].astype(object).where(rows[id_field].notna(), None).tolist()
    names = (id_of(value) or f"{part}#{number}" for number, value in enumerate(given, 1))
    documents = zip(names, unpacked(data, key).pipe(texts), strict=True)
    return _to_pandas(table_of(documents, Ids(f"srcy-{part}-")))


def _to_pandas(table: Any) -> Any:
    # Dask measures Arrow's arrays exactly, but only samples a column of Python strings.
    return table.to_pandas(types_mapper=require("pandas", "cluster,tables").ArrowDtype)
