"""Tables of results, as lines of CSV, TSV or JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from srcy.draw.glyphs import visible
from srcy.errors import SettingError
from srcy.formats.paths import extension_of, format_of
from srcy.formats.spreadsheet import DELIMITERS
from srcy.sentence._csv_cells import csv_row
from srcy.sentence._json_writer import json_text

ROW_FORMATS = (*DELIMITERS, "jsonl")


def format_named(output: str, choices: Sequence[str]) -> str | None:
    """The one of `choices` that the output's extension names. None if it has no extension."""
    suffix = extension_of(output)
    named = format_of(output)
    if suffix and named not in choices:
        raise SettingError(f"cannot write a {suffix} file: give --to {'|'.join(choices)}")
    return named


def lines_of_rows(rows: Iterable[Sequence[Any]], format: str) -> Iterator[str]:
    """The first row is the header. "text" has tabs and no quotes, for people to read."""
    rows = iter(rows)
    if format == "jsonl":
        header = next(rows)
        return (json_text(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    if format == "text":
        return ("\t".join(visible(str(cell)) for cell in row) + "\n" for row in rows)
    return (csv_row(row, DELIMITERS[format]) for row in rows)
