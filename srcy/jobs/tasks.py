"""One input to one output of its own, in a way that a later run can take up."""

import logging
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from srcy.errors import InputError, SrcyError
from srcy.formats.policy import Handler
from srcy.formats.streams import temporary_for
from srcy.jobs.job import Job, Progress

# What `atomic_file` writes to. The group is the start of the name that the file is to get.
_TEMPORARY = re.compile(r"\.(.{1,40})\.[0-9a-f]{12}\.tmp", re.DOTALL)

# For each task that has ended, why it failed, or None.
Failures = Generator[str | None, None, None]


class Task(NamedTuple):
    input: str
    output: str

    def is_finished(self) -> bool:
        """Whether the output was written after the input last changed."""
        changed, output = self._changed(), Path(self.output)
        return changed is not None and output.is_file() and output.stat().st_mtime_ns > changed

    def run(self, job: Job, handle: Handler, progress: Progress) -> str | None:
        """Write the output, and return None, or return why that failed."""
        before = self._changed()
        try:
            Path(self.output).parent.mkdir(parents=True, exist_ok=True)
            job.run([self.input], self.output, handle, progress)
            if self._changed() != before:
                Path(self.output).unlink()  # or the next run would take it for finished
                return f"{self.input}: it changed while it was being parsed"
        except (SrcyError, OSError, MemoryError) as error:
            named = isinstance(error, InputError) and error.source == self.input
            return str(error) if named else f"{self.input}: {str(error) or 'out of memory'}"
        return None

    def make_temporary(self) -> Path:
        """Make an empty file beside the output. `complete` removes it, in this run or the next."""
        path = temporary_for(Path(self.output))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        return path

    def _changed(self) -> int | None:
        # A file that was moved or unpacked into place keeps an old mtime, but not an old ctime.
        with suppress(OSError):
            if (path := Path(self.input)).is_file():
                return max(path.stat().st_mtime_ns, path.stat().st_ctime_ns)
        return None


def complete(tasks: Sequence[Task], run: Callable[[list[Task]], Failures]) -> None:
    """Have `run` do the unfinished tasks, and report each failure that it gives as it comes."""
    logger = logging.getLogger("srcy")
    todo = [task for task in tasks if not task.is_finished()]
    if finished := len(tasks) - len(todo):
        logger.info(
            "skipped %d of %d files as finished: delete an output to have it parsed again",
            *(finished, len(tasks)),
        )
    failures = 0
    _remove_temporaries(tasks)
    try:
        with closing(run(todo)) as results:
            for failure in filter(None, results):
                logger.error("failed: %s", failure)
                failures += 1
    finally:
        _remove_temporaries(todo)
    if failures:
        raise SrcyError(f"{failures} of {len(tasks)} files failed: a rerun tries only those again")


def _remove_temporaries(tasks: Sequence[Task]) -> None:
    """Remove what killed processes left of these outputs. Another run may be writing others."""
    starts = {(output.parent, output.name[:40]) for output in (Path(t.output) for t in tasks)}
    for folder in {folder for folder, _ in starts}:
        for path in folder.glob(".*.tmp"):
            if (match := _TEMPORARY.fullmatch(path.name)) and (folder, match[1]) in starts:
                path.unlink(missing_ok=True)
