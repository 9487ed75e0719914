"""What runs on a cluster's workers when it parses files."""

import pickle
import threading
from pathlib import Path

from distributed import Worker, WorkerPlugin, get_worker

import srcy
from srcy.errors import SrcyError
from srcy.jobs.job import Job
from srcy.jobs.reports import Report, reported
from srcy.jobs.tasks import Task

_STOPPED = "the run was stopped"
_SHARE = "every worker needs the input and output folders at the same paths as this machine"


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
        if not Path(task.input.path).exists():
            return Report(f"{task.input.path}: the worker {self._address} cannot see it: {_SHARE}")
        return reported(job, task, self._skip, self._stop_if_withdrawn)

    def _stop_if_withdrawn(self) -> None:
        if self._withdrawn:  # Dask cannot stop a task that is running
            raise SrcyError(_STOPPED)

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
    """`data` is a pickled task. Given as an object, Dask would search its fields for keys."""
    carrier, task = get_worker().plugins.get(plugin), pickle.loads(data)
    if not isinstance(carrier, JobPlugin):
        return Report(f"{task.input.path}: {_STOPPED}")
    return carrier.run(task)
