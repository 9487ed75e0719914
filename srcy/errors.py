"""Errors that a user can cause and mend."""

import importlib
from types import ModuleType


class SrcyError(Exception):
    """Bad input, a bad setting or a bad model file. The message says what to do.

    Examples:
        >>> try:
        ...     srcy.Sentence(["Dogs", "bark"], heads=[2])
        ... except srcy.SrcyError as error:
        ...     print(error)
        heads has 1 values for 2 words: give one a word
    """


class InputError(SrcyError):
    """One bad item of input. A reader can skip it and go on to the next."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class SettingError(SrcyError):
    """A call that asks for something that does not exist or cannot be combined."""


class MissingExtraError(SrcyError, ImportError):
    """A feature was used without the extra that it needs."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the `extra` that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        cause = str(error).partition("\n")[0]
        raise MissingExtraError(
            f'this needs {module} ({cause}): run pip install ".[{extra}]" in a clone of srcy',
            name=module,
        ) from error


def excerpt(text: str) -> str:
    """Quote the start of `text` for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def counted(count: int, noun: str) -> str:
    """For a message: "1 file", or "2 files"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
