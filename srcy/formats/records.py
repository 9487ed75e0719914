"""Records of text, as JSON and tables hold them."""

import json
import logging
import math
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from srcy.errors import excerpt
from srcy.sentence._json_writer import json_text

TEXT_FIELD, ID_FIELD = "text", "id"
# A field of the input that has our name is kept under this one.
_RENAMED = "input_sentences"
_PIECE = 1 << 16  # characters
_MEMBER = re.compile(r"\s*+[{,]\s*+(?=\")")
_COLON = re.compile(r"\s*+:\s*+")
_CONSTANT = re.compile(r'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')
# JSON lets these stand unescaped, but they end a line for some readers.
_LINE_BREAKS = {c.encode(): f"\\u{ord(c):04x}".encode() for c in "\x85\u2028\u2029"}

DECODER = json.JSONDecoder()


class Record(NamedTuple):
    """A document. `number` counts a file's records from 1, and `json` gives all its fields."""

    text: str
    id: str | None
    number: int
    json: Callable[[], str]


class Opening:
    """The start of a record's line of output, or a piece of it. Sentences and `CLOSING` follow."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        # A batch ends at a number of words. These make it end at a few megabytes of fields too.
        self.words = range(len(data) >> 8)


CLOSING = Opening(b"]}\n")


def opening_of_text(text: str) -> Opening:
    """What `Openings` gives for a record that has only this text."""
    return Opening(f'{{"{TEXT_FIELD}": {json_text(text)}, "sentences": ['.encode())


class Openings:
    """Makes the openings for one file's records, and tells once of each change to them."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._told: set[str] = set()

    def of(self, record: Record) -> Iterator[Opening]:
        """A long record has several, so that it is never copied whole."""
        text = record.json()
        if ("NaN" in text or "Infinity" in text) and any(
            match.lastindex is None for match in _CONSTANT.finditer(text)
        ):
            text = _CONSTANT.sub(lambda match: match[1] or "null", text)
            self._tell(record, "JSON has no NaN or Infinity, so they become null")
        if '"sentences"' in text:
            text = "{" + ", ".join(self._members(text, record)) + "}"
        end = text.rindex("}")
        for start in range(text.index("{"), end, _PIECE):
            piece = text[start : min(start + _PIECE, end)]
            if "\n" in piece:  # only between values
                piece = re.sub(r"\n\s*", " ", piece)
            data = piece.encode(errors="backslashreplace")
            for plain, escaped in _LINE_BREAKS.items():
                data = data.replace(plain, escaped)
            yield Opening(data + b', "sentences": [' * (start + _PIECE >= end))

    def _members(self, text: str, record: Record) -> Iterator[str]:
        """Each name and value as written. Sentences that srcy wrote give way to the new ones."""
        members, position = [], 0
        while start := _MEMBER.match(text, position):
            name, position = DECODER.raw_decode(text, start.end())
            colon = _COLON.match(text, position)
            assert colon
            value, position = DECODER.raw_decode(text, colon.end())
            if name != "sentences" or not (value == [] or holds_sentences(value)):
                members.append((name, text[start.end() : position], text[colon.end() : position]))
        free = _RENAMED
        while any(name == free for name, _, _ in members):
            free += "_"
        for name, whole, value in members:
            if name == "sentences":
                self._tell(record, f'the field "sentences" clashes with ours, and becomes "{free}"')
            yield f'"{free}": {value}' if name == "sentences" else whole

    def _tell(self, record: Record, change: str) -> None:
        if change not in self._told:
            self._told.add(change)
            logging.getLogger("srcy").warning(
                "%s, from record %d on: %s", self._source, record.number, change
            )


def holds_sentences(value: object) -> bool:
    match value:
        case [{"words": list()}, *_]:
            return True
    return False


def is_nan(value: object) -> bool:
    """pandas has NaN for any missing value."""
    return isinstance(value, float) and math.isnan(value)


def id_of(value: object) -> str | None:
    """An id that is missing, blank or made of parts is none."""
    if value is None or isinstance(value, list | dict) or is_nan(value):
        return None
    if isinstance(value, float) and value.is_integer():  # pandas does that to ids with gaps
        value = int(value)
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return text if text.strip() else None


def missing_field(name: str, fields: Collection[str], option: str) -> str:
    listed = ", ".join([*map(excerpt, list(fields)[:30]), *["..."] * (len(fields) > 30)])
    return f'the field "{name}" is missing: name one of {listed or "no fields"} with {option}'
