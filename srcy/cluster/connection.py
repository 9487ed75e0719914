"""Reaching a cluster, or starting one on this machine."""

# mypy: allow-untyped-calls

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker

import dask.config
from distributed import Client, LocalCluster
from distributed.comm.addressing import get_address_host_port

from srcy.errors import SettingError, SrcyError

LOCAL = "local"
_LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 10
_LOGGERS = ("distributed", "distributed.client", "asyncio", "tornado.application")
# Dask always opens HTTP ports. With no routes, they say nothing of the cluster.
_NO_PAGES = {"distributed.scheduler.http.routes": (), "distributed.worker.http.routes": ()}


@contextmanager
def connect(address: str, local_workers: int) -> Iterator[Client]:
    """A client of the scheduler at `address`, or of a "local" cluster that ends with the block."""
    with ExitStack() as stack:
        # Dask logs tracebacks for what it recovers from, and for a cluster that is being closed.
        for logger in map(logging.getLogger, _LOGGERS):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        if address == LOCAL:
            address = stack.enter_context(local_cluster(local_workers)).scheduler_address
        yield stack.enter_context(_client(address))


@contextmanager
def local_cluster(workers: int) -> Iterator[LocalCluster]:
    """Worker processes of one thread each, which only this machine can reach."""
    with dask.config.set(_NO_PAGES), ExitStack() as stack:
        with _without_ctrl_c():
            cluster = LocalCluster(
                n_workers=0,
                threads_per_worker=1,
                processes=True,
                host=_LOOPBACK,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
                # A model cannot be spilled, so a worker that paused for memory would never go on.
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(cluster)
        cluster.scale(workers)
        yield cluster


@contextmanager
def _without_ctrl_c() -> Iterator[None]:
    """Threads that start in the block get no SIGINT or SIGHUP, nor do processes that they start.

    A terminal sends Ctrl-C to every process of the command, and each worker would print a
    traceback. They are closed in order instead.
    """
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _client(address: str) -> Client:
    try:
        get_address_host_port(address)
    except ValueError:
        raise SettingError(
            f"--cluster is {address!r}: give {LOCAL}, or a Dask scheduler's address such as "
            "tcp://host:8786"
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise SrcyError(
            f"no Dask scheduler answered at {address} in {_CONNECT_SECONDS} seconds: "
            f"start one with `dask scheduler`, or use --cluster {LOCAL}"
        ) from None
