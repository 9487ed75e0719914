"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from srcy.errors import InputError
from srcy.formats.document import Document, Source
from srcy.formats.limits import MAX_CELL
from srcy.formats.lines import check_decoded
from srcy.formats.tables import Rows, has_words, places_of, table_documents
from srcy.sentence._csv_cells import cell_text

DELIMITERS = {"csv": ",", "tsv": "\t"}
_HEADER_LINES = 100  # among which the header is looked for
_SAMPLE_LINES = 1000  # from the first quote, that show how a TSV file uses quotes
_QUOTED_CELL = re.compile(r'"((?:[^"]++|"")*+)(?:"|\Z)')
_QUOTED_TSV = re.compile(rf'(?:(?:{_QUOTED_CELL.pattern}|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')
_QUOTES = 'inside a quoted cell write " as "", or give --quotes none if every quote is text'

_Split = Iterator[tuple[list[str] | csv.Error, int]]  # a row's cells or its fault, and its lines


def read_spreadsheet(lines: Iterator[str], source: Source) -> Iterator[Document]:
    """The header is the first row that has the text's field. Its delimiter holds for the rest."""

    def merit(cells: list[str]) -> tuple[bool, int]:
        return has_words(cells, source) or bool(places_of(source.text_field, cells)), len(cells)

    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    delimiters, above = DELIMITERS[source.format] + ",;\t|", dict[int, list[str]]()
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        check_decoded(line, source.name, number)
        if re.fullmatch(r"sep=.\s*", line):  # Excel's hint
            delimiters = line[4]
            continue
        readings = ((_filled(next(csv.reader([line], delimiter=d))), d) for d in delimiters)
        cells, delimiter = max(readings, key=lambda reading: merit(reading[0]))
        # Directly under a full row of the same width, this is a data row whose cell equals a
        # field's name.
        if merit(cells)[0] and not sum(map(bool, above.get(number - 1, ()))) == len(cells) > 1:
            break
        if re.search(r"\w", line):
            above[number] = cells
    else:
        widest = max(above, key=lambda number: len(above[number]), default=0)
        return table_documents(above[widest], widest, iter(()), source) if above else iter(())
    if above:
        source.warn(f"passed over what stands above the header, which is line {number}")
    header = _filled(next(reader := csv.reader(chain([line], lines), delimiter=delimiter)))
    is_quoted = delimiter != "\t" or '\t"' in f"\t{line}" or has_words(header, source)
    quotes = source.reading.quotes or ("csv" if is_quoted else None)
    split = _split(lines, delimiter, quotes, len(header), source)
    rows = _fitting(split, header, number + reader.line_num, source)
    if has_words(header, source):
        rows = (([cell_text(cell) or None for cell in row], at, n) for row, at, n in rows)
    return table_documents(header, number, rows, source)


def _filled(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _fitting(split: _Split, header: list[str], line: int, source: Source) -> Rows:
    number = 0
    for cells, n_lines in split:
        first, line = line, line + n_lines
        try:
            if isinstance(cells, csv.Error):
                number += 1
                raise source.error(f"the row's quotes do not fit ({cells}): {_QUOTES}", first)
            # In a table of one column, "" is an empty text. Joined files each bring a header.
            if not ("".join(cells).strip() or cells == [""]) or (cells == header and cells[1:]):
                continue
            number += 1
            check_decoded("".join(cells), source.name, first)
            if "".join(cells[len(header) :]).strip():
                cause = f"the row has {len(cells)} cells, and the header {len(header)}"
                raise source.error(f"{cause}: quote any cell that holds the delimiter", first)
        except InputError as error:
            if n_lines > 1 and isinstance(cells, csv.Error):  # it may have swallowed good rows
                raise source.unreadable(error.cause, first) from None
            source.handle(error)
        else:
            yield cells, first, number


def _split(
    lines: Iterator[str], delimiter: str, quotes: str | None, width: int, source: Source
) -> _Split:
    while quotes is None and (line := next(lines, "")):
        if '"' in line:
            sample = [line, *islice(lines, _SAMPLE_LINES - 1)]
            quotes, lines = _quotes_in(sample, width, source), chain(sample, lines)
        else:
            yield [] if line.isspace() else line.rstrip("\r\n").split(delimiter), 1
    quote = None if quotes == "none" else '"'
    reader = csv.reader(lines, delimiter=delimiter, strict=True, quotechar=quote)
    while True:
        before = reader.line_num
        try:
            cells: list[str] | csv.Error = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        yield cells, reader.line_num - before


def _quotes_in(lines: list[str], width: int, source: Source) -> str:
    """Decides whether quotes enclose cells. Spreadsheets quote TSV as they do CSV, and other
    programs never."""
    text = "".join(lines)
    # A program that quotes cells closes each, and quotes every one that holds a quote.
    if not _QUOTED_TSV.fullmatch(text) or (len(lines) < _SAMPLE_LINES and text.count('"') % 2):
        return "none"
    cells = _QUOTED_CELL.findall(text)
    if any(line.count("\t") != width - 1 for line in lines if line.strip()):
        needs_quotes = any(re.search('[\t\n"]', cell) for cell in cells)
        return "csv" if needs_quotes else "none"
    if any("\t" in cell for cell in cells):  # it would have swallowed whole rows
        return "none"
    if any('""' in cell for cell in cells):
        return "csv"
    if any(re.search("[,;\n]|^$", cell) for cell in cells):
        cause = "its quotes may enclose cells, or be part of the text"
        raise source.unreadable(f"{cause}: give --quotes csv or --quotes none")
    return "none"
