"""Each epoch's loss and scores, as JSON lines."""

import json
import logging
import os
import re
from pathlib import Path
from typing import Any

from srcy.errors import SrcyError
from srcy.formats.lines import read_lines
from srcy.formats.paths import StrPath
from srcy.formats.streams import atomic_file, check_writable, is_stream

Record = dict[str, Any]


class EpochLog:
    """Writes a JSON line an epoch. The file is replaced whole, so a reader never finds half a
    line."""

    def __init__(self, path: StrPath, resume: bool) -> None:
        check_writable(path)
        self._path, self._is_stream = path, is_stream(os.fspath(path))
        self._lines: dict[int, str] = {}
        if resume and not self._is_stream and Path(path).is_file():
            found = (re.fullmatch(r'\{"epoch": (\d+),.*\}\n', line) for line in read_lines(path))
            self._lines = {int(match[1]): match[0] for match in found if match}

    def __call__(self, record: Record) -> None:
        """An epoch that comes again, after a resumption, replaces its old line."""
        if self._is_stream:
            self._lines.clear()
        self._lines[record["epoch"]] = json.dumps(record) + "\n"
        try:
            with atomic_file(self._path) as file:
                file.write("".join(self._lines.values()).encode())
        except (SrcyError, BrokenPipeError) as error:
            logging.getLogger("srcy").warning("the log is not up to date: %s", error)
