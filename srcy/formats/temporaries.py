"""The hidden files that outputs are written to. A lock tells one in use from one that was
abandoned. Windows needs no lock: an open file cannot be removed there."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_KEPT = 40  # characters of the output's name
_NAME = re.compile(r"\.(.+)\.[0-9a-f]{12}\.tmp", re.DOTALL)


@contextmanager
def held_temporary(target: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file beside `target`, which is removed after the block unless it has been renamed."""
    while True:
        # Hidden, so that one left by a killed process is never read as part of its folder.
        path = target.with_name(f".{target.name[:_KEPT]}.{os.urandom(6).hex()}.tmp")
        try:
            with path.open("xb") as file:
                if sys.platform != "win32":
                    with suppress(OSError):  # with no locks here, nobody can remove it either
                        fcntl.flock(file, fcntl.LOCK_EX)
                if path.exists():  # or another run removed it before it was locked
                    yield path, file
                    return
        finally:
            path.unlink(missing_ok=True)


def remove_abandoned(targets: Iterable[Path]) -> None:
    """Remove the temporary files that killed processes left for these outputs."""
    starts = {(target.parent, target.name[:_KEPT]) for target in targets}
    for folder in {folder for folder, _ in starts}:
        for path in folder.glob(".*.tmp"):
            if (match := _NAME.fullmatch(path.name)) and (folder, match[1]) in starts:
                with suppress(OSError):
                    _remove_unless_held(path)


def _remove_unless_held(path: Path) -> None:
    if sys.platform == "win32":
        path.unlink()
    else:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            path.unlink()
