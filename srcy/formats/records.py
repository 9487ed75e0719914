"""Records of text in JSON, and what records of any format have in common."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, groupby
from typing import Any

from srcy.errors import InputError, excerpt
from srcy.formats.document import Document, Source
from srcy.formats.jsonl import SENTENCE_KEYS, is_sentence, sentences_in
from srcy.formats.limits import MAX_DOCUMENT_LINE
from srcy.formats.lines import check_decoded
from srcy.formats.recognize import wrong_format

ID_FIELD = "id"
_DECODER = json.JSONDecoder()
_LAID_OUT = re.compile(r"\s*+(?:\[\s*+(?:[{\]]|$)|\{\s*+$)")
_VALUE = re.compile(r"[^\s,:\ufeff]|\Z")
_CONSTANT = re.compile(r'("(?:[^"\\]++|\\.)*+")|NaN|-?Infinity')


def read_json(lines: Iterator[str], source: Source) -> Iterator[Document]:
    """Objects, one a line or in an array. A run of srcy's sentences with one id is one document."""

    def each() -> Iterator[Document]:
        for number, (text, line) in enumerate(_values(lines, source), 1):
            try:
                yield _document(text, number, line, source)
            except InputError as error:
                source.handle(error)

    for are_sentences, run in groupby(each(), lambda document: document.number is None):
        sentences = (sentence for document in run for sentence in document.sentences)
        yield from source.grouped(sentences) if are_sentences else run  # noqa: B031 - only one runs


def _values(lines: Iterator[str], source: Source) -> Iterator[tuple[str, int]]:
    """Each value's text and first line."""
    numbered = ((text, number) for number, text in enumerate(lines, 1) if not text.isspace())
    first, line = next(numbered, ("", 0))
    if not _LAID_OUT.match(first):
        yield from chain([(first, line)] if first else [], numbered)
        return
    parts, size, done = [first], len(first), 0
    for part in lines:
        parts.append(part)
        if (size := size + len(part)) > MAX_DOCUMENT_LINE:
            cause = f"the JSON is past the limit of {MAX_DOCUMENT_LINE:,} characters"
            raise source.unreadable(f"{cause}: put one object on each line")
    text = "".join(parts).strip()
    text = text if text[0] == "[" else f"[{text}]"
    try:
        for _, start, end in _members(text):
            line, done = line + text.count("\n", done, start), start
            yield text[start:end], line
    except (ValueError, RecursionError) as error:
        line += text.count("\n", done, getattr(error, "pos", done))
        raise source.unreadable(_not_json(error), line) from None


def _members(text: str) -> Iterator[tuple[Any, int, int]]:
    """An array's items, or an object's names and values in turn, each with its start and end."""
    end = 1
    while (found := _VALUE.search(text, end)) and text[found.start() : found.end() + 1] not in (
        "]",
        "}",
    ):
        value, end = _DECODER.raw_decode(text, found.start())
        yield value, found.start(), end


def _not_json(error: Exception) -> str:
    return f"this is not JSON ({getattr(error, 'msg', error)})"


def _document(text: str, number: int, line: int, source: Source) -> Document:
    """The document for one JSON object. One of srcy's own sentences gets no number."""
    check_decoded(text, source.name, line)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"{_not_json(error)}: put one whole object on each line"
        raise source.error(wrong_format(text, "jsonl") or cause, line) from None
    if not isinstance(fields, dict):
        raise source.error("this is not a JSON object: write a record as {...}", line)
    document, name, id_name = (
        source.document(number=number),
        source.text_field,
        source.reading.id_field,
    )
    if _gives_sentences(fields, source):
        document.sentences = sentences = sentences_in(fields, source.name, line)
        document.id = sentences[0].doc_id if sentences else None
        has_more = source.need == "fields" and not fields.keys() <= SENTENCE_KEYS
        document.number = number if has_more or "sentences" in fields else None
    else:
        for field, option in (name, "--text-field"), (id_name, "--id-field"):
            if field is not None and field not in fields:
                raise source.error(missing_field(field, fields, option), line)
        if isinstance(fields[name], str):
            document.text = fields[name]
        elif id_of(fields[name]) is not None:  # null and NaN stand for an empty text
            cause = f'the field "{name}" is not a string: name another with --text-field'
            raise source.error(cause, line)
        if isinstance(fields.get(id_name or ID_FIELD), float):  # as it was written
            fields = json.loads(text, parse_float=lambda digits: digits.removesuffix(".0"))
        document.id = id_of(fields.get(id_name or ID_FIELD))
    if source.need == "fields" and document.number:
        document.fields = passed_through(text.strip(), bool(document.text), source)
    return document


def _gives_sentences(fields: dict[str, Any], source: Source) -> bool:
    """Whether to read the object as sentences. If it has a text, only those that srcy wrote
    count."""
    if source.need == "sentences" or source.reading.text_field:
        return source.need == "sentences"
    held = fields.get("sentences", fields.get("words"))
    if source.text_field not in fields:
        return isinstance(held, list)
    parsed = isinstance(held, list) and any(map(is_sentence, held))
    return is_sentence(fields) or (parsed and source.need == "annotation")


def passed_through(text: str, has_text: bool, source: Source) -> str:
    """A JSON object as it was written, but valid, on one line, and with no field "sentences"."""
    if "NaN" in text or "Infinity" in text:
        before, text = text, _CONSTANT.sub(lambda match: match[1] or "null", text)
        if text != before:
            source.warn("JSON has no NaN or Infinity, so they become null")
    if '"sentences"' in text:
        members, kept = list(_members(text)), []
        free = free_name("input_sentences", [name for name, _, _ in members[::2]])
        for (name, start, _), (value, at, end) in zip(members[::2], members[1::2], strict=True):
            if name != "sentences":
                kept.append(text[start:end])
            elif not _is_earlier_parse(value, has_text):
                source.warn(f'the field "sentences" clashes with ours, and becomes "{free}"')
                kept.append(f'"{free}": {text[at:end]}')
        text = "{" + ", ".join(kept) + "}"
    # JSON lets these stand unescaped in a string, but they end a line for some readers.
    for character in "\x85\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04x}")
    return re.sub(r"\n\s*", " ", text)


def _is_earlier_parse(value: object, has_text: bool) -> bool:
    """Whether these are srcy's sentences, with nothing of the user's in them."""
    if not isinstance(value, list) or (has_text and not value):
        return False
    return all(is_sentence(item) and item.keys() <= SENTENCE_KEYS for item in value)


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def id_of(value: object) -> str | None:
    """A field's value as text, or None if it is null, NaN or blank."""
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=id_of)
    if isinstance(value, float):  # pandas has floats, and NaN, for ids with gaps
        value = None if value != value else int(value) if value.is_integer() else value
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return text if value is not None and text.strip() else None


def missing_field(name: str, fields: Collection[str], option: str) -> str:
    listed = ", ".join(map(excerpt, list(fields)[:30])) + (", ..." if len(fields) > 30 else "")
    return f'the field "{name}" is missing: name one of {listed or "no fields"} with {option}'
