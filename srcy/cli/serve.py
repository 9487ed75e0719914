"""Parse over HTTP, for UDPipe's clients, other programs and a browser."""

import argparse
import gc
import logging
import os
import re

from srcy.cli.console import tell
from srcy.cli.options import MODEL_HELP, THREADS_HELP, count, settings_of, threads_of
from srcy.errors import SettingError, require
from srcy.model.file import DEFAULT_MODEL
from srcy.model.model import PRECISIONS
from srcy.model.tokenizer import NEWLINES

EXAMPLE = "srcy serve --model en-accurate en-fast --port 8001"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--model",
        dest="models",
        nargs="+",
        action="extend",
        metavar="NAME|PATH",
        help=f"one or more, of which requests get the first unless they ask: {MODEL_HELP}",
    )
    add("--precision", choices=PRECISIONS, help="default: the model's own")
    add("--newlines", choices=NEWLINES, default="auto", help="as for srcy parse")
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=_port, default=8001, help="0 for any that is free (default: %(default)s)")
    add("--token", help="a secret that requests must bear (default: $SRCY_TOKEN, or none)")
    add(
        "--allow-origin",
        dest="origins",
        nargs="+",
        action="extend",
        type=_origin,
        default=[],
        metavar="ORIGIN",
        help="another site whose pages may call this server, or * for all",
    )
    add("--threads", type=count, metavar="N", help=THREADS_HELP)
    add("--max-body", type=count, default=1 << 20, metavar="BYTES", help="default: %(default)s")
    add("--max-queue", type=count, default=256, metavar="N", help="requests (default: %(default)s)")


def run(options: argparse.Namespace) -> None:
    for module in ("starlette", "uvicorn", "python_multipart"):
        require(module, "server")
    from srcy.server import listening
    from srcy.server.access import Access
    from srcy.server.admission import Queue
    from srcy.server.app import application
    from srcy.server.models import Models
    from srcy.server.scheduler import Scheduler

    token = os.environ.get("SRCY_TOKEN") if options.token is None else options.token
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise SettingError("the token must be ASCII letters, digits or signs, and not empty")
    models = Models(options.models or [DEFAULT_MODEL], settings_of(options))
    logging.getLogger("srcy").setLevel(logging.ERROR)  # its warnings quote the input
    with (
        listening.listen(options.host, options.port) as listener,
        Scheduler(threads_of(options)) as scheduler,
    ):
        local = listening.on_loopback(listener)
        if not local and token is None:
            tell("srcy: warning: anyone who can reach this address can use it: set --token")
        access = Access(options.host if local else None, token, tuple(options.origins))
        app = application(models, access, Queue(options.max_body, options.max_queue), scheduler)
        tell(f"serving {', '.join(models.names)} at {listening.url_of(listener)}")
        gc.freeze()  # or each full collection would stall every request to walk the models
        try:
            listening.uvicorn_server(app).run([listener])
        finally:
            gc.unfreeze()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)


def _origin(text: str) -> str:
    if not re.fullmatch(r"\*|[a-z][\w+.-]*://[^/\s]+/?", text.lower()):
        raise argparse.ArgumentTypeError("write it as https://example.org or http://localhost:3000")
    return text.lower().removesuffix("/")
