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
from srcy.formats.limits import MAX_LINE
from srcy.formats.paths import STANDARD_STREAM, StrPath, compression_of, source_name
from srcy.formats.policy import OnError, error_handler

_TOO_LONG = "the line is past the limit of {:,} characters: split it, or parse it as running text"
_PIECE = 1 << 16


def codec_name(encoding: str) -> str:
    """Return Python's name for `encoding`, or raise SettingError."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise SettingError(
            f"unknown text encoding {encoding!r}: give --encoding a name such as utf-8, utf-16, "
            "cp1252 or latin-1"
        ) from None
    return codecs.lookup(encoding).name


def read_lines(
    path: StrPath,
    encoding: str = "utf-8",
    *,
    longest: int | None = None,
    limit: int = MAX_LINE,
    on_error: OnError = "stop",
) -> Iterator[str]:
    r"""Yield the lines of one file, or of standard input for "-", as a text file does.

    A line ends at \n, \r\n or \r and comes with \n at its end, unless it is an unfinished last one.
    With `longest`, a longer line comes in pieces. Without, a line of over `limit` characters is an
    error, and is blank if `on_error` skips it.
    """
    codec, handle = codec_name(encoding), error_handler(on_error)
    source = source_name(path)
    number, drop_bom = 0, True
    try:
        with _input(path) as raw, _compressed(raw, path, "rb") as stream:
            text = io.TextIOWrapper(stream, codec)
            try:
                while line := text.readline(longest or limit + 1):
                    if len(line) > limit and line[-1] != "\n":
                        handle(InputError(_TOO_LONG.format(limit), source, number + 1))
                        while line and line[-1] != "\n":
                            line = text.readline(_PIECE)
                        line = "\n"
                    if drop_bom and line[0] == "\ufeff":
                        line = line[1:] or "\n"
                    # Files that were joined each bring a BOM, but offsets into a text count theirs.
                    drop_bom = not longest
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
        raise _unwritable(name, error.strerror or error) from None


def check_writable(path: StrPath) -> None:
    """Raise now what `atomic_file` would raise on opening `path`, and change nothing."""
    name = os.fspath(path)
    try:
        if not is_stream(name):
            temporary = temporary_for(_target(name))
            try:
                temporary.touch(exist_ok=False)
            finally:
                temporary.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(name, error.strerror) from None


def is_stream(name: str) -> bool:
    """Whether this output is added to and not replaced: a device, a pipe or the shell's file."""
    if name in (STANDARD_STREAM, "/dev/stdout", "/dev/stderr") or name.startswith("/dev/fd/"):
        return True
    path = Path(name)
    return path.exists() and not (path.is_file() or path.is_dir())


def _unwritable(name: str, cause: object) -> SrcyError:
    place = "<stdout>" if name == STANDARD_STREAM else name or "''"
    return SrcyError(f"{place}: cannot write it: {cause}")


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
    if is_stream(name):
        with Path(name).open("ab") as stream:
            yield stream
        return
    target = _target(name)
    temporary = temporary_for(target)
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


def _target(name: str) -> Path:
    """The file that `name` leads to, if it may be replaced."""
    target = Path(os.path.realpath(name))
    if name.endswith(("/", os.sep)) or target.is_dir():
        raise _unwritable(name, "it is a folder, so name a file in it")
    if not target.parent.is_dir():
        raise _unwritable(name, f"there is no folder {target.parent}")
    if target.exists() and not os.access(target, os.W_OK):
        raise _unwritable(name, "the file is read-only")
    return target


def temporary_for(target: Path) -> Path:
    # Hidden, so that a file left by a killed process is never read as part of its folder.
    return target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
