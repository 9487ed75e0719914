"""`POST /parse`."""

import io
import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from srcy.errors import InputError, SettingError, excerpt
from srcy.formats.document import Document, Item
from srcy.formats.policy import stop
from srcy.formats.writer import Writer
from srcy.jobs.settings import Settings
from srcy.parser import Parser
from srcy.parser.inputs import copied_sentences
from srcy.sentence._json_writer import json_text
from srcy.sentence.conllu_cells import encodable
from srcy.server.models import Models
from srcy.server.reading import as_in_a_file, items_of
from srcy.server.work import Reply, Request, Step, Work, drained, slices

INPUTS = ("text", "texts", "tokens")
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "conllu": "text/plain; charset=utf-8",
    "brackets": "text/plain; charset=utf-8",
}
# How deep in lists each field's strings lie.
_DEPTHS = {"text": 0, "texts": 1, "tokens": 2, "model": 0, "layers": 1, "format": 0}
_SHAPES = ("a string", "a list of strings", 'a list of sentences, such as [["Dogs", "bark"]]')
# In JSON, the lines that `srcy parse` writes for several texts or sentences become one value.
_AROUND = {"texts": (b"[", b"]\n"), "tokens": (b'{"sentences": [', b"]}\n")}
_SETTINGS = Settings()


def parse(models: Models, request: Request) -> Work:
    fields = json_fields(request, INPUTS, ("model", "layers", "format"))
    (kind,) = fields.keys() & INPUTS
    format = fields.get("format", "json")
    if format not in MEDIA_TYPES:
        raise SettingError(f"there is no format {excerpt(format)}: use {', '.join(MEDIA_TYPES)}")
    layers = fields.get("layers", ["constituents"] if format == "brackets" else None)
    if format == "brackets" and "constituents" not in (layers or ()):
        raise SettingError("brackets need the layer constituents: add it, or use another format")
    parser = models.parser(models.name(fields.get("model")), layers)
    target = "jsonl" if format == "json" else format
    writer, pieces = Writer(stream := io.BytesIO(), target), []
    for batch in slices(_items(kind, fields[kind], parser, target), parser):
        yield Step(parser, False, batch)
        writer.write_batch(batch)
        pieces.append(drained(stream))
    if format == "json" and kind in _AROUND:
        opening, closing = _AROUND[kind]
        last = pieces.pop()[:-1] if pieces else b""
        pieces = [opening, *pieces, last]
        for number, piece in enumerate(pieces):  # in place, as the reply may be large
            pieces[number] = piece.replace(b"\n", b", ")
        pieces[-1] += closing
    return Reply(MEDIA_TYPES[format], pieces)


def json_fields(
    request: Request, inputs: Collection[str], options: Collection[str]
) -> dict[str, Any]:
    """The body's fields: one of the `inputs`, and any `options`. Null is as if left out."""
    if request.query:
        raise SettingError("put the options in the JSON body, not in the query string")
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError) as error:
        cause = f'the body is not JSON in UTF-8 ({error}): send {{"text": "..."}}'
        raise InputError(cause) from None
    if not isinstance(body, dict):
        raise InputError('the body is not a JSON object: send {"text": "..."}')
    fields = {name: value for name, value in body.items() if value is not None}
    for name, value in fields.items():
        if name not in inputs and name not in options:
            known = ", ".join([*inputs, *options])
            raise SettingError(f"there is no field {excerpt(name)}: use {known}")
        if not _holds_strings(value, _DEPTHS[name]):
            raise InputError(f"the field {name} must be {_SHAPES[_DEPTHS[name]]}")
    if len(fields.keys() & inputs) != 1:
        raise InputError(f"give exactly one of these fields: {', '.join(inputs)}")
    return fields


def _holds_strings(value: object, depth: int) -> bool:
    if not depth:
        return isinstance(value, str)
    return isinstance(value, list) and all(_holds_strings(item, depth - 1) for item in value)


def _items(kind: str, given: Any, parser: Parser, target: str) -> Iterator[Item]:
    documents: Iterable[Document]
    if kind == "tokens":
        documents = [Document(kind, kind, sentences=copied_sentences(given, stop))]
    elif kind == "text" and target != "jsonl":
        documents = [Document(kind, kind, text=as_in_a_file(encodable(given)).read())]
    else:
        documents = (
            Document(kind, "jsonl", str(number), text=text, fields=json_text({"text": text}))
            for number, text in enumerate(given if kind == "texts" else [given], 1)
        )
    return items_of(documents, parser, _SETTINGS)
