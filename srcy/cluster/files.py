"""Sharing files out over a cluster. Dask does the scheduling, and redoes a lost worker's files."""

# mypy: allow-untyped-calls

import logging
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, as_completed
from distributed.comm.core import CommClosedError

from srcy.cluster.connection import LOCAL, connect
from srcy.cluster.worker import JobPlugin, Outcome, run_task, version
from srcy.errors import SrcyError
from srcy.formats.policy import Handler
from srcy.jobs.job import Job, Progress
from srcy.jobs.tasks import Failures, Task


def run_tasks(
    address: str, job: Job, tasks: Sequence[Task], on_skip: Handler | None, progress: Progress
) -> Failures:
    """Do the tasks, in any order. With `on_skip`, a bad item of input does not fail its file."""
    sizes = {}
    for task in tasks:
        try:
            size = Path(task.input).stat().st_size
        except OSError as error:
            yield f"{task.input}: cannot read it: {error.strerror}"
        else:
            # Workers have a current folder of their own.
            sizes[Task(*(str(Path(name).absolute()) for name in task))] = size
    if not sizes:
        return
    # With the largest first, no worker is left alone with a large file at the end.
    tasks = sorted(sizes, key=sizes.__getitem__, reverse=True)
    plugin = JobPlugin(job, tasks[0].make_temporary(), skip=on_skip is not None)
    workers = min(len(tasks), max(1, CPU_COUNT // job.threads))
    try:
        with connect(address, workers) as client, _registered(client, plugin) as name:
            if address != LOCAL and not client.nthreads():
                logging.getLogger("srcy").info("waiting for a worker to join %s", address)
            for failure, skipped, words in _outcomes(client, name, tasks):
                if on_skip is not None:
                    for item in skipped:
                        on_skip(item)
                progress(words)
                yield failure
    except (CancelledError, CommClosedError):
        raise SrcyError(
            f"the cluster {address} was lost: a rerun skips the files that are finished"
        ) from None


def _check_versions(client: Client) -> None:
    advice = f"install srcy {version()} for the scheduler and for every worker"
    try:
        found = {client.run_on_scheduler(version), *client.run(version).values()}
    except ImportError as error:
        raise SrcyError(f"the cluster cannot load srcy ({error}): {advice}") from None
    if others := found - {version()}:
        raise SrcyError(f"the cluster has srcy {', '.join(sorted(others))}: {advice}")


@contextmanager
def _registered(client: Client, plugin: JobPlugin) -> Iterator[str]:
    _check_versions(client)
    name = f"srcy-{uuid.uuid4().hex}"
    try:
        client.register_plugin(plugin, name)
        yield name
    finally:
        with suppress(Exception):  # the scheduler or a worker may be gone
            client.unregister_worker_plugin(name)


def _outcomes(client: Client, plugin: str, tasks: Sequence[Task]) -> Iterator[Outcome]:
    keys = {f"{plugin}-{number}": task for number, task in enumerate(tasks)}
    futures = client.map(run_task, [plugin] * len(tasks), *zip(*tasks, strict=True), key=list(keys))
    future: Future[Outcome]
    for future in as_completed(futures, loop=client.loop):
        try:
            outcome = future.result()
        except KilledWorker:
            outcome = Outcome(
                f"{keys[str(future.key)].input}: every worker that tried it died", [], 0
            )
        future.release()  # or Dask would parse the file again when its worker dies
        yield outcome
