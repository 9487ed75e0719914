"""The parameters of a query string, a form or a multipart form. Nothing touches the disk."""

import logging
from typing import Any
from urllib.parse import parse_qsl

from python_multipart.multipart import FormParser, parse_options_header

from srcy.errors import InputError, excerpt
from srcy.server.work import Request

_MOST_FIELDS = 100
logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # its messages quote the input


def parameters(request: Request) -> dict[str, str]:
    """Those of the body overrule those of the query string."""
    kind = request.content_type.partition(";")[0].strip().lower()
    try:
        found = _encoded(request.query)
        if kind == "multipart/form-data":
            found |= _parts(request)
        elif kind in ("application/x-www-form-urlencoded", ""):
            found |= _encoded(request.body)
        elif request.body:
            raise InputError(f"cannot read a body of type {excerpt(kind)}: send a form")
    except UnicodeDecodeError as error:
        byte = error.object[error.start]
        raise InputError(f"the request is not in UTF-8 (byte 0x{byte:02x})") from None
    except ValueError as error:
        raise InputError(f"cannot read the form: {error}") from None
    return found


def _encoded(data: bytes) -> dict[str, str]:
    return dict(parse_qsl(data.decode(), True, errors="strict", max_num_fields=_MOST_FIELDS))


def _parts(request: Request) -> dict[str, str]:
    """By Starlette's own parser. `Request.form` would put Latin-1 in place of bad UTF-8."""
    parts: list[Any] = []  # and None for the closing boundary
    boundary = parse_options_header(request.content_type)[1].get(b"boundary")
    config: Any = {"MAX_MEMORY_FILE_SIZE": len(request.body), "MAX_FIELDS": _MOST_FIELDS}
    callbacks = parts.append, parts.append, lambda: parts.append(None)
    FormParser("multipart/form-data", *callbacks, boundary, config=config).write(request.body)
    if parts[-1:] != [None]:
        raise ValueError("its boundaries are missing")
    values = (p.value if hasattr(p, "value") else p.file_object.getvalue() for p in parts[:-1])
    return {p.field_name.decode(): (v or b"").decode() for p, v in zip(parts, values, strict=False)}
