"""The one rule for what a command's output may replace."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from srcy.errors import InputError, SettingError, SrcyError
from srcy.formats.folders import identity, walk
from srcy.formats.paths import STANDARD_STREAM, check_local, extension_of, format_of
from srcy.formats.policy import Handler
from srcy.formats.streams import is_stream
from srcy.model.file import locate

# srcy writes these as it reads them. A table of texts, say, would come back as one of words.
_REWRITABLE = ("conllu", "brackets", "jsonl")
_NEVER_REWRITTEN = (".json", ".psd")


def check_output(
    output: str,
    paths: Iterable[str],
    *,
    writes: str | None = None,
    source: str | None = None,
    model: str | None = None,
) -> bool:
    """Refuse an output, or a standard output, that is a model or one of the command's inputs.

    `paths` are the input files and folders, `source` is `--from`, and `model` the model in use.
    `writes` is the output's format. A "model" may replace a model, and a file that is named as an
    input may be rewritten in its own format. Returns whether it is: see `without_skips`.
    """
    check_local(output)
    written = identity(sys.stdout if output == STANDARD_STREAM else output)
    if written is None:
        return False
    place = "standard output" if output == STANDARD_STREAM else output
    if writes != "model" and (written == _model_identity(model) or _is_model(output)):
        raise SettingError(f"{place} is a model, which would be lost: write to another file")
    in_place = False
    for path in paths:
        if path != STANDARD_STREAM and Path(path).is_dir():
            inputs = (
                file for file in walk(path, None, lambda _: None) if source or format_of(file)
            )
            if output != STANDARD_STREAM and written in map(identity, inputs):
                raise SettingError(
                    f"{output} is among the files of an input folder, so it would be read and "
                    "then replaced: delete it first, or write somewhere else"
                )
        elif written == identity(sys.stdin if path == STANDARD_STREAM else path):
            same = writes == (source or format_of(path)) and writes in _REWRITABLE
            if is_stream(output) or not same or extension_of(output) in _NEVER_REWRITTEN:
                raise SettingError(
                    f"{place} is an input, which would be lost: write to another file"
                )
            in_place = True
    return in_place


def without_skips(output: str) -> Handler:
    """The error handler for a run that rewrites its input. It never skips, as that would erase the
    item."""

    def refuse(error: InputError) -> None:
        raise SrcyError(f"{error}. Skipping it would erase it from {output}: write to another file")

    return refuse


def _model_identity(model: str | None) -> tuple[int, int] | None:
    with suppress(SrcyError):  # loading it will say why
        return identity(locate(model)) if model else None
    return None


def _is_model(output: str) -> bool:
    """Models and checkpoints are safetensors files, whose index opens with our metadata."""
    if is_stream(output) or not os.access(output, os.R_OK):
        return False
    with Path(output).open("rb") as file:
        return file.read(64)[8:].startswith(b'{"__metadata__":{"srcy":')
