"""Who may ask: the Host, the Origin and the token."""

import hmac
import re
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.types import ASGIApp, Receive, Scope, Send

from srcy.server.refusal import refuse

_PORT = re.compile(r":\d*$")


@dataclass(frozen=True)
class Access:
    """Who may call. `local_name` is the host that a loopback server listens on, or else None."""

    local_name: str | None = "localhost"
    token: str | None = None
    origins: tuple[str, ...] = ()


class Gate:
    """Middleware. The `open_paths` hold nothing private and cost no work, so need no token."""

    def __init__(self, app: ASGIApp, access: Access, open_paths: Collection[str]) -> None:
        self._app, self._access, self._open_paths = app, access, open_paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._refusal(scope):
            await refuse(scope, send, *refusal, receive)
        else:
            await self._app(scope, receive, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        access, headers = self._access, dict(scope["headers"])
        host = headers.get(b"host", b"localhost").decode("latin-1").lower()
        # A web page can reach loopback under a name of its own, by DNS rebinding.
        if access.local_name and not _is_local(_PORT.sub("", host), access.local_name):
            return 403, f"this server is on loopback, and the Host {host!r} is not: use localhost"
        # CORS only hides the reply, and any page could still post a form.
        origin = headers.get(b"origin", b"").decode("latin-1").lower()
        if origin and origin.partition("://")[2] != host and not {origin, "*"} & {*access.origins}:
            return 403, f"the origin {origin!r} is not allowed: name it with --allow-origin"
        if access.token is not None and scope["path"] not in self._open_paths:
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            right = hmac.compare_digest(given.strip(), access.token.encode())
            if scheme.lower() != b"bearer" or not right:
                return 401, "this server needs its token: send Authorization: Bearer TOKEN"
        return None


def _is_local(name: str, listening_name: str) -> bool:
    if name in ("127.0.0.1", "localhost", listening_name.lower()):
        return True
    try:
        return ip_address(name.removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return False
