"""The routes, and the middleware around them."""

import json
from functools import partial
from importlib.resources import files

from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from srcy.server import json_api, page, udpipe
from srcy.server.access import Access, Gate
from srcy.server.admission import Endpoint, Queue
from srcy.server.models import Models
from srcy.server.openapi import description
from srcy.server.scheduler import Scheduler

_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_PAGE_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def application(models: Models, access: Access, queue: Queue, scheduler: Scheduler) -> ASGIApp:
    health = Route("/health", _json({"status": "ok"}), methods=["GET"])
    public = [
        Route("/openapi.json", _json(description()), methods=["GET"]),
        *(Route(path, _file(*file), methods=["GET"]) for path, file in _FILES.items()),
    ]
    working = [
        Route(path, Endpoint(partial(work, models), queue, scheduler), methods=methods)
        for path, work, methods in (
            ("/parse", json_api.parse, ["POST"]),
            ("/process", udpipe.process, ["GET", "POST"]),
            ("/page/trees", page.trees, ["POST"]),
        )
    ]
    listing = Route("/models", _json(udpipe.listing(models)), methods=["GET", "POST"])
    # Routes are tried in turn, so the busy ones come first.
    app: ASGIApp = Router([health, *working, listing, *public], redirect_slashes=False)
    app = Gate(app, access, {route.path for route in (health, *public)})
    if access.origins:
        app = CORSMiddleware(app, access.origins, ("GET", "POST"), ("Authorization",))
    return app


def _json(content: object) -> Response:
    return Response(json.dumps(content, indent=1) + "\n", media_type="application/json")


def _file(name: str, media_type: str) -> Response:
    content = files(__package__).joinpath("static", name).read_bytes()
    return Response(content, headers=_PAGE_HEADERS, media_type=media_type)
