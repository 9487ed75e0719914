"""What runs on a cluster's workers when it parses files."""

import logging
import pickle
import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from distributed import Worker, WorkerPlugin, get_worker

import srcy
from srcy._core.batch.batch import Batch
from srcy.errors import InputError, SrcyError
from srcy.formats.policy import error_handler
from srcy.jobs.job import Job
from srcy.jobs.language import LanguageCheck
from srcy.jobs.record import Entry
from srcy.jobs.tasks import Task
from srcy.parser import model_of

_STOPPED = "the run was stopped"
_SHARE = "every worker needs the input and output folders at the same paths as this machine"


class Report(NamedTuple):
    outcome: Entry | str
    skipped: Sequence[InputError] = ()
    words: int = 0
    warnings: Sequence[str] = ()
    language: Counter[str] | None = None


class _Warnings(logging.Handler):
    """Keeps what this thread logs inside the block, for the client to show."""

    def __enter__(self) -> list[str]:
        self._thread, self._lines = threading.get_ident(), list[str]()
        logging.getLogger("srcy").addHandler(self)
        return self._lines

    def __exit__(self, *_: object) -> None:
        logging.getLogger("srcy").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._lines.append(record.getMessage())


class JobPlugin(WorkerPlugin):
    """Carries a job, model and all. The scheduler hands it to each worker, whenever that joins.

    `probe` is a file that the client has just made in the output folder.
    """

    def __init__(self, job: Job, probe: Path, skip: bool) -> None:
        self._data = pickle.dumps(job)
        self._probe = probe
        self._skip = skip
        self._job: Job | None = None
        self._withdrawn = False

    def setup(self, worker: Worker) -> None:
        self._address = worker.address
        self._lock = threading.Lock()

    def teardown(self, worker: Worker) -> None:
        self._withdrawn = True

    def run(self, task: Task) -> Report:
        job = self._loaded()
        skipped: list[InputError] = []
        words, language = 0, LanguageCheck(model_of(job.parser))

        def progress(batch: Batch) -> None:
            nonlocal words
            language.read(batch)
            words += batch.n_words
            if self._withdrawn:  # Dask cannot stop a task that is running
                raise SrcyError(_STOPPED)

        if not Path(task.input.path).exists():
            unseen = f"{task.input.path}: the worker {self._address} cannot see it: {_SHARE}"
            return Report(unseen)
        handle = skipped.append if self._skip else error_handler("stop")
        with _Warnings() as warnings:
            outcome = task.run(job, handle, progress)
        return Report(outcome, skipped, words, warnings, language.tally)

    def _loaded(self) -> Job:
        # Loading in `setup` would hold up the worker's event loop.
        with self._lock:
            if self._job is None:
                # A folder of the same name on the worker's own disk would swallow the output.
                if not self._probe.exists():
                    raise SrcyError(
                        f"the worker {self._address} cannot see {self._probe.parent}: {_SHARE}"
                    )
                self._job, self._data = pickle.loads(self._data), b""
            return self._job


def version() -> str:
    return srcy.__version__


def run_task(plugin: str, data: bytes) -> Report:
    """`data` is a pickled task, whose fields Dask would otherwise look into."""
    carrier, task = get_worker().plugins.get(plugin), pickle.loads(data)
    if not isinstance(carrier, JobPlugin):
        return Report(f"{task.input.path}: {_STOPPED}")
    return carrier.run(task)
