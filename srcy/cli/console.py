"""The standard streams, which may be closed, full, in any locale, or piped to a reader who left."""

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
    """Write a line above any progress bar. The work goes on even if nobody is listening."""
    try:
        if bars := sys.modules.get("tqdm"):
            bars.tqdm.write(shown(message), file=sys.stderr)
        else:
            sys.stderr.write(f"{shown(message)}\n")
    except OSError:
        _discard(sys.stderr)


def shown(message: str) -> str:
    """A message may quote a user's words or file names, which must not steer the terminal."""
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
    # Opened the wrong way round, a stand-in fails only if it is used, as the closed stream would.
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
    """Python would try the stream's buffer again at exit, and complain."""
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, stream.fileno())
    os.close(null)
