"""The prose of a document, as running text with a blank line after each paragraph.

Each reader is imported when it is first needed, with its library.
"""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import AnyStr

from srcy.errors import InputError
from srcy.formats.document import Source
from srcy.formats.limits import MAX_DOCUMENT_BYTES, MAX_MARKUP
from srcy.formats.lines import decoded_text, read_text
from srcy.formats.policy import UnreadableError
from srcy.formats.streams import read_bytes

_BINARY = ("docx", "pdf")
_BLANKS = re.compile(r"[ \t\f\r]+")
_BREAKS = re.compile(r" ?\n[ \n]*")


def prose_of(content: str | bytes, format: str) -> str:
    """Raises InputError, with no source, if the library cannot read it."""
    _check_size(len(content), format)
    paragraphs = import_module(f"{__name__}.{format}").paragraphs(content)
    tidy = (_BREAKS.sub("\n", _BLANKS.sub(" ", paragraph)).strip() for paragraph in paragraphs)
    return "".join([f"{paragraph}\n\n" for paragraph in tidy if paragraph])


def read_prose(path: str, source: Source) -> str:
    format, encoding = source.format, source.reading.encoding
    try:
        if format in _BINARY:
            return prose_of(b"".join(_within_limit(read_bytes(path), format)), format)
        if format == "html":
            encoding = import_module(f"{__name__}.html").encoding_of(path, encoding)
        pieces = decoded_text(read_text(path, encoding), source.name)
        return prose_of("".join(_within_limit(pieces, format)), format)
    except UnreadableError:
        raise
    except InputError as error:
        raise source.unreadable(error.cause, error.line) from None


def _within_limit(pieces: Iterable[AnyStr], format: str) -> Iterable[AnyStr]:
    size = 0
    for piece in pieces:
        _check_size(size := size + len(piece), format)
        yield piece


def _check_size(size: int, format: str) -> None:
    limit, unit = (MAX_DOCUMENT_BYTES, "bytes") if format in _BINARY else (MAX_MARKUP, "characters")
    if size > limit:
        raise InputError(f"the document is past the limit of {limit:,} {unit}: split it")
