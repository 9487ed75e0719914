"""Bytes in and out: compression and atomic replacement."""

import bz2
import errno
import gzip
import io
import lzma
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, BinaryIO

from srcy.errors import SrcyError
from srcy.formats.paths import STANDARD_STREAM, StrPath, check_local, compression_of, source_name
from srcy.formats.policy import UnreadableError
from srcy.formats.temporaries import held_temporary

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

WINDOWS = os.name == "nt"
_BLOCK = 1 << 16
# Large corpora are packed with `zstd --long=31`, which is past the default limit.
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSORS: dict[str | None, Callable[[], Any]] = {
    ".xz": lzma.LZMADecompressor,
    ".bz2": bz2.BZ2Decompressor,
    ".zst": partial(zstd.ZstdDecompressor, options=_LONG_WINDOW),
}
_COMPRESSORS: dict[str | None, Callable[[BinaryIO], Any]] = {
    # With no name and no time in the header, equal contents give equal bytes.
    ".gz": lambda raw: gzip.GzipFile("", "wb", 6, raw, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".zst": partial(zstd.ZstdFile, mode="wb", options={zstd.CompressionParameter.checksum_flag: 1}),
    None: nullcontext,
}


def read_bytes(path: StrPath) -> Iterator[bytes]:
    """Yield the unpacked contents of a file or of standard input ("-"), as they arrive."""
    name, compression = os.fspath(path), compression_of(path)
    try:
        raw: Any
        with (
            nullcontext(sys.stdin.buffer)
            if name == STANDARD_STREAM
            else Path(name).open("rb") as raw
        ):
            if compression and not raw.peek(1):
                raise EOFError("it has no bytes")  # gzip would take that for an empty text
            stream = gzip.GzipFile(fileobj=raw) if compression == ".gz" else raw
            blocks = iter(partial(stream.read1, _BLOCK), b"")
            decompressor = _DECOMPRESSORS.get(compression)
            yield from _unpacked(blocks, decompressor) if decompressor else blocks
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        cause = (
            getattr(error, "strerror", None) or f"it is not a whole {compression} file ({error})"
        )
        raise UnreadableError(f"cannot read it: {cause}", source_name(path)) from None


def _unpacked(blocks: Iterator[bytes], new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """Stream after stream. Python's xz and bz2 files take a damaged later one for the end."""
    for data in blocks:
        while data := data.lstrip(b"\0"):  # streams may be padded
            decompressor = new_decompressor()
            yield decompressor.decompress(data, _BLOCK)
            while not decompressor.eof:
                if decompressor.needs_input and not (data := next(blocks, b"")):
                    raise EOFError("it is cut short")
                yield decompressor.decompress(data if decompressor.needs_input else b"", _BLOCK)
            data = decompressor.unused_data


@contextmanager
def atomic_file(
    path: StrPath, *, compress: bool = True, approve: Callable[[Path], object] | None = None
) -> Iterator[BinaryIO]:
    """Give a binary file whose contents replace `path` only when the block ends without an error.

    Standard output ("-"), devices and pipes cannot be replaced, so they are written directly. The
    extension picks a compression, unless `compress` is false. `approve` is shown the finished file
    just before it replaces the old one, and may raise an error to keep that.
    """
    name = os.fspath(path)
    compressed = _COMPRESSORS[compression_of(name) if compress else None]
    try:
        with _output(name, approve) as raw, compressed(raw) as stream:
            yield stream
    except OSError as error:
        if is_stream(name) and reader_has_left(error):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise _unwritable(name, error.strerror or error) from None


def reader_has_left(error: OSError) -> bool:
    """Whether a write failed as its pipe was closed, which Windows reports as EINVAL."""
    invalid = WINDOWS and error.errno == errno.EINVAL and error.filename is None
    return invalid or isinstance(error, BrokenPipeError)


def check_writable(path: StrPath) -> None:
    """Raise the error that `atomic_file` would raise on opening `path`, but change nothing."""
    name = os.fspath(path)
    try:
        if not is_stream(name):
            with held_temporary(_target(name)):
                pass
    except OSError as error:
        raise _unwritable(name, error.strerror) from None


def buffered(stream: BinaryIO) -> BinaryIO:
    """Wraps a raw stream in a buffer. Under `python -u`, a raw write may take only part of its
    bytes."""
    if isinstance(stream, io.RawIOBase):
        return open(stream.fileno(), "wb", closefd=False)
    return stream


def is_stream(name: str) -> bool:
    """Whether this output is appended to and not replaced: a device, a pipe or a redirected
    file."""
    if name in (STANDARD_STREAM, "/dev/stdout", "/dev/stderr") or name.startswith("/dev/fd/"):
        return True
    try:
        return stat.S_IFMT(Path(name).stat().st_mode) not in (stat.S_IFREG, stat.S_IFDIR)
    except OSError:
        return False


def is_regular(stream: IO[Any]) -> bool:
    """Whether it is a regular file. `seekable` cannot tell: on Windows, it is true of a pipe."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return stream.seekable()  # it is in memory


def _unwritable(name: str, cause: object) -> SrcyError:
    place = "<stdout>" if name == STANDARD_STREAM else name or "''"
    return SrcyError(f"{place}: cannot write it: {cause}")


@contextmanager
def _output(name: str, approve: Callable[[Path], object] | None) -> Iterator[BinaryIO]:
    if name == STANDARD_STREAM:
        sys.stdout.flush()
        yield (stream := buffered(sys.stdout.buffer))
        stream.flush()
        return
    if is_stream(name):
        with Path(name).open("ab") as stream:
            yield stream
        return
    target = _target(name)
    with held_temporary(target) as (temporary, file):
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        yield file
        file.flush()
        os.fsync(file.fileno())
        if WINDOWS:
            file.close()  # an open file cannot be renamed there
        if approve:
            approve(temporary)
        try:
            temporary.replace(target)
        except PermissionError as error:  # on Windows, another program has opened it meanwhile
            kept = temporary.with_name(f"{temporary.suffixes[-2][1:]}-{target.name}")
            temporary.replace(kept)
            raise _unwritable(name, f"{error.strerror}, so the result is in {kept}") from None


def _target(name: str) -> Path:
    """The file that `name` leads to, if it may be replaced."""
    check_local(name)
    target = Path(os.path.realpath(name))
    if name.endswith(("/", os.sep)) or target.is_dir():
        raise _unwritable(name, "it is a folder, so name a file in it")
    if not target.parent.is_dir():
        raise _unwritable(name, f"there is no folder {target.parent}")
    if not target.exists():
        if WINDOWS:  # only making the file tells whether its name is allowed
            target.touch(exist_ok=False)
            target.unlink()
    elif not os.access(target, os.W_OK):
        raise _unwritable(name, "the file is read-only")
    elif WINDOWS:
        target.open("r+b").close()  # which fails if another program holds it
    return target
