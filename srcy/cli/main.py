"""Picks the command, and turns errors into messages and exit codes.

Nothing slow is imported before `main` has taken charge of Ctrl-C.
"""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

import srcy
from srcy.cli import signals
from srcy.errors import SettingError, SrcyError

_COMMANDS = (
    "parse",
    "search",
    "measure",
    "train",
    "evaluate",
    "score",
    "compare",
    "draw",
    "serve",
    "bench",
    "models",
    "info",
)
_BAD_INPUT, _BAD_CALL = 1, 2


def build_parser(names: Sequence[str] = _COMMANDS) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="srcy", description=srcy.__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"srcy {srcy.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"srcy.cli.{name}")
        command = commands.add_parser(
            name,
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run, bad_input=getattr(module, "BAD_INPUT", _BAD_INPUT))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    bad_input = _BAD_INPUT
    if "numpy" not in sys.modules:  # no command uses BLAS's own threads, which spin as they start
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with signals.handled_by(signals.exit_now):
            from srcy.cli import console

            # Import only the command that is named.
            parser = build_parser([n for n in arguments[:1] if n in _COMMANDS] or _COMMANDS)
        with signals.handled_by(signals.unwind), console.attached():
            options = parser.parse_args(arguments)
            bad_input = options.bad_input
            return options.run(options) or 0
    except BrokenPipeError:
        pass  # the reader has all that it wants
    except KeyboardInterrupt as stop:
        return signals.exit_code(stop)
    except (SrcyError, OSError, MemoryError) as error:
        message, bad_call = f"srcy: error: {_cause(error)}", isinstance(error, SettingError)
        for line in message.split("\n") if bad_call else [message]:  # a pattern, and a ^ under it
            console.tell(line)
        return _BAD_CALL if bad_call else bad_input
    return 0


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"out of memory: {error}".removesuffix(": ")
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
