"""The OpenAPI description of the server."""

from typing import Any

import srcy
from srcy._core.batch.layers import LAYERS
from srcy.server import json_api, udpipe

_Schema = dict[str, Any]
_STRING, _INTEGER, _NUMBER = ({"type": name} for name in ("string", "integer", "number"))
_REFUSALS = {
    "400": "The request is wrong, and the message says how.",
    "401": "The server has a token, and the request lacks it.",
    "403": "The Host or the Origin is not allowed.",
    "413": "The body is too large.",
    "503": "The queue is full. Try again.",
}


def description() -> _Schema:
    json_errors = _refusals("application/json", _object(error=_STRING))
    text_errors = _refusals("text/plain", _STRING)
    parsed = _content(
        {
            "application/json": {"oneOf": [_named("Document"), _list(_named("Document"))]},
            **dict.fromkeys((json_api.MEDIA_TYPES["jsonl"], "text/plain"), _STRING),
        }
    )
    processed = _object(model=_STRING, acknowledgements=_list(_STRING), result=_STRING)
    process = {
        "summary": "UDPipe's REST protocol",
        "responses": {"200": _json("The result, in the `output` format.", processed)} | text_errors,
    }
    fields = {"type": "object", "properties": dict.fromkeys(udpipe.PARAMETERS, _STRING)}
    forms = dict.fromkeys(("application/x-www-form-urlencoded", "multipart/form-data"), fields)
    query = [{"name": name, "in": "query", "schema": _STRING} for name in udpipe.PARAMETERS]
    models = _object(
        models={"type": "object", "additionalProperties": _list(_STRING)}, default_model=_STRING
    )
    parse = {
        "summary": "Parse a text, several texts, or sentences of given tokens",
        "requestBody": {"required": True} | _content({"application/json": _named("Request")}),
        "responses": {"200": {"description": "In JSON, `texts` get a list."} | parsed}
        | json_errors,
    }
    health = {"security": [], "responses": {"200": _json("It is up.", _object(status=_STRING))}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "srcy", "summary": srcy.__doc__, "version": srcy.__version__},
        "security": [{}, {"token": []}],
        "paths": {
            "/parse": {"post": parse},
            "/process": {
                "get": process | {"parameters": query},
                "post": process | {"requestBody": _content(forms)},
            },
            "/models": {"get": {"responses": {"200": _json("What each model can do.", models)}}},
            "/health": {"get": health},
        },
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {
                "Request": _request(),
                "Document": _object(sentences=_list(_named("Sentence"))),
                "Sentence": _sentence(),
            },
        },
    }


def _request() -> _Schema:
    return {
        "type": "object",
        "properties": {
            "text": _STRING | {"description": "Running text."},
            "texts": _list(_STRING) | {"description": "Several running texts."},
            "tokens": _list(_list(_STRING)) | {"description": "Sentences, each a list of words."},
            "model": _STRING | {"description": "A name from /models."},
            "layers": _list(_STRING | {"enum": list(LAYERS)}),
            "format": _STRING | {"enum": list(json_api.MEDIA_TYPES), "default": "json"},
        },
        "oneOf": [{"required": [name]} for name in json_api.INPUTS],
        "additionalProperties": False,
        "examples": [{"text": "Dogs bark."}],
    }


def _sentence() -> _Schema:
    strings = ("lemmas", "upos", "xpos", "feats", "deprels", "deps", "misc")
    offset, confidence = _or_null(_INTEGER), _or_null(_NUMBER)
    phrase = _object(label=_STRING, start=_INTEGER, end=_INTEGER, confidence=confidence)
    return _object(
        **dict.fromkeys(("doc_id", "sent_id", "text"), _or_null(_STRING)),
        **dict.fromkeys(("words", "comments", "extra_rows"), _list(_STRING)),
        **dict.fromkeys(strings, _or_null(_list(_STRING))),
        heads=_or_null(_list(_INTEGER)) | {"description": "From 1, with 0 for the root."},
        confidences=_or_null(_list(_NUMBER)),
        entities=_or_null(_list(_object(label=_STRING, start=_INTEGER, end=_INTEGER))),
        tokens=_list(_object(text=_STRING, start=offset, end=offset, words=_list(_STRING))),
        extra_columns={"type": "object"},
        tree=_or_null(_object(brackets=_STRING, spans=_list(phrase))),
        **dict.fromkeys(("new_paragraph", "space_after"), {"type": "boolean"}),  # noqa: RUF024
    )


def _object(**properties: _Schema) -> _Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _list(items: _Schema) -> _Schema:
    return {"type": "array", "items": items}


def _or_null(schema: _Schema) -> _Schema:
    return schema | {"type": [schema["type"], "null"]}


def _named(name: str) -> _Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _content(schemas: dict[str, _Schema]) -> _Schema:
    return {"content": {media_type: {"schema": schema} for media_type, schema in schemas.items()}}


def _json(meaning: str, schema: _Schema) -> _Schema:
    return {"description": meaning} | _content({"application/json": schema})


def _refusals(media_type: str, schema: _Schema) -> _Schema:
    content = _content({media_type: schema})
    return {status: {"description": meaning} | content for status, meaning in _REFUSALS.items()}
