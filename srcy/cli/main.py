"""Picks the command, and turns errors into messages and exit codes."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from tqdm import tqdm

import srcy
from srcy.cli import bench, draw, evaluate, info, parse, score, train
from srcy.errors import SettingError, SrcyError

_BAD_INPUT, _BAD_CALL, _INTERRUPTED = 1, 2, 130


class _AboveProgressBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(self.format(record), file=sys.stderr)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="srcy", description=srcy.__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"srcy {srcy.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (parse, train, evaluate, score, draw, bench, info):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=module.__doc__,
            description=module.__doc__,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    logger = logging.getLogger("srcy")
    logger.setLevel(logging.INFO)
    messages = _AboveProgressBar()
    logger.addHandler(messages)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Python would flush, and fail, again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (SrcyError, OSError, MemoryError) as error:
        print(f"srcy: error: {str(error) or 'out of memory'}", file=sys.stderr)
        return _BAD_CALL if isinstance(error, SettingError) else _BAD_INPUT
    finally:
        logger.removeHandler(messages)
    return 0
