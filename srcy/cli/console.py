"""The standard streams, which may be closed, full, in any locale, or a pipe with no reader."""

import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO, cast

from srcy.errors import SrcyError
from srcy.formats.streams import buffered, is_regular, reader_has_left


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(self.format(record))


def tell(message: str) -> None:
    """Write a line to standard error, above any progress bar. A failure to write is ignored."""
    try:
        if bars := sys.modules.get("tqdm"):
            bars.tqdm.write(shown(message), file=sys.stderr)
        else:
            sys.stderr.write(f"{shown(message)}\n")
    except OSError:
        _discard(sys.stderr)


def shown(message: str) -> str:
    """Escapes control characters: a message may quote words or file names from the user's input."""
    return "".join([c if c.isprintable() else repr(c)[1:-1] for c in message])


@contextmanager
def attached() -> Iterator[None]:
    """Inside the block, output is UTF-8 with LF, and srcy's log goes to standard error."""
    _replace_closed_streams()
    if isinstance(raw := getattr(sys.stdout, "buffer", None), io.RawIOBase):
        sys.stdout = io.TextIOWrapper(buffered(cast(BinaryIO, raw)), line_buffering=True)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    logger, messages = logging.getLogger("srcy"), _Messages()
    logger.setLevel(logging.INFO)
    logger.addHandler(messages)
    try:
        yield
    except KeyboardInterrupt:
        if not is_regular(sys.stdout):
            _discard(sys.stdout)  # a pager may never take the rest
        raise
    except OSError as error:
        raise BrokenPipeError if reader_has_left(error) else error from None
    finally:
        logger.removeHandler(messages)
        _flush_results()


def _replace_closed_streams() -> None:
    # A closed stream gets a stand-in that is open in the wrong mode, so it fails only if it is
    # used.
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="ignore")


def _flush_results() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not reader_has_left(error):
            raise SrcyError(f"<stdout>: cannot write it: {error.strerror}") from None


def _discard(stream: TextIO) -> None:
    """Drops the stream's buffer. Otherwise Python would try to flush it at exit, and print an
    error."""
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, stream.fileno())
    os.close(null)
