"""Reaching a cluster."""

# mypy: allow-untyped-calls

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from distributed import Client
from distributed.comm.addressing import get_address_host_port

from srcy.errors import SettingError, SrcyError

_CONNECT_SECONDS = 10
_LOGGERS = ("distributed", "distributed.client", "asyncio", "tornado.application")


@contextmanager
def connect(address: str) -> Iterator[Client]:
    """A client of the scheduler at `address`."""
    with ExitStack() as stack:
        # Dask logs tracebacks for what it recovers from, and for a cluster that is being closed.
        for logger in map(logging.getLogger, _LOGGERS):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield stack.enter_context(_client(address))


def _client(address: str) -> Client:
    try:
        get_address_host_port(address)
    except ValueError:
        raise SettingError(
            f"--cluster is {address!r}: give local, or a Dask scheduler's address such as "
            "tcp://host:8786"
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise SrcyError(
            f"no Dask scheduler answered at {address} in {_CONNECT_SECONDS} seconds: "
            "start one with `dask scheduler`, or use --cluster local"
        ) from None
