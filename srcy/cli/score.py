"""Score predicted trees against gold ones."""

import argparse
import json
from collections.abc import Iterable, Iterator
from typing import Any

from srcy.cli.options import add_reading, add_scoring, counted_skips
from srcy.errors import InputError
from srcy.formats import read
from srcy.formats.policy import Handler
from srcy.metrics import score
from srcy.sentence import Sentence

EXAMPLE = "srcy score gold.mrg predicted.mrg --by label"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a CoNLL-U or bracket file, or a folder")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same sentences, in order")
    add_scoring(parser)
    add_reading(parser)


def run(options: argparse.Namespace) -> None:
    with counted_skips(options) as handle:
        gold, predicted = (
            _with_gaps(path, options.encoding, handle) for path in (options.gold, options.predicted)
        )
        # A sentence that is skipped on one side is left out of the other too.
        skipped = {i for side in (gold, predicted) for i, item in enumerate(side) if item is None}
        gold_kept, predicted_kept = (
            [item for i, item in enumerate(side) if item is not None and i not in skipped]
            for side in (gold, predicted)
        )
        report(gold_kept, predicted_kept, options)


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
    scores = score(gold, predicted, punctuation=not options.no_punct, by=options.by, raw=raw)
    print(json.dumps(scores) if options.json else "\n".join(_lines(scores)))


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    for name, value in scores.items():
        if not isinstance(value, dict):
            yield f"{name:<10}{value:7.2f}"
            continue
        for layer, table in value.items():
            width = max(map(len, [layer, *table]))
            yield f"\n{layer:<{width}}  precision  recall      f1    gold  predicted"
            for group, row in table.items():
                yield (
                    f"{group:<{width}}{row['precision']:11.2f}{row['recall']:8.2f}{row['f1']:8.2f}"
                    f"{row['gold']:8d}{row['predicted']:11d}"
                )
