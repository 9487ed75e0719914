"""Errors that a user can cause and mend."""


class SrcyError(Exception):
    """Bad input, a bad setting or a bad model file. The message says what to do."""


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
