"""The arguments of `srcy compare`, and its run."""

import argparse
import json
from pathlib import Path

from srcy.cli.compare.page import page
from srcy.cli.compare.tables import tables, text
from srcy.cli.options import add_reading, counted_skips
from srcy.cli.score import add_scoring, read_sides
from srcy.errors import SettingError
from srcy.formats.paths import compression_of, source_name
from srcy.formats.streams import atomic_file, check_writable
from srcy.jobs.overwrite import check_output
from srcy.metrics.comparison import System, summary

EXAMPLE = "srcy compare gold.conllu old.conllu new.conllu -o differences.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a CoNLL-U or bracket file, or a folder")
    parser.add_argument("a", metavar="A", help="a parser's output: the same sentences, in order")
    parser.add_argument("b", metavar="B", nargs="?", help="another's, to test against A")
    add_scoring(parser, breakdowns=False)
    add_reading(parser)
    parser.add_argument(
        "-o", "--output", metavar="PAGE.html", help="also draw the sentences that have errors"
    )


def run(options: argparse.Namespace) -> None:
    paths = [path for path in (options.gold, options.a, options.b) if path is not None]
    if options.output is not None:
        _check_output(options.output)
        check_output(options.output, paths)
    with counted_skips(options) as handle:
        gold, *sides = read_sides(paths, options.encoding, handle)
    systems = [
        System(gold, side, punctuation=not options.no_punct, subtypes=options.subtypes)
        for side in sides
    ]
    figures = summary(systems)
    shown = tables(figures, [source_name(path) for path in paths])
    if options.output is not None:
        with atomic_file(options.output) as stream:
            for piece in page(shown, gold, systems):
                stream.write(piece.encode())
    print(json.dumps(figures) if options.json else text(shown))


def _check_output(name: str) -> None:
    """Stops `-o` from overwriting a treebank, such as one that was meant as the argument B."""
    suffix = Path(Path(name).stem if compression_of(name) else name).suffix
    if suffix.lower() not in (".html", ".htm"):
        raise SettingError(
            f"-o writes a page of trees, so {name} must end in .html: "
            "the scores go to standard output"
        )
    check_writable(name)
