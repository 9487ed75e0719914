"""The socket, and Uvicorn on it."""

import socket
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from srcy.errors import SrcyError
from srcy.server.connection import Connection

_BACKLOG = 2048
_LAST_SECONDS = 120  # after SIGTERM, for the requests in hand


class _Listener(socket.socket):
    """asyncio accepts as many connections at once as its backlog, which is therefore small."""

    def listen(self, backlog: int = 0, /) -> None:
        super().listen(_BACKLOG)


def listen(host: str, port: int) -> socket.socket:
    try:
        # Of a name's addresses, IPv4 comes first.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
        listener = _Listener(fileno=listener.detach())
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise SrcyError(
            f"cannot listen on {host} port {port} ({cause}): choose another --host or --port"
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def on_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def uvicorn_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=Connection,
        ws="none",
        lifespan="off",
        interface="asgi3",
        backlog=16,
        timeout_graceful_shutdown=_LAST_SECONDS,
        log_config=None,
        log_level="error",
        access_log=False,  # a query string may hold a text
        proxy_headers=False,
        server_header=False,
    )
    return uvicorn.Server(config)
