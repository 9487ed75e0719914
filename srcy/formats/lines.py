"""From a file to text and lines.

A byte that cannot be decoded comes through as a lone surrogate, so that it costs only the item that
holds it. Every reader calls `check_decoded` on each item.
"""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import webencodings

from srcy.errors import InputError, SettingError
from srcy.formats.limits import MAX_LINE
from srcy.formats.paths import StrPath, source_name
from srcy.formats.policy import Handler, UnreadableError, stop
from srcy.formats.streams import read_bytes

_TOO_LONG = "the line is past the limit of {:,} characters: split it, or parse it as running text"
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_ADVICE = "name its encoding with --encoding (encoding= in Python), such as cp1252 or utf-16-le"


def codec_name(encoding: str) -> str:
    """Return Python's name for `encoding`, or raise SettingError."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise SettingError(f"unknown text encoding {encoding!r}: {_ADVICE}") from None
    return codecs.lookup(encoding).name


def read_text(path: StrPath, encoding: str = "utf-8", *, keep_cr: bool = False) -> Iterator[str]:
    """Yield a file's text in pieces, as it arrives. A byte-order mark overrules `encoding`."""
    codec = codecs.lookup(codec_name(encoding))
    decoder = webencodings.IncrementalDecoder(webencodings.Encoding("", codec), "surrogateescape")
    if codec.name == "utf-32":  # its mark starts as UTF-16's does
        decoder = codec.incrementaldecoder()
    decode, opening = io.IncrementalNewlineDecoder(decoder, not keep_cr).decode, ""
    try:
        for data in read_bytes(path):
            piece = decode(data)
            # UTF-16 with no mark, and most binary files, would otherwise pass for text.
            if len(opening) < 16 and (opening := opening + piece[:16]).count("\0") > 1:
                raise UnicodeError
            yield piece
        yield decode(b"", final=True)
    except UnicodeError:
        raise UnreadableError(
            f"this is not {encoding} text: {_ADVICE}", source_name(path)
        ) from None


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of one file, or of standard input for "-", as a text file does."""
    source = source_name(path)
    return decoded_lines(split_lines(read_text(path, encoding), source, stop), source, stop)


def split_lines(
    pieces: Iterable[str], source: str, handle: Handler, limit: int = MAX_LINE
) -> Iterator[str]:
    """Splits text into lines. One of over `limit` characters is an error, or blank if that is
    skipped."""
    parts = (part for piece in pieces for part in io.StringIO(piece, newline=""))
    for number, line in enumerate(parts, 1):
        if line[-1] != "\n" or len(line) > limit:
            held, size = [line], len(line)
            while size <= limit and line[-1] not in "\r\n" and (line := next(parts, "")):
                held.append(line)
                size += len(line)
            if size - line.endswith("\n") > limit:
                handle(InputError(_TOO_LONG.format(limit), source, number))
                while line and line[-1] not in "\r\n":
                    line = next(parts, "")
                held = ["\n"]
            line = "".join(held)
            del held
        # Files that were joined each bring a BOM.
        yield (line[1:] or "\n") if line[0] == "\ufeff" else line


def check_decoded(text: str, source: str, line: int) -> None:
    """Raise InputError if `text`, which starts on `line`, holds a byte that was not decoded."""
    if not text.isascii() and (match := _UNDECODED.search(text)):
        byte = ord(match[0]) - 0xDC00
        cause = f"byte 0x{byte:02x} is not text in the file's encoding, UTF-8 by default: {_ADVICE}"
        raise InputError(cause, source, line + text.count("\n", 0, match.start()))


def decoded_lines(lines: Iterable[str], source: str, handle: Handler) -> Iterator[str]:
    """The lines. One with a bad byte is an error, or blank if that is skipped."""
    for number, line in enumerate(lines, 1):
        try:
            check_decoded(line, source, number)
        except InputError as error:
            handle(error)
            line = "\n"
        yield line


def decoded_text(pieces: Iterable[str], source: str) -> Iterator[str]:
    """Running text is one document, so a bad byte is an error for all of it."""
    line = 1
    for piece in pieces:
        check_decoded(piece, source, line)
        line += piece.count("\n")
        yield piece
