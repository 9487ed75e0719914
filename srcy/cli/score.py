"""Score predicted trees against gold ones."""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from srcy.cli.options import add_reading, counted_skips
from srcy.errors import InputError, SettingError
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler
from srcy.formats.reader import read
from srcy.metrics import score
from srcy.sentence import Sentence

EXAMPLE = "srcy score gold.mrg predicted.mrg --by label"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a CoNLL-U or bracket file, or a folder")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in order")
    add_scoring(parser)
    add_reading(parser)


def add_scoring(parser: argparse.ArgumentParser, *, breakdowns: bool = True) -> None:
    parser.add_argument(
        "--no-punct", action="store_true", help="leave punctuation out of UAS and LAS"
    )
    parser.add_argument("--subtypes", action="store_true", help="tell nsubj:pass from nsubj")
    if breakdowns:
        parser.add_argument("--by", choices=("label", "length"), help="add a table for each")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> None:
    with counted_skips(options) as handle:
        gold, predicted = read_sides([options.gold, options.predicted], options.encoding, handle)
        report(gold, predicted, options)


def read_sides(paths: Sequence[str], encoding: str, handle: Handler) -> list[list[Sentence]]:
    """Each path's sentences. One that is skipped on any side is left out of the others too."""
    if paths.count(STANDARD_STREAM) > 1:
        raise SettingError("standard input can be read once: give the others as files")
    sides = [_with_gaps(path, encoding, handle) for path in paths]
    skipped = {i for side in sides for i, item in enumerate(side) if item is None}
    return [
        [item for i, item in enumerate(side) if item is not None and i not in skipped]
        for side in sides
    ]


def _with_gaps(path: str, encoding: str, handle: Handler) -> list[Sentence | None]:
    items: list[Sentence | None] = []

    def skip(error: InputError) -> None:
        handle(error)
        items.append(None)

    for sentence in read(path, None, encoding, skip):
        items.append(sentence)
    return items


def report(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    options: argparse.Namespace,
    *,
    raw: bool = False,
) -> None:
    scores = score(
        gold,
        predicted,
        punctuation=not options.no_punct,
        by=options.by,
        raw=raw,
        subtypes=options.subtypes,
        crossing=True,
    )
    print(json.dumps(scores) if options.json else "\n".join(_lines(scores)))


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    longest = max(10, *map(len, scores))
    for name, value in scores.items():
        if not isinstance(value, dict):
            yield f"{name:<{longest}}{value:7.2f}"
            continue
        for layer, table in value.items():
            width = max(map(len, [layer, *table]))
            yield f"\n{layer:<{width}}  precision  recall      f1    gold  predicted"
            for group, row in table.items():
                yield (
                    f"{group:<{width}}{row['precision']:11.2f}{row['recall']:8.2f}{row['f1']:8.2f}"
                    f"{row['gold']:8d}{row['predicted']:11d}"
                )
