"""Options that several commands share."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from srcy.errors import InputError
from srcy.formats.policy import Handler, error_handler
from srcy.model.file import BUNDLED, DEFAULT_MODEL

MODEL_HELP = f"{', '.join(BUNDLED)} or a model file (default: {DEFAULT_MODEL})"


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME|PATH", help=MODEL_HELP)


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)"
    )
    parser.add_argument(
        "--on-error",
        choices=("stop", "skip"),
        default="stop",
        help="stop at a bad item of input, or name it and go on (default: stop)",
    )


def add_scoring(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-punct", action="store_true", help="leave punctuation out of UAS and LAS"
    )
    parser.add_argument("--by", choices=("label", "length"), help="add a table for each")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


@contextmanager
def counted_skips(options: argparse.Namespace) -> Iterator[Handler]:
    """The handler for `--on-error`. At the end, says how many items it skipped."""
    handle = error_handler(options.on_error)
    count = 0

    def counting(error: InputError) -> None:
        nonlocal count
        handle(error)
        count += 1

    yield counting
    if count:
        logging.getLogger("srcy").warning("skipped %d item%s in all", count, "s" * (count > 1))
