"""The files that a command reads, each with the name that its documents and its output take."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from srcy.formats.folders import files
from srcy.formats.paths import STANDARD_STREAM
from srcy.formats.policy import Handler, UnreadableError
from srcy.jobs.settings import Settings


class Input(NamedTuple):
    path: str
    # The path relative to the inputs' common folder, or "" for standard input.
    name: str
    in_folder: bool = False


class PassedOverError(UnreadableError):
    """An entry of a folder that cannot be read. It fails the run once the rest is done."""


def find_inputs(
    paths: Sequence[str], settings: Settings, handle: Handler, output: str | None = None
) -> list[Input]:
    """The files that `paths` stand for, apart from the folder `output`."""
    found = [
        (name, name != path)
        for path in paths
        for name in files(
            path,
            settings.source,
            "text",
            records=settings.text_field is not None,
            output=output,
            handle=lambda error: handle(PassedOverError(*error.args)),
        )
    ]
    named = [_absolute(path) for path in paths if path != STANDARD_STREAM]
    root = common_folder([path if os.path.isdir(path) else path.parent for path in named])  # noqa: PTH112
    return [
        Input(name, "" if name == STANDARD_STREAM else name_under(root, _absolute(name)), listed)
        for name, listed in found
    ]


def common_folder(folders: Sequence[PurePath]) -> PurePath | None:
    """The deepest folder that holds all the paths. On Windows, paths on two drives have none."""
    candidates = [folders[0], *folders[0].parents] if folders else []
    distinct = set(folders)
    return next((top for top in candidates if all(f.is_relative_to(top) for f in distinct)), None)


def name_under(root: PurePath | None, path: PurePath) -> str:
    if root is not None:
        return path.relative_to(root).as_posix()
    drive = path.drive.replace("\\", "/").strip("/?.").replace(":", "")
    return "/".join([drive, *path.parts[1:]])


def _absolute(path: str) -> Path:
    # Links are not followed: the names are those that the user sees.
    return Path(os.path.abspath(path))  # noqa: PTH100
