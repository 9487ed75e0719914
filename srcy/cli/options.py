"""Options that several commands share."""

import argparse
import glob
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from srcy.errors import InputError, SrcyError, counted
from srcy.formats import streams
from srcy.formats.paths import DOCUMENTS, STANDARD_STREAM, TABLES
from srcy.formats.policy import Handler, error_handler
from srcy.jobs.corpus import ParsedFiles
from srcy.jobs.overwrite import check_output
from srcy.jobs.processors import usable_processors
from srcy.jobs.settings import Settings
from srcy.jobs.sources import PassedOverError
from srcy.model.file import BUNDLED, DEFAULT_MODEL
from srcy.model.model import PRECISIONS
from srcy.model.tokenizer import NEWLINES

_INPUTS = ("text", "lines", "tokens", "jsonl", "conllu", "brackets", "iob2", *TABLES, *DOCUMENTS)
_MODELS = f"{', '.join(BUNDLED)}, an installed model or a file"
MODEL_HELP = f"{_MODELS} (default: {DEFAULT_MODEL})"
_BY_LANGUAGE = f"{_MODELS} (default: one for the text's language, {DEFAULT_MODEL} for English)"
THREADS_HELP = "that parse (default: as many as the processors that srcy may use)"


def add_model(parser: argparse.ArgumentParser, help: str = _BY_LANGUAGE) -> None:
    parser.add_argument("--model", metavar="NAME|PATH", help=help)
    parser.add_argument("--precision", choices=PRECISIONS, help="default: the model's own")
    parser.add_argument(
        "--beam",
        type=count,
        metavar="N",
        help="search this wide; 1 is greedy (default: the model's)",
    )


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


def add_corpus(parser: argparse.ArgumentParser) -> None:
    """The options of a command that reads any input, and may parse it."""
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: standard input)"
    )
    add_model(parser)
    parser.add_argument("--from", dest="source", choices=_INPUTS, help="default: by extension")
    parser.add_argument(
        "--newlines",
        choices=NEWLINES,
        default="auto",
        help="when one line break ends a sentence: at list items and Markdown headings (auto, the "
        "default), never (space) or always (sentence)",
    )
    parser.add_argument(
        "--text-field", metavar="NAME", help="of a table or JSON record (default: text)"
    )
    parser.add_argument(
        "--id-field", metavar="NAME", help="names each document (default: id, if there is one)"
    )
    parser.add_argument(
        "--quotes",
        choices=("csv", "none"),
        help="whether a table's quotes enclose cells or are text (default: as the table shows)",
    )
    parser.add_argument("--threads", type=count, metavar="N", help=THREADS_HELP)
    add_reading(parser)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, at least 1")
    return int(text)


def input_paths(options: argparse.Namespace) -> list[str]:
    """Windows' shells leave wildcards to the program. No name there can have `*` or `?`."""
    paths: list[str] = options.paths or [STANDARD_STREAM]
    if not streams.WINDOWS:
        return paths
    patterns = ((path, path.replace("[", "[[]")) for path in paths)
    return [name for path, pattern in patterns for name in sorted(glob.glob(pattern)) or [path]]  # noqa: PTH207


def threads_of(options: argparse.Namespace) -> int:
    return options.threads or usable_processors()


def settings_of(options: argparse.Namespace) -> Settings:
    return Settings(
        **{k: v for k, v in vars(options).items() if k in Settings.__dataclass_fields__}
    )


@contextmanager
def opened_corpus(options: argparse.Namespace) -> Iterator[ParsedFiles]:
    """Opens the command's input, after checking that the output would overwrite none of it."""
    paths, output = input_paths(options), getattr(options, "output", STANDARD_STREAM)
    check_output(output, paths, source=options.source, model=options.model)
    with counted_skips(options) as handle:
        yield ParsedFiles(paths, settings_of(options), handle, threads_of(options))


@contextmanager
def counted_skips(options: argparse.Namespace) -> Iterator[Handler]:
    """The handler for `--on-error`. At the end, it counts what was skipped or passed over."""
    handle, logger = error_handler(options.on_error), logging.getLogger("srcy")
    skipped = passed_over = 0

    def counting(error: InputError) -> None:
        nonlocal skipped, passed_over
        if isinstance(error, PassedOverError):
            logger.error("failed: %s", error)
            passed_over += 1
        else:
            handle(error)
            skipped += 1

    try:
        yield counting
    finally:
        if skipped:
            logger.warning("skipped %s in all", counted(skipped, "item"))
    if passed_over:
        raise SrcyError(f"{passed_over} of the files or folders could not be read: the rest were")
