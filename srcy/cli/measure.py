"""Measure the syntactic complexity of each document. Input without trees is parsed first."""

import argparse
import logging
import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from srcy.cli.options import add_corpus, opened_corpus
from srcy.cli.rows import ROW_FORMATS, format_named, lines_of_rows
from srcy.draw.figure import KINDS
from srcy.errors import InputError, SettingError, SrcyError
from srcy.formats.lines import read_lines
from srcy.formats.paths import source_name
from srcy.formats.streams import atomic_file
from srcy.jobs.corpus import ParsedFiles
from srcy.jobs.overwrite import check_output
from srcy.query import Pattern, semgrex, tregex
from srcy.query.complexity import COLUMNS, Measures

EXAMPLE = 'echo "Dogs that bark seldom bite." | srcy measure'

_NAMED_PATTERN = re.compile(r"(\w[\w./-]*)(?:\s*[:=]\s|\s)\s*(.+)")
_IS_SEMGREX = re.compile(r"[\s!(\[]*\{")
_DECIMALS = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument("--tree", choices=KINDS, help="only the measures of this kind of tree")
    parser.add_argument(
        "--patterns", metavar="FILE", help="more columns: a name and a pattern on each line"
    )
    parser.add_argument(
        "--to", dest="target", choices=ROW_FORMATS, help="default: by extension, or else csv"
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="TABLE", help="default: standard output"
    )


def run(options: argparse.Namespace) -> None:
    target = options.target or format_named(options.output, ROW_FORMATS) or "csv"
    patterns = {}
    if options.patterns is not None:
        check_output(options.output, [options.patterns])
        patterns = _read_patterns(options.patterns)
    measures = Measures([options.tree] if options.tree else KINDS, patterns)
    with opened_corpus(options) as corpus, atomic_file(options.output) as stream:
        for line in lines_of_rows(_rows(corpus, measures), target):
            stream.write(line.encode(errors="backslashreplace"))


def _rows(corpus: ParsedFiles, measures: Measures) -> Iterator[list[Any]]:
    yield ["doc_id", *measures.columns]
    written = skipped = False
    sentences = corpus.sentences(measures.layers, optional=measures.optional)
    for document, items in groupby(sentences, itemgetter(0)):
        try:
            values = measures.of(sentence for _, sentence in items)
        except InputError as error:
            corpus.handle(error)
            document.whole = False
        if document.whole:
            yield [document.id, *[value and round(value, _DECIMALS) for value in values]]
        else:
            name = document.id or document.source
            logging.getLogger("srcy").warning("%s has no row, as a part of it was skipped", name)
        written, skipped = written or document.whole, skipped or not document.whole
    if skipped and not written:
        raise SrcyError("all of the input was skipped, so nothing is written")


def _read_patterns(path: str) -> dict[str, Pattern]:
    patterns = {}
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if not line or line.startswith("#"):
            continue
        try:
            if not (parts := _NAMED_PATTERN.fullmatch(line)):
                raise SettingError("write a column's name, a space and then its pattern")
            name, text = parts.groups()
            if name in patterns or name in ("doc_id", *COLUMNS):
                raise SettingError(f"there is a column {name} already: choose another name")
            patterns[name] = semgrex(text) if _IS_SEMGREX.match(text) else tregex(text)
        except SettingError as error:
            raise SettingError(f"{source_name(path)}:{number}: {error}") from None
    return patterns
