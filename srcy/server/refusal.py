"""The reply to a request that is refused, whose client may still be sending."""

import json

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

NO_SNIFFING = {"x-content-type-options": "nosniff"}
_UDPIPE_PATHS = ("/models", "/process")
_ADVICE = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "1"}}


async def refuse(
    scope: Scope, send: Send, status: int, message: str, unread: Receive | None = None
) -> None:
    """Plain text for UDPipe's clients, and JSON for others.

    The reply goes at once, and then any `unread` body is thrown away: were the connection closed
    first, a client that is still sending would see a reset and not the message.
    """
    media_type = "text/plain" if scope["path"] in _UDPIPE_PATHS else "application/json"
    text = message if media_type == "text/plain" else json.dumps({"error": message})
    body = f"{text}\n".encode(errors="backslashreplace")
    headers = Response(body, status, NO_SNIFFING | _ADVICE.get(status, {}), media_type).raw_headers
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": True})
    while unread and (await unread()).get("more_body"):
        pass
    await send({"type": "http.response.body"})
