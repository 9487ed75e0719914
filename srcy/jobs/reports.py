"""A task that is done in another process, and what that process reports of it."""

import logging
import threading
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from srcy._core.batch.batch import Batch
from srcy.errors import InputError
from srcy.formats.policy import error_handler
from srcy.jobs.job import Job
from srcy.jobs.record import Entry
from srcy.jobs.tasks import Task


class Report(NamedTuple):
    outcome: Entry | str
    skipped: Sequence[InputError] = ()
    words: int = 0
    warnings: Sequence[str] = ()


Reports = Generator[tuple[Task, Report], None, None]


class _Warnings(logging.Handler):
    """Collects what this thread logs inside the block, for the client to show."""

    def __enter__(self) -> list[str]:
        self._thread, self._lines = threading.get_ident(), list[str]()
        logging.getLogger("srcy").addHandler(self)
        return self._lines

    def __exit__(self, *_: object) -> None:
        logging.getLogger("srcy").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._lines.append(record.getMessage())


def reported(job: Job, task: Task, skip: bool, check: Callable[[], object] = int) -> Report:
    """With `skip`, a bad item does not fail its file. `check` may raise after any batch."""
    skipped: list[InputError] = []
    words = 0

    def progress(batch: Batch) -> None:
        nonlocal words
        words += batch.n_words
        check()

    with _Warnings() as warnings:
        outcome = task.run(job, skipped.append if skip else error_handler("stop"), progress)
    return Report(outcome, skipped, words, warnings)


def shared_out(tasks: Sequence[Task], run: Callable[[list[Task]], Reports]) -> Reports:
    """Orders the tasks largest first, so that no worker is left alone with a large file at the
    end."""
    sizes = {}
    for task in tasks:
        try:
            sizes[task.key] = Path(task.input.path).stat().st_size
        except OSError as error:
            yield task, Report(f"{task.input.path}: cannot read it: {error.strerror}")
    if sizes:
        yield from run(sorted((t for t in tasks if t.key in sizes), key=lambda t: -sizes[t.key]))
