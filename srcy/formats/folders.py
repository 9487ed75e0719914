"""Which files a path stands for."""

import logging
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from srcy.errors import InputError, SettingError, counted
from srcy.formats import paths
from srcy.formats.document import Need
from srcy.formats.paths import StrPath, extension_of, format_of
from srcy.formats.policy import Handler, UnreadableError, stop

_NOTES = ("readme", "licen", "contributing", "changelog")


def files(
    path: StrPath,
    format: str | None = None,
    need: Need = "sentences",
    *,
    records: bool = False,
    output: StrPath | None = None,
    handle: Handler = stop,
) -> list[str]:
    """Return `path` itself, or the input under a folder in order. A warning counts the rest.

    `records` says that fields have been named. `output` is a folder that gets a file for each one.
    `handle` is given the error of each folder inside that cannot be read.
    """
    name = os.fspath(path)
    paths.check_local(name)
    writing = {identity(sys.stdout), identity(sys.stderr)} - {None}
    if identity(sys.stdin if name == paths.STANDARD_STREAM else name) in writing:
        cause = "this run writes to it, so it cannot also be read: redirect to another file"
        raise SettingError(f"{paths.source_name(name)}: {cause}")
    try:
        if name == paths.STANDARD_STREAM or not stat.S_ISDIR(os.stat(name).st_mode):  # noqa: PTH116 - Path takes "" for "."
            return [name]
    except OSError as error:
        raise _unreadable(error) from None

    found = sorted(walk(name, output, handle), key=_order)
    visible = [
        f for f in found if not _is_hidden(f.relative_to(name)) and identity(f) not in writing
    ]
    if format:
        texts = {f for f in visible if format_of(f) in (None, "text", "markdown")}
        plain = {f for f in texts if not paths.foreign_format(f)}
        chosen = {f for f in visible if format_of(f) == format.replace("lines", "text")}
        if format in ("text", "lines"):
            chosen |= {f for f in texts if format_of(f)}
        elif format in paths.MARKUP and (records or not chosen):
            chosen = _chosen({f for f in visible if format_of(f) in paths.RECORDS}, need)
        chosen = chosen or plain
    else:
        wanted = paths.RECORDS if records else paths.EXTENSIONS
        chosen = _chosen({f for f in visible if format_of(f) in wanted}, need)
        if need != "sentences" and (kinds := _clashing_kinds(chosen, apart=output is not None)):
            cause = f"has files of several kinds ({kinds}): choose one with --from"
            raise SettingError(f"{name} {cause}")
    if not chosen:
        known = paths.EXTENSIONS.get(format or "") or [x[0] for x in paths.EXTENSIONS.values()]
        cause = f"the folder has no file that ends in {', '.join(known)}"
        raise InputError(f"{cause}: name the files, or give --from", name)
    if rest := [file for file in found if file not in chosen and not _is_note(file)]:
        count = counted(len(rest), "file")
        message = "left out %s in %s, such as %s: name a file to have it read"
        logging.getLogger("srcy").warning(message, count, name, min(map(str, rest)))
    return [str(file) for file in found if file in chosen]


def identity(file: StrPath | IO[Any] | None) -> tuple[int, int] | None:
    """The (device, inode) of a regular file or an open stream, or None."""
    try:
        place = file if isinstance(file, str | os.PathLike) else file.fileno()  # type: ignore[union-attr]
        status = os.stat(place)  # noqa: PTH116
    except (OSError, ValueError, AttributeError):
        return None
    # Some file systems on Windows give every file the number 0.
    regular = stat.S_ISREG(status.st_mode) and status.st_ino
    return (status.st_dev, status.st_ino) if regular else None


def _chosen(found: set[Path], need: Need) -> set[Path]:
    texts = {file for file in found if format_of(file) in paths.PROSE}
    loose = {file for file in found if extension_of(file) == ".json"}
    if need == "sentences":
        data = loose | {file for file in found if format_of(file) in paths.TABLES}
        return found - texts - data or data or {f for f in texts if extension_of(f) == ".txt"}
    found = found if found == texts else {file for file in found if not _is_note(file)}
    # Beside more files of other kinds, a .json file is their metadata.
    return found - loose if 2 * len(loose) < len(found) else found


def _clashing_kinds(found: set[Path], *, apart: bool) -> str:
    """The count of files in each format, if the formats may be copies of the same documents, or
    metadata."""
    kinds = Counter(map(format_of, sorted(found)))
    named = {(file.with_name(file.name.partition(".")[0]), format_of(file)) for file in found}
    distinct = apart or len(named) == len(dict(named))
    if len(kinds) < 2 or (distinct and kinds.keys() <= {*paths.PROSE, "tokens", "jsonl"}):
        return ""
    return ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())


def _is_hidden(file: Path) -> bool:
    """In a Parquet data set, a name that starts with _ is no part of the data either."""
    marks = (".", "_") if format_of(file) == "parquet" else "."
    return any(part.startswith(marks) for part in file.parts)


def _is_note(file: Path) -> bool:
    return format_of(file) in paths.PROSE and file.name.lower().startswith(_NOTES)


def _order(file: Path) -> list[str]:
    """By name, but with the parts of a Parquet data set in the order of their numbers."""
    digits = "[0-9]+" if format_of(file) == "parquet" else "(?!)"
    return [re.sub(digits, lambda number: number[0].zfill(20), part) for part in file.parts]


def walk(folder: str, without: StrPath | None, handle: Handler) -> Iterator[Path]:
    """Lists a folder tree. It skips hidden folders, and hidden files unless they look like
    input."""
    # Links are followed, as treebank splits are often folders of links; `seen` ends their loops.
    seen = set() if without is None else {os.path.realpath(without)}
    entries = os.walk(folder, onerror=lambda error: handle(_unreadable(error)), followlinks=True)
    for parent, folders, names in entries:
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in names if name[0] != "." or format_of(name))


def _unreadable(error: OSError) -> UnreadableError:
    return UnreadableError(f"cannot read it: {error.strerror}", error.filename)
