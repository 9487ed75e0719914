"""Bytes in and out: compression, decoding and atomic replacement."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, Literal, cast

from srcy.errors import InputError, SettingError, SrcyError
from srcy.formats.paths import STANDARD_STREAM, StrPath, compression_of, source_name


def codec_name(encoding: str) -> str:
    """Return the codec that reads `encoding`: for UTF-8, the one that passes over a BOM."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise SettingError(
            f"unknown text encoding {encoding!r}: give --encoding a name such as utf-8, utf-16, "
            "cp1252 or latin-1"
        ) from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


def read_lines(path: StrPath, encoding: str = "utf-8", *, longest: int = -1) -> Iterator[str]:
    r"""Yield the lines of one file, or of standard input for "-", as a text file does.

    A line ends at \n, \r\n or \r and comes with \n at its end, unless it is an unfinished last one.
    With `longest`, a longer line comes in pieces.
    """
    codec = codec_name(encoding)
    source = source_name(path)
    number = 0
    try:
        with _input(path) as raw, _compressed(raw, path, "rb") as stream:
            text = io.TextIOWrapper(stream, codec)
            try:
                while line := text.readline(longest):
                    number += line[-1] == "\n"
                    yield line
            finally:
                if not text.closed:
                    text.detach()  # or it would close standard input
    except UnicodeError as error:
        cause, line_number = str(error), None
        if isinstance(error, UnicodeDecodeError):
            cause = f"byte 0x{error.object[error.start]:02x}"
            # Decoding runs ahead of the lines that have been handed out.
            line_number = number + 1 + error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"this is not {encoding} text ({cause}): name its encoding with --encoding "
            "(encoding= in Python), such as cp1252 or utf-16",
            source,
            line_number,
        ) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or (
            f"it is not a whole {compression_of(path) or 'readable'} file ({error})"
        )
        raise InputError(f"cannot read it: {cause}", source) from None


@contextmanager
def atomic_file(path: StrPath, *, compress: bool = True) -> Iterator[BinaryIO]:
    """Give a binary file whose contents replace `path` only when the block ends without an error.

    Standard output ("-"), devices and pipes cannot be replaced, so they are written directly. The
    extension picks a compression, unless `compress` is false.
    """
    name = os.fspath(path)
    try:
        with _output(name) as raw, _compressed(raw, name if compress else "", "wb") as stream:
            yield stream
    except BrokenPipeError:
        raise  # the reader has had enough, which the caller may take quietly
    except OSError as error:
        place = "<stdout>" if name == STANDARD_STREAM else name
        raise SrcyError(f"{place}: cannot write it: {error.strerror or error}") from None


def _input(path: StrPath) -> AbstractContextManager[BinaryIO]:
    if os.fspath(path) == STANDARD_STREAM:
        return nullcontext(sys.stdin.buffer)
    return Path(path).open("rb")


def _compressed(
    raw: BinaryIO, path: StrPath, mode: Literal["rb", "wb"]
) -> AbstractContextManager[BinaryIO]:
    match compression_of(path):
        case ".gz":
            # With no name and no time in the header, equal contents give equal bytes.
            return cast(BinaryIO, gzip.GzipFile("", mode, 6, raw, mtime=0))
        case ".xz":
            return cast(BinaryIO, lzma.LZMAFile(raw, mode))
        case ".bz2":
            return cast(BinaryIO, bz2.BZ2File(raw, mode))
    return nullcontext(raw)


@contextmanager
def _output(name: str) -> Iterator[BinaryIO]:
    if name == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(name)
    if name.endswith(("/", os.sep)) or path.is_dir():
        raise SrcyError(f"{name}: cannot write it: it is a folder, so name a file in it")
    # These names lead to whatever the shell opened, which must be added to and not replaced.
    inherited = name in ("/dev/stdout", "/dev/stderr") or name.startswith("/dev/fd/")
    if inherited or (path.exists() and not path.is_file()):
        with path.open("ab") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise SrcyError(f"{name}: cannot write it: there is no folder {target.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise SrcyError(f"{name}: cannot write it: the file is read-only")
    # Hidden, so that a file left by a killed process is never read as part of its folder.
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
