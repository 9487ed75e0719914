"""Limits on the requests in progress, and the path of a request through the scheduler."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from starlette import requests
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from srcy.errors import SrcyError
from srcy.server.refusal import NO_SNIFFING, refuse
from srcy.server.scheduler import Scheduler
from srcy.server.work import Reply, Request, Work

# A reply is many times the size of its request, so only a few of the largest may be in progress.
_LARGEST_IN_HAND = 8
_BUFFERED = 1 << 16  # bytes that a connection takes without waiting


@dataclass
class Queue:
    """Counts the requests that are being received, worked on or sent. Only the loop touches it."""

    max_body: int
    max_requests: int
    requests: int = 0
    size: int = 0

    def refusal(self, size: int) -> tuple[int, str] | None:
        """Why to refuse a request that is already counted and whose body has at least that size, or
        None."""
        if size > self.max_body:
            return 413, f"the body is over {self.max_body:,} bytes: split it, or raise --max-body"
        # Small requests still get in when large ones have taken all the bytes.
        small = size * self.max_requests <= self.max_body
        fits = small or self.size <= _LARGEST_IN_HAND * self.max_body
        full = not fits or self.requests > self.max_requests
        return (503, "the queue is full: try again") if full else None


@dataclass(frozen=True)
class Endpoint:
    """An ASGI application that has the scheduler do `work` for each request."""

    work: Callable[[Request], Work]
    queue: Queue
    scheduler: Scheduler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        queue, request, body = self.queue, requests.Request(scope, receive), bytearray()
        # A body counts by its stated length, or else as it arrives.
        size, unread = int(request.headers.get("content-length", 0)), True
        queue.requests += 1
        queue.size += size
        try:
            while not (refusal := queue.refusal(size)) and unread:
                if (message := await receive())["type"] == "http.disconnect":
                    return
                body += message.get("body", b"")
                unread, more = message.get("more_body", False), max(len(body) - size, 0)
                queue.size += more
                size += more
            if not refusal:
                kind = request.headers.get("content-type", "")
                await self._answer(Request(kind, scope["query_string"], bytes(body)), request, send)
        finally:
            queue.requests -= 1
            queue.size -= size
        if refusal:
            await refuse(scope, send, *refusal, receive if unread else None)

    async def _answer(self, request: Request, client: requests.Request, send: Send) -> None:
        future = self.scheduler.submit(self.work(request), len(request.query) + len(request.body))
        # Once the body has been read, the only message that can come is that the client has left.
        watcher = asyncio.ensure_future(client.receive())
        watcher.add_done_callback(lambda _: future.cancel())
        try:
            await _response(await future)(client.scope, client.receive, send)
        except SrcyError as error:
            await refuse(client.scope, send, 400, str(error))
        except asyncio.CancelledError:
            if not watcher.done():
                raise
        finally:
            watcher.cancel()


def _response(reply: Reply) -> Response:
    """Each piece waits for the last to leave, so a slow reader keeps its place in the queue."""

    async def pieces() -> AsyncIterator[bytes]:
        for piece in reply.pieces:
            yield piece

    if (size := sum(map(len, reply.pieces))) <= _BUFFERED:
        return Response(b"".join(reply.pieces), 200, NO_SNIFFING, reply.media_type)
    headers = NO_SNIFFING | {"content-length": str(size)}
    return StreamingResponse(pieces(), 200, headers, reply.media_type)
