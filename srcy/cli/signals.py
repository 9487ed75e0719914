"""Ctrl-C, `kill` and a closed terminal all stop a command quietly."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STOPS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_SIGNALLED = 128  # a shell reports a signal as this plus its number


class _Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


def exit_now(number: int, frame: object) -> None:
    """The handler during imports, which leave nothing to clean up and might swallow an
    exception."""
    os._exit(_SIGNALLED + number)


def unwind(number: int, frame: object) -> None:
    """Raises an exception, so that every `with` block exits and temporary files are removed."""
    raise _Stopped(number)


def exit_code(stop: KeyboardInterrupt) -> int:
    return _SIGNALLED + (stop.number if isinstance(stop, _Stopped) else signal.SIGINT)


@contextmanager
def handled_by(handler: Callable[[int, object], None]) -> Iterator[None]:
    """Installs the handler for the block. A signal that is ignored, as under `nohup`, stays
    ignored."""
    stops = _STOPS if threading.current_thread() is threading.main_thread() else []
    before = {
        number: signal.signal(number, handler)
        for number in stops
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    report = sys.unraisablehook

    def send_again(unraisable: "sys.UnraisableHookArgs") -> None:
        """Sends the signal again, as Python drops an exception that is raised during garbage
        collection."""
        if isinstance(stop := unraisable.exc_value, _Stopped):
            threading.Timer(0.01, os.kill, [os.getpid(), stop.number]).start()
        else:
            report(unraisable)

    sys.unraisablehook = send_again
    try:
        yield
    finally:
        sys.unraisablehook = report
        for number, old in before.items():
            signal.signal(number, old)
