"""CoNLL-U, and CoNLL-X, whose first eight columns are the same."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, takewhile

from srcy.errors import InputError, counted, excerpt
from srcy.formats.brackets import attach_tree
from srcy.formats.conllu_plus import COLUMNS, declared_columns, in_standard_order
from srcy.formats.document import Document
from srcy.formats.limits import MAX_ROWS
from srcy.formats.lines import check_decoded
from srcy.formats.policy import Handler
from srcy.formats.recognize import wrong_format
from srcy.grammar.dependencies import head_fault
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.conllu_cells import comment_field, document_in
from srcy.sentence.fields import brackets_of, set_layout
from srcy.tokens import ExtraRow
from srcy.tree import TOP
from srcy.tree.interning import intern

NO_HEAD = -1
_TOO_MANY_ROWS = (
    "the sentence is past the limit of {:,} rows (a parser takes 100,000 words): "
    "put a blank line between sentences"
)
_IDS = tuple(str(number) for number in range(1, 257))
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_EXTRA_ID = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")


def read_conllu(
    lines: Iterable[str], source: str, handle: Handler, partial: bool = False
) -> Iterator[Document]:
    """Each block of rows is a sentence. With `partial`, some heads may be `NO_HEAD`."""
    header: list[str] = []  # comments that a blank line set apart from their sentence
    columns: Sequence[str] = COLUMNS
    document = Document(source, "conllu")

    def document_of(numbered: tuple[int, list[str]]) -> Document:
        nonlocal document
        if (doc_id := document_in(_comments(numbered[1]))) is not None:
            document = Document(source, "conllu", doc_id or None, (document.number or 0) + 1)
        return document

    def sentences(
        blocks: Iterable[tuple[int, list[str]]], doc_id: str | None
    ) -> Iterator[Sentence]:
        nonlocal columns
        for line, block in blocks:
            comments = _comments(block)
            # They hold for later sentences, even if this one is bad.
            columns = declared_columns(comments, source, line) or columns
            try:
                check_decoded("".join(block), source, line)
                if len(comments) == len(block) and not any(map(comment_field, comments)):
                    header.extend(comments)
                    continue
                sentence = _parse(block[len(comments) :], comments, columns, source, line, partial)
            except InputError as error:
                handle(error)
                continue
            sentence.comments[:0], sentence.doc_id = header, doc_id
            header.clear()
            yield sentence

    for opened, blocks in groupby(numbered_blocks(lines, source, handle), document_of):
        opened.sentences = sentences(blocks, opened.id)
        yield opened
    if header:
        logging.getLogger("srcy").warning(
            "%s: left out %s that no sentence follows, such as %s",
            *(source, counted(len(header), "comment"), excerpt(header[0])),
        )


def checked_extra_rows(rows: Iterable[str], size: int) -> tuple[ExtraRow, ...]:
    """Place multiword-token and empty-node rows among `size` words by their ids."""
    placed: list[ExtraRow] = []
    covered = 0
    for row in rows:
        cells = row.split("\t")
        match = _EXTRA_ID.fullmatch(cells[0])
        if match is None or len(cells) != len(COLUMNS) or not all(map(str.strip, cells)):
            raise InputError(f"{excerpt(row)} is not the row of a multiword token or an empty node")
        position = _position(match)
        if not (placed[-1][0] if placed else 0) <= position <= size:
            raise InputError(f"the row with ID {cells[0]} is out of order")
        if match[2] == "-":
            if not covered <= position < int(match[3]) <= size:
                raise InputError(_bad_range(cells[0], size))
            covered = int(match[3])
        placed.append((position, row))
    return tuple(placed)


def _comments(block: list[str]) -> list[str]:
    return [row.rstrip("\n") for row in takewhile(lambda row: row[0] == "#", block)]


def numbered_blocks(
    lines: Iterable[str], source: str, handle: Handler
) -> Iterator[tuple[int, list[str]]]:
    """Yield each run of lines that are not blank, after its line number."""
    number = 1
    for is_blank, run in groupby(lines, str.isspace):
        block = list(islice(run, MAX_ROWS + 1))
        if len(block) > MAX_ROWS:
            if not is_blank:
                handle(InputError(_TOO_MANY_ROWS.format(MAX_ROWS), source, number))
            number += sum(1 for _ in run)
        elif not is_blank:
            yield number, block
        number += len(block)


def _parse(
    block: list[str],
    comments: list[str],
    names: Sequence[str],
    source: str,
    line: int,
    partial: bool,
) -> Sentence:
    if not block:
        raise InputError("the sentence has comments but no words: add its rows", source, line)
    count = len(comments)
    rows = [row.rstrip(" \t\n").split("\t") for row in block]
    others: dict[str, dict[str, str]] = {}
    if names is not COLUMNS:
        rows, others = in_standard_order(rows, names, source, line + count)
    numbers: Sequence[int] = range(line + count, line + count + len(block))  # the line of each word
    extra_rows: tuple[ExtraRow, ...] = ()
    columns = _plain_columns(rows)
    if columns is None:
        rows, numbers, extra_rows = _sort_rows(rows, source, line + count)
        columns = list(zip(*rows, strict=True))

    _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc = columns
    sentence = unchecked(list(map(intern, forms)))
    sentence.lemmas, sentence.upos, sentence.xpos = map(_layer, (lemmas, upos, xpos))
    sentence.feats, sentence.deps, sentence.misc = map(_layer, (feats, deps, misc))
    sentence.heads = _heads(heads, sentence.words, source, numbers, partial)
    sentence.deprels = _layer(deprels)
    set_layout(sentence, extra_rows)
    sentence._origin = source, line
    sentence._extra_columns = others or None
    _take_comments(sentence, comments, source, line)
    return sentence


def _plain_columns(rows: list[list[str]]) -> list[tuple[str, ...]] | None:
    """Return the columns if the rows are all sound words, which is tested without a Python loop."""
    try:
        columns = list(zip(*rows, strict=True))
    except ValueError:
        return None
    sound = len(columns) == len(COLUMNS) and columns[0] == _IDS[: len(rows)]
    return columns if sound and all(map(all, columns)) else None


def _sort_rows(
    rows: list[list[str]], source: str, line: int
) -> tuple[list[list[str]], list[int], tuple[ExtraRow, ...]]:
    """Check the rows one by one. Return those of words, their line numbers, and the others."""
    # CoNLL-X files often leave out their last two columns. Heads in the right place confirm it.
    if all(len(row) == 8 and _NUMBER.fullmatch(row[6]) for row in rows):
        rows = [[*row, "_", "_"] for row in rows]
    words: list[list[str]] = []
    numbers = []
    extra_rows = []
    covered, covered_at = 0, 0  # the last word of the latest multiword token, and its line
    for number, row in enumerate(rows, line):
        if len(row) != len(COLUMNS) or not all(row):
            raise InputError(_bad_row(row), source, number)
        if row[0] == str(len(words) + 1):
            words.append(row)
            numbers.append(number)
            continue
        match = _EXTRA_ID.fullmatch(row[0])
        if match is None or _position(match) != len(words):
            advice = "put a blank line between sentences" if row[0] == "1" else "renumber the rows"
            cause = f"ID {excerpt(row[0])} stands where word {len(words) + 1} is due: {advice}"
            raise InputError(wrong_format(row[0], "conllu") or cause, source, number)
        if not all(cells := [cell.strip() for cell in row]):
            raise InputError(_bad_row(cells), source, number)
        if match[2] == "-":
            if not covered <= len(words) < int(match[3]):
                raise InputError(_bad_range(row[0], None), source, number)
            covered, covered_at = int(match[3]), number
        extra_rows.append((len(words), "\t".join(row)))
    if covered > len(words):
        raise InputError(_bad_range(rows[covered_at - line][0], len(words)), source, covered_at)
    if not words:
        raise InputError("the sentence has only empty nodes: add its words", source, line)
    return words, numbers, tuple(extra_rows)


def _position(extra_id: re.Match[str]) -> int:
    """Return the number of words that stand before the row with this id."""
    return int(extra_id[1]) - (extra_id[2] == "-")


def _bad_range(row_id: str, size: int | None) -> str:
    words = "words" if size is None else f"the sentence's {size} words"
    return f"the multiword token {row_id} must cover a run of {words} that no other token covers"


def _bad_row(row: list[str]) -> str:
    text = "\t".join(row)
    if text.startswith("#"):
        return "a comment stands among the rows: move it up, or put a blank line before it"
    if len(row) == len(COLUMNS):
        return f"the column {COLUMNS[row.index('')]} is empty: write _ for no value"
    if cause := wrong_format(text, "conllu"):
        return cause
    if len(row) < 8 <= len(text.split()) and re.match(r"\s*[0-9]+([-.][0-9]+)?\s", text):
        return "the columns are separated by spaces: CoNLL-U needs one tab between columns"
    return (
        f"the row {excerpt(text)} has {counted(len(row), 'column')}: "
        "CoNLL-U needs 10, separated by tabs, with _ for no value"
    )


def _layer(column: tuple[str, ...]) -> list[str] | None:
    if column[0] == "_" and column.count("_") == len(column):
        return None
    return list(map(intern, column))


def _heads(
    column: tuple[str, ...], words: list[str], source: str, numbers: Sequence[int], partial: bool
) -> list[int] | None:
    if column[0] == "_" and column.count("_") == len(column):
        return None
    if partial and "_" in column:
        filled = tuple("0" if head == "_" else head for head in column)
        known = _heads(filled, words, source, numbers, False) or ()
        return [NO_HEAD if cell == "_" else head for cell, head in zip(column, known, strict=True)]
    digits = "".join(column)
    # `int` alone would also take "1_0", "+1" and the digits of other scripts.
    if not (digits.isascii() and digits.isdigit() and len(digits) < 1000):
        for head, word, number in zip(column, words, numbers, strict=True):
            if not _NUMBER.fullmatch(head):
                cause = f"the head of {excerpt(word)} is {excerpt(head)}: HEAD must be a number, "
                cause += "or _ for all the words of a sentence"
                hint = "; srcy parse --keep-heads fills in the rest" if head == "_" else ""
                raise InputError(cause + hint, source, number)
    heads = list(map(int, column))
    if fault := head_fault(heads, words):
        raise InputError(fault[1], source, numbers[fault[0]])
    return heads


def _take_comments(sentence: Sentence, comments: list[str], source: str, line: int) -> None:
    sentence.comments = comments
    for number, comment in enumerate(comments, line):
        match comment_field(comment):
            case ("sent_id", value) if sentence.sent_id is None:
                sentence.sent_id = value
            case ("text", value) if sentence.text is None:
                sentence.text = value
            case ("constituency", value) if sentence.tree is None:
                attach_tree(sentence, value, source, number)
                sentence._tree_as_read = brackets_of(sentence, TOP)
