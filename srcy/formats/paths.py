"""What a path's name says about its contents, and which files a folder stands for."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from srcy.errors import InputError

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
EXTENSIONS = {
    "conllu": (".conllu", ".conll", ".conllx"),
    "brackets": (".mrg", ".ptb", ".tree", ".trees", ".brackets", ".parse"),
    "jsonl": (".jsonl", ".ndjson"),
    "tokens": (".tok", ".tokens"),
    "text": (".txt",),
}
_FORMATS = {extension: name for name, group in EXTENSIONS.items() for extension in group}


def compression_of(path: StrPath) -> str | None:
    """Return ".gz", ".xz", ".bz2" or None."""
    suffix = Path(path).suffix.lower()
    return suffix if suffix in (".gz", ".xz", ".bz2") else None


def format_of(path: StrPath) -> str | None:
    """Return the format that the extension names, under any compression, or None."""
    name = Path(Path(path).stem if compression_of(path) else path)
    return _FORMATS.get(name.suffix.lower())


def source_name(path: StrPath) -> str:
    """Return what messages call this input."""
    return "<stdin>" if os.fspath(path) == STANDARD_STREAM else os.fspath(path)


def files(
    path: StrPath, format: str | None = None, *, without: StrPath | None = None, text: bool = False
) -> list[str]:
    """Return `path` itself or, for a folder, the files under it that have a known extension.

    With a `format`, a folder gives the files with that format's extensions; if it has none, those
    whose names claim no other structure. Files are sorted, and hidden ones are left out, as is
    the folder `without`. `text` says that the caller can use running text.
    """
    name = os.fspath(path)
    if name == STANDARD_STREAM:
        return [name]
    try:
        os.stat(name)  # noqa: PTH116 - Path would take "" for the current folder
    except OSError as error:
        _unreadable(error)
    if not Path(name).is_dir():
        return [name]
    walked = sorted(_walk(name, without), key=lambda file: file.parts)
    found = [(str(file), format_of(file)) for file in walked]
    if format is None:
        notes = _treebank_notes(found, text)
        chosen = [file for file, own in found if own is not None and file not in notes]
    else:
        wanted = "text" if format == "lines" else format
        chosen = [file for file, own in found if own == wanted]
        chosen = chosen or [file for file, own in found if own in (None, "text")]
    if not chosen:
        extensions = ", ".join(EXTENSIONS.get(format or "", _FORMATS))
        raise InputError(f"the folder has no file that ends in {extensions}: name the files", name)
    return chosen


def _treebank_notes(found: list[tuple[str, str | None]], text: bool) -> set[str]:
    """The text files that are taken for a treebank's licence, README or raw text."""
    treebanks = {Path(file).parent for file, own in found if own in ("conllu", "brackets")}
    notes = {file for file, own in found if own == "text" and treebanks}
    if text and (notes := {file for file in notes if Path(file).parent in treebanks}):
        logging.getLogger("srcy").warning(
            "left out %d .txt beside treebank files, such as %s: --from text reads those instead",
            *(len(notes), min(notes)),
        )
    return notes


def _walk(folder: str, without: StrPath | None) -> Iterator[Path]:
    # Links are followed, as treebank splits are often folders of links; `seen` ends their loops.
    seen = set() if without is None else {os.path.realpath(without)}
    for parent, folders, names in os.walk(folder, onerror=_unreadable, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _unreadable(error: OSError) -> NoReturn:
    raise InputError(f"cannot read it: {error.strerror}", error.filename) from None
