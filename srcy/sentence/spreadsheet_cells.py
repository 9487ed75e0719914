"""Cells of CSV and TSV. No value can add a row or a column, or run as a formula."""

import re
from functools import lru_cache

from srcy.sentence.conllu_cells import encodable

# What a spreadsheet would run, after any apostrophes: one more can then be taken off again.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[-+=@－＋＝＠])")
_NUMBER_OR_SIGN = re.compile(r"[-+=@]|[-+][0-9.,]*[0-9]%?")
# A CSV file is also opened with ; or a tab for its delimiter.
_NEEDS_QUOTES = {",": re.compile(r'[,;"\t\r\n]|^$'), "\t": re.compile(r'["\t\r\n]|^$')}


def spreadsheet_cell(text: str, delimiter: str) -> str:
    runs = _FORMULA.match(text) and not _NUMBER_OR_SIGN.fullmatch(text)
    text = encodable(f"'{text}" if runs else text)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES[delimiter].search(text) else text


short_cell = lru_cache(maxsize=4096)(spreadsheet_cell)


def cell_text(cell: str) -> str:
    """The text that a cell was made from, once a CSV reader has taken its quotes off."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
