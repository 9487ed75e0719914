"""Train a model on treebanks."""

import argparse
import logging
import os
import re
from pathlib import Path

from srcy.cli.options import add_reading, counted_skips
from srcy.errors import SettingError, SrcyError
from srcy.formats.paths import compression_of
from srcy.formats.streams import check_writable, is_stream
from srcy.jobs.overwrite import check_output
from srcy.model.config import Config
from srcy.model.presets import PRESETS
from srcy.training.checkpoint import exists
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
    parser.add_argument("--log", metavar="PATH", help="write each epoch's scores as JSON lines")
    add_reading(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")


def run(options: argparse.Namespace) -> None:
    if options.preset is None and options.init is None:
        raise SettingError(f"give --init, or --preset with one of {', '.join(PRESETS)}")
    fields = dict(map(_setting, options.set))
    weighted = [_weighted(path) for path in options.train]
    files = ("word_vectors", "head_rules", "lexicon", "word_classes", "word_list")
    named = [fields[name] for name in files if fields.get(name)]
    _check_outputs(options, [*(path for path, _ in weighted), *options.dev, *named])
    # A device or a pipe has no folder to keep a checkpoint in.
    checkpoint = None if is_stream(options.output) else Path(f"{options.output}.checkpoint")
    if checkpoint and exists(checkpoint) and not options.resume:
        raise SrcyError(f"{checkpoint} holds an unfinished run: add --resume, or delete it")
    with counted_skips(options) as handle:
        parser = train(
            options.preset,
            weighted,
            options.dev,
            init=options.init,
            checkpoint=checkpoint,
            resume=options.resume and checkpoint is not None,
            log=options.log,
            encoding=options.encoding,
            on_error=handle,
            **fields,
        )
    parser.save(options.output)
    if checkpoint:
        for path in filter(exists, (tagger_cache_of(checkpoint), checkpoint)):
            path.unlink()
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


def _check_outputs(options: argparse.Namespace, inputs: list[str]) -> None:
    """Fails early if an output cannot be written, or would overwrite the training data."""
    path = options.output
    if path == "-" or path.endswith(("/", os.sep)) or Path(path).is_dir():
        raise SettingError(f"-o must name a file, not {path!r}")
    if extension := compression_of(path):
        raise SettingError(f"a model is not compressed: leave {extension} off -o {path}")
    check_writable(path)
    check_output(path, inputs, writes="model")
    if options.log:
        check_output(options.log, inputs, model=options.init)
        if os.path.realpath(options.log) in map(os.path.realpath, (path, f"{path}.checkpoint")):
            raise SettingError(f"--log would overwrite {options.log}: give it a file of its own")
