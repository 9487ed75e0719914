"""Real processes, for what cannot be seen from inside one."""

import itertools
import multiprocessing
import signal
import sys
import time
import warnings

from srcy.cli.main import main

SRCY = [sys.executable, "-m", "srcy"]
# Only a hang takes this many seconds.
PATIENCE = 300


def forked(work):
    """The exit code of a child that runs `work`. Unlike a new interpreter, it starts at once."""
    process = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(work()))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        process.start()
    process.join(PATIENCE)
    code = process.exitcode
    process.kill()
    return code


def signalled(arguments, number, owner, name, call=1):
    """Runs a command that gets a signal as it makes that call of the function `owner.name`."""

    def work():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        real, calls = getattr(owner, name), itertools.count(1)

        def fatal(*arguments, **options):
            if next(calls) == call:
                signal.raise_signal(number)
            return real(*arguments, **options)

        setattr(owner, name, fatal)
        return main(list(map(str, arguments)))

    return forked(work)


def heed_ctrl_c():
    """For `preexec_fn`: tests that run in the background would pass on an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
