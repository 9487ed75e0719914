"""The limits on what is in hand, and the path of a request through the scheduler."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from srcy.errors import SrcyError
from srcy.server import replies
from srcy.server.scheduler import Scheduler
from srcy.server.work import Reply, Request, Work

# A reply is many times the size of its request, so few of the largest may be in hand at once.
_LARGEST_IN_HAND = 8


@dataclass
class Queue:
    """Counts the requests that are being received, worked on or sent. Only the loop touches it."""

    max_body: int
    max_requests: int
    requests: int = 0
    size: int = 0

    def has_room(self, size: int) -> bool:
        # Small requests still get in when large ones have taken all the bytes.
        small = size * self.max_requests <= self.max_body
        fits = small or self.size + size <= _LARGEST_IN_HAND * self.max_body
        return fits and self.requests < self.max_requests


@dataclass(frozen=True)
class Endpoint:
    """An ASGI application that has the scheduler do `work` for each request."""

    work: Callable[[Request], Work]
    queue: Queue
    scheduler: Scheduler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        queue, headers = self.queue, dict(scope["headers"])
        chunked = b"transfer-encoding" in headers
        size = queue.max_body if chunked else int(headers.get(b"content-length", 0))
        if size > queue.max_body:
            return await self._too_large(scope, receive, send)
        size += len(scope["query_string"])
        if not queue.has_room(size):
            return await replies.send_error(
                scope, send, 503, "the queue is full: try again", receive
            )
        queue.requests += 1
        queue.size += size
        try:
            await self._answer(scope, receive, send, headers.get(b"content-type", b""))
        except (ClientDisconnect, TimeoutError):
            pass
        finally:
            queue.requests -= 1
            queue.size -= size
        return None

    async def _answer(self, scope: Scope, receive: Receive, send: Send, kind: bytes) -> None:
        try:
            body, unfinished = await self._read(receive)
        except TimeoutError:
            return await replies.send_error(scope, send, 408, "the body did not arrive in time")
        if len(body) > self.queue.max_body:
            return await self._too_large(scope, receive if unfinished else None, send)
        request = Request(kind.decode("latin-1"), scope["query_string"], body)
        future = self.scheduler.submit(self.work(request), len(request.query) + len(body))
        try:
            reply = await _unless_client_leaves(future, receive)
        except SrcyError as error:
            return await replies.send_error(scope, send, 400, str(error))
        return await replies.send_reply(send, reply)

    async def _read(self, receive: Receive) -> tuple[bytes, bool]:
        """The body, or as much as shows that it is too large, and whether more is to come."""
        body, more = bytearray(), True
        async with asyncio.timeout(replies.CLIENT_SECONDS):
            while more and len(body) <= self.queue.max_body:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                body += message.get("body", b"")
                more = message.get("more_body", False)
        return bytes(body), more

    async def _too_large(self, scope: Scope, unread: Receive | None, send: Send) -> None:
        cause = f"the body is over {self.queue.max_body:,} bytes: split it, or raise --max-body"
        await replies.send_error(scope, send, 413, cause, unread)


async def _unless_client_leaves(future: asyncio.Future[Reply], receive: Receive) -> Reply:
    # With the body read, all that can still come is word that the client has left.
    watcher = asyncio.ensure_future(receive())
    watcher.add_done_callback(lambda _: future.cancel())
    try:
        return await future
    except asyncio.CancelledError:
        if watcher.done():
            raise ClientDisconnect from None
        raise
    finally:
        watcher.cancel()
