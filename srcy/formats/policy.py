"""What happens to a bad item of input."""

import logging
from collections.abc import Callable
from typing import NoReturn

from srcy.errors import InputError, SettingError

Handler = Callable[[InputError], object]
OnError = str | Handler


class UnreadableError(InputError):
    """A file or folder cannot be read, from its start or from some point on."""


def error_handler(on_error: OnError) -> Handler:
    """Return the function to call with each bad item's error. If it returns, skip the item.

    "stop" raises the error, "skip" logs it as a warning, and a callable is its own handler.
    """
    if callable(on_error):
        return on_error
    if on_error == "stop":
        return stop
    if on_error == "skip":
        return _skip
    raise SettingError(f"on_error is {on_error!r}: use 'stop', 'skip' or a function")


def stop(error: InputError) -> NoReturn:
    raise error from None


def _skip(error: InputError) -> None:
    logging.getLogger("srcy").warning("skipped %s", error)
