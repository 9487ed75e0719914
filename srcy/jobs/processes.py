"""Sharing files out over this machine's processes. They talk through pipes, and open no port."""

import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from srcy.errors import SrcyError
from srcy.jobs.job import Job
from srcy.jobs.processors import usable_processors
from srcy.jobs.reports import Report, Reports, reported
from srcy.jobs.tasks import Task


def run_in_processes(job: Job, skip: bool, tasks: Sequence[Task]) -> Reports:
    """Do the tasks, and report them in any order."""
    count = min(len(tasks), max(1, usable_processors() // job.threads))
    others = set(multiprocessing.active_children())
    with _without_ctrl_c():  # it starts a process that tracks its locks
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start)
    with tempfile.TemporaryDirectory() as folder, pool:
        # The job goes through a file. As an argument, its model would slow each process's start or
        # each task.
        (path := Path(folder, "job")).write_bytes(pickle.dumps(job))
        try:
            with _without_ctrl_c():
                futures = {pool.submit(_run, path, task, skip): task for task in tasks}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenExecutor:
            raise SrcyError("a worker died: a rerun skips the files that are finished") from None
        except BaseException:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()
            raise


@contextmanager
def _without_ctrl_c() -> Iterator[None]:
    """Processes that start in the block get no SIGINT or SIGHUP, which a terminal sends to all."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@cache
def _job(path: Path) -> Job:
    job: Job = pickle.loads(path.read_bytes())
    return job


def _run(path: Path, task: Task, skip: bool) -> Report:
    job = _job(path)
    try:
        # SIGTERM raises KeyboardInterrupt, so that the unfinished output is removed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        report = reported(job, task, skip)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except KeyboardInterrupt:
        os._exit(1)
    return report
