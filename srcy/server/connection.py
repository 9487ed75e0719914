"""Uvicorn's connection, with a clock for a client that stalls, and a limit on their number."""

import asyncio
import os

from uvicorn.protocols.http.h11_impl import H11Protocol

# How long a client may take to send its request, or to take one piece of the reply.
CLIENT_SECONDS = 60.0
_SECONDS_IN_SHUTDOWN = 3.0
# Some descriptors are left for files, and for the connections that are being accepted.
_DESCRIPTORS = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else 512
MAX_CONNECTIONS = max(16, min(4096, _DESCRIPTORS - 128))


class Connection(H11Protocol):
    """h11, unlike httptools, limits the size of the headers."""

    _clock: asyncio.TimerHandle | None = None
    _is_last = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._restart_clock()
        if len(self.connections) > MAX_CONNECTIONS:
            others = (other for other in self.connections if isinstance(other, Connection))
            min(filter(Connection._waits_for_client, others), key=Connection._deadline)._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._clock:
            self._clock.cancel()

    def on_response_complete(self) -> None:
        self._restart_clock()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._restart_clock()

    def shutdown(self) -> None:
        super().shutdown()
        self._is_last = True
        self._restart_clock()

    def _restart_clock(self) -> None:
        if self._clock:
            self._clock.cancel()
        seconds = _SECONDS_IN_SHUTDOWN if self._is_last else CLIENT_SECONDS
        self._clock = self.loop.call_later(seconds, self._drop)

    def _deadline(self) -> float:
        return self._clock.when() if self._clock else 0.0

    def _waits_for_client(self) -> bool:
        cycle = self.cycle
        return not cycle or cycle.more_body or cycle.response_complete or self.flow.write_paused

    def _drop(self) -> None:
        if self._waits_for_client():
            self.connections.discard(self)
            self.transport.abort()
