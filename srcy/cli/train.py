"""Train a model on treebanks."""

import argparse
import logging
import os
import re
import tempfile
from pathlib import Path

from srcy.cli.options import add_reading, counted_skips
from srcy.errors import SettingError, SrcyError
from srcy.model.config import Config
from srcy.model.presets import PRESETS
from srcy.training.run import tagger_cache_of, train

EXAMPLE = "srcy train --preset accurate --train train.conllu --dev dev.conllu -o my.srcy"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help=", ".join(PRESETS))
    parser.add_argument(
        "--train",
        nargs="+",
        action="extend",
        required=True,
        metavar="PATH",
        help="CoNLL-U or bracket files, or folders of them; PATH:2 counts twice",
    )
    parser.add_argument(
        "--dev",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="treebanks that pick the best epoch",
    )
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting of the preset, such as epochs, hidden or seed",
    )
    parser.add_argument("--init", metavar="MODEL", help="fine-tune this model")
    parser.add_argument("--resume", action="store_true", help="go on from MODEL.checkpoint")
    add_reading(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")


def run(options: argparse.Namespace) -> None:
    if options.preset is None and options.init is None:
        raise SettingError(f"give --init, or --preset with one of {', '.join(PRESETS)}")
    fields = dict(map(_setting, options.set))
    _check_output(options.output)
    checkpoint = Path(f"{options.output}.checkpoint")
    if checkpoint.exists() and not options.resume:
        raise SrcyError(f"{checkpoint} holds an unfinished run: add --resume, or delete it")
    with counted_skips(options) as handle:
        parser = train(
            options.preset,
            [_weighted(path) for path in options.train],
            options.dev,
            init=options.init,
            checkpoint=checkpoint,
            resume=options.resume,
            encoding=options.encoding,
            on_error=handle,
            **fields,
        )
    parser.save(options.output)
    checkpoint.unlink()
    tagger_cache_of(checkpoint).unlink(missing_ok=True)
    logging.getLogger("srcy").info("wrote %s", options.output)


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise SettingError(f"--set takes KEY=VALUE, not {text!r}")
    Config.type_of(key)
    return key, value


def _weighted(text: str) -> tuple[str, float]:
    match = re.fullmatch(r"(.+):([0-9]*\.?[0-9]+)", text)
    if match is None or os.path.lexists(text):
        return text, 1
    return match[1], float(match[2])


def _check_output(path: str) -> None:
    """Hours of training must not end in a file that cannot be written."""
    if path == "-" or path.endswith(("/", os.sep)) or Path(path).is_dir():
        raise SettingError(f"-o must name a file, not {path!r}")
    try:
        tempfile.TemporaryFile(dir=Path(path).parent).close()
    except OSError as error:
        raise SrcyError(f"cannot write {path}: {error.strerror}") from None
