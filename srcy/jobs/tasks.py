"""One input to one output of its own."""

import threading
from collections.abc import Generator, Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from srcy._core.batch.batch import Batch
from srcy.errors import InputError, SrcyError
from srcy.formats.policy import Handler
from srcy.jobs.job import Job, Progress
from srcy.jobs.record import Entry, FolderRecord, add_entry, stamp
from srcy.jobs.sources import Input
from srcy.parser.batching import in_order, stop_if_abandoned

# The first MiB is hashed too: size and mtime can collide, and a whole corpus is too much to read.
CHECKED_BYTES = 1 << 20
# A smaller file has too few batches to share between threads.
_SMALL = 1 << 19
EDITED = "was changed after srcy wrote it, so it is kept: move or delete it to have it made again"


class Task(NamedTuple):
    input: Input
    folder: str
    key: str  # the output's path inside the folder
    replaces: Entry | None = None  # the stamp of an old output that nobody has edited

    @property
    def output(self) -> Path:
        return Path(self.folder, self.key)

    def run(self, job: Job, handle: Handler, progress: Progress) -> Entry | str:
        """Returns what the record should say of the input and the output, or else why it failed."""
        path = self.input.path
        result: Entry = {"read": stamp(path, CHECKED_BYTES), "skipped": 0}

        def counting(error: InputError) -> None:
            handle(error)
            result["skipped"] += 1

        def approve(new: Path) -> None:
            if stamp(path, CHECKED_BYTES) != result["read"]:
                raise SrcyError("it changed while it was being parsed")
            now = stamp(self.output, -1)
            if now != self.replaces and not FolderRecord(self.folder).is_unedited(self.key, now):
                raise SrcyError(f"{self.output} {EDITED}")
            result["written"] = stamp(new, -1)
            add_entry(self.folder, {"output": self.key, "written": result["written"]}, sync=True)

        try:
            self.output.parent.mkdir(parents=True, exist_ok=True)
            others = job.run([self.input], str(self.output), counting, progress, approve)
        except (SrcyError, OSError, MemoryError) as error:
            named = isinstance(error, InputError) and error.source == path
            return str(error) if named else f"{path}: {str(error) or 'out of memory'}"
        if others:
            result["other_models"] = {name: job.checksum(name) for name in sorted(others)}
        return result | ({"model_named": True} if job.settings.model else {})


Outcomes = Generator[tuple[Task, Entry | str], None, None]


def run_here(job: Job, tasks: Iterable[Task], handle: Handler, progress: Progress) -> Outcomes:
    """Do the tasks in order. Threads share a large file's batches, and take small files whole."""
    lock, alone = threading.Lock(), replace(job, threads=1)

    def skipped(error: InputError) -> None:
        with lock:
            handle(error)

    def written(batch: Batch) -> None:
        stop_if_abandoned()
        with lock:
            progress(batch)

    def is_small(task: Task) -> bool:
        return bool((found := stamp(task.input.path)) and found["size"] < _SMALL)

    for small, run in groupby(tasks, is_small):
        if len(some := list(run)) > 1 and small:
            yield from in_order(lambda t: (t, t.run(alone, skipped, written)), some, job.threads)
        else:
            yield from ((task, task.run(job, handle, progress)) for task in some)
