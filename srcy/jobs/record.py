"""The record, in an output folder, of what each output was made from.

It is JSON lines, and only ever added to, so that a kill or a second job at once cannot spoil it.
An output's last line counts. Each version of an output gets a line before it replaces the old one,
so a file that no line describes has been edited.
"""

import hashlib
import json
import os
import stat
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

RECORD = ".srcy-output"

Entry = dict[str, Any]


class FolderRecord:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.entries: dict[str, Entry] = {}
        self._versions: defaultdict[str, list[Entry]] = defaultdict(list)
        with (self.folder / RECORD).open("rb") as lines:
            for line in lines:
                with suppress(ValueError, KeyError, TypeError):  # a line that a kill cut short
                    entry = json.loads(line)
                    self.entries[entry["output"]] = entry
                    self._versions[entry["output"]].append(dict(entry["written"]))

    def is_unedited(self, key: str, now: Entry | None) -> bool:
        """Whether an output with this stamp is missing or is as srcy wrote it. 0.1.0 recorded no
        checksum."""
        return now is None or any(
            old["sha256"] == now["sha256"] if "sha256" in old else old.items() <= now.items()
            for old in self._versions[key]
        )


def add_entry(folder: str, entry: Entry, *, sync: bool) -> None:
    with Path(folder, RECORD).open("ab", buffering=0) as file:
        # The line break comes first, in case the previous line was cut short.
        file.write(f"\n{json.dumps(entry)}".encode())
        if sync:
            os.fsync(file.fileno())


def stamp(path: str | Path, n_bytes: int = 0) -> Entry | None:
    """A regular file's size, time, and the SHA-256 of its first `n_bytes`, or with -1 of all."""
    with suppress(OSError):
        if stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116
            result: Entry = {"size": status.st_size, "time": status.st_mtime_ns}
            with Path(path).open("rb") as file:
                digest = (
                    hashlib.file_digest(file, "sha256")
                    if n_bytes < 0
                    else hashlib.sha256(file.read(n_bytes))
                )
            return result | {"sha256": digest.hexdigest()} if n_bytes else result
    return None
