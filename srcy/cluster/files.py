"""Sharing files out over a cluster. Dask does the scheduling, and redoes a lost worker's files."""

# mypy: allow-untyped-calls

import logging
import pickle
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path

from distributed import Client, Future, KilledWorker, as_completed
from distributed.comm.core import CommClosedError

from srcy.cluster.connection import connect
from srcy.cluster.worker import JobPlugin, run_task, version
from srcy.errors import SrcyError
from srcy.formats.temporaries import held_temporary
from srcy.jobs.job import Job
from srcy.jobs.reports import Report, Reports
from srcy.jobs.tasks import Task


def run_on_cluster(address: str, job: Job, skip: bool, tasks: Sequence[Task]) -> Reports:
    """Do the tasks, and report them in any order."""
    first = tasks[0].output.absolute()
    first.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            held_temporary(first) as (probe, _),
            connect(address) as client,
            _registered(client, JobPlugin(job, probe, skip)) as name,
        ):
            if not client.nthreads():
                logging.getLogger("srcy").info("waiting for a worker to join %s", address)
            yield from _reports(client, name, tasks)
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


def _reports(client: Client, plugin: str, tasks: Sequence[Task]) -> Iterator[tuple[Task, Report]]:
    keys = {f"{plugin}-{number}": task for number, task in enumerate(tasks)}
    # Workers have a current folder of their own.
    calls = [
        task._replace(
            input=task.input._replace(path=str(Path(task.input.path).absolute())),
            folder=str(Path(task.folder).absolute()),
        )
        for task in tasks
    ]
    futures = client.map(
        run_task, [plugin] * len(calls), list(map(pickle.dumps, calls)), key=list(keys)
    )
    future: Future[Report]
    for future in as_completed(futures, loop=client.loop):
        task = keys[str(future.key)]
        try:
            report = future.result()
        except KilledWorker:
            report = Report(f"{task.input.path}: every worker that tried it died")
        future.release()  # or Dask would parse the file again when its worker dies
        yield task, report
