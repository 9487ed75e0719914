"""Where each input's output goes in a folder, so that no input and no other output is lost."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from srcy.errors import SettingError, SrcyError
from srcy.formats.paths import (
    EXTENSIONS,
    STANDARD_STREAM,
    check_local,
    compression_of,
    extension_of,
    format_of,
)
from srcy.formats.policy import Handler
from srcy.jobs.record import RECORD
from srcy.jobs.settings import Settings
from srcy.jobs.sources import find_inputs
from srcy.jobs.tasks import Task


def names_a_folder(output: str) -> bool:
    named = output not in ("", STANDARD_STREAM)
    return named and (output.endswith(("/", os.sep)) or os.path.isdir(output))  # noqa: PTH112


def plan(
    paths: Sequence[str], folder: str, settings: Settings, target: str, handle: Handler
) -> list[Task]:
    """One task an input file. `folder` is made, and mirrors the folder that holds all `paths`."""
    check_local(folder)
    if STANDARD_STREAM in paths:
        raise SettingError(
            f"standard input has no name to take into the folder {folder}: "
            "name the input files, or give -o a file"
        )
    real = _real(folder)
    sources = [_real(path) for path in paths if Path(path).is_dir()]
    inside = any(real.is_relative_to(source) for source in sources)
    if real in sources or (inside and not _holds_only_output(real)):
        raise _among_the_input(folder)

    # A file that is named twice is parsed once.
    inputs = {input.name: input for input in find_inputs(paths, settings, handle, folder)}
    outputs = _output_names(list(map(Path, inputs)), EXTENSIONS[target.replace("lines", "text")][0])
    tasks = [
        Task(input, folder, output.as_posix())
        for input, output in zip(inputs.values(), outputs, strict=True)
    ]
    _check_apart(tasks, folder, [source for source in sources if not real.is_relative_to(source)])

    try:
        real.mkdir(parents=True, exist_ok=True)
        (real / RECORD).touch()
    except OSError as error:
        raise SrcyError(f"{folder}: cannot make this folder: {error.strerror}") from None
    return tasks


def _output_names(inputs: Sequence[Path], extension: str) -> list[Path]:
    """Each name with a new extension. Names that would then collide keep the old extension too."""

    def renamed(path: Path, whole: bool) -> Path:
        compression = path.suffix if compression_of(path) else ""
        name = path.name.removesuffix(compression)
        suffix = (
            ".conllup" if (extension, extension_of(path)) == (".conllu", ".conllup") else extension
        )
        if not whole and format_of(path):
            name = Path(name).stem
        return path.with_name(name + suffix + ("" if suffix == ".parquet" else compression))

    outputs = [renamed(path, whole=False) for path in inputs]
    while True:
        # Some file systems ignore case. Whole names differ wherever the inputs' names do.
        uses = Counter(str(output).casefold() for output in outputs)
        apart = [
            renamed(path, whole=True) if uses[str(output).casefold()] > 1 else output
            for path, output in zip(inputs, outputs, strict=True)
        ]
        if apart == outputs:
            return outputs
        outputs = apart


def _check_apart(tasks: Sequence[Task], folder: str, sources: Sequence[Path]) -> None:
    """Refuses output beside or among the inputs, where a file with an output's name could be gold
    data."""
    taken = {_real(task.input.path).parent for task in tasks}
    taken.update(map(_real, {Path(task.input.path).parent for task in tasks}))
    for parent in {_real(task.output).parent for task in tasks}:
        if parent in taken or any(map(parent.is_relative_to, sources)):
            raise _among_the_input(folder)


def _holds_only_output(folder: Path) -> bool:
    return not folder.is_dir() or (folder / RECORD).exists() or not any(folder.iterdir())


def _among_the_input(folder: str) -> SettingError:
    return SettingError(
        f"output in {folder} would lie among the input, where it could replace a file or be "
        f"parsed again: give -o a new folder, such as {Path(folder, 'parsed')}{os.sep}"
    )


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
