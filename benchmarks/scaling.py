"""Measures how time and memory grow when each kind of input is made ten times as large.

    python -m benchmarks.scaling

Each job runs the command line in a forked process. Time is the least processor time of three runs,
less that of a tiny job of the same kind, which is mostly loading a model. Memory is the rise to the
peak resident size, and includes the model. It needs Linux.
"""

import argparse
import contextlib
import io
import multiprocessing
import os
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import srcy
from benchmarks.report import publish, table
from srcy.cli.machine import describe_machine
from srcy.cli.main import build_parser
from srcy.cli.main import main as command_line

PAGE = Path(__file__).parents[1] / "docs" / "reliability.md"
FACTOR = 10
_SMALLEST = 20
# Less is lost in the variation of a model's loading.
_SECONDS_SEEN = 0.03


class Kind(NamedTuple):
    name: str
    unit: str
    size: int
    extension: str
    contents: Callable[[int], str]
    command: str  # {} stands for the input, and {model} for a file to write


def _chain(size: int) -> str:
    labels = ["root", *["dep"] * (size - 1)]
    words = [("figs", "and")[i % 2] for i in range(size)]
    return srcy.Sentence(words, heads=range(size), deprels=labels).to_conllu()


def _crossing(size: int) -> str:
    labels = ["root", *["dep"] * (size - 1)]
    heads = [0, 1, *range(1, size - 1)]
    return srcy.Sentence(["figs"] * size, heads=heads, deprels=labels).to_conllu()


def _deep(size: int) -> str:
    return "(S (NN figs) " * (size - 1) + "(NN figs)" + ")" * (size - 1) + "\n"


def _prose(size: int) -> str:
    return "".join(f"The dog{i} didn't chase a red kite, sadly. " for i in range(size // 10))


_PARSE = f"parse {{}} -o {os.devnull} --model"
_FAST = f"{_PARSE} en-fast"
_TRAIN = "train --train {} -o {model} --set epochs=1 --preset"

KINDS = [
    Kind("One sentence, `en-fast`", "words", 10_000, "conllu", _chain, _FAST),
    Kind("One sentence, `en-accurate`", "words", 5000, "conllu", _chain, f"{_PARSE} en-accurate"),
    Kind("Fifty long tokens", "bytes each", 100_000, "tok", lambda n: ("x" * n + "\n") * 50, _FAST),
    Kind("Text with no space", "characters", 1_000_000, "txt", lambda n: "x" * n, _FAST),
    Kind("A run of `?`", "characters", 1_000_000, "txt", lambda n: "?" * n, _FAST),
    Kind("No full stop", "words", 50_000, "txt", lambda n: "figs and " * (n // 2), _FAST),
    Kind("Many sentences, new words", "words", 30_000, "txt", _prose, _FAST),
    Kind("Parsing a deep tree anew", "levels", 10_000, "mrg", _deep, _FAST),
    Kind("Scoring a deep tree", "levels", 10_000, "mrg", _deep, "score {} {}"),
    Kind("Scoring one sentence", "words", 10_000, "conllu", _chain, "score {} {}"),
    Kind(
        "Scoring raw text", "words", 10_000, "conllu", _chain, "evaluate {} --raw --model en-fast"
    ),
    Kind(
        "Training `accurate` on one sentence", "words", 1000, "conllu", _chain, f"{_TRAIN} accurate"
    ),
    Kind("Training `fast` on a deep tree", "levels", 10_000, "mrg", _deep, f"{_TRAIN} fast"),
    Kind(
        "Training `fast` on crossing arcs", "words", 10_000, "conllu", _crossing, f"{_TRAIN} fast"
    ),
]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _run(arguments: list[str]) -> None:
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        code = command_line(arguments)
    if code:
        raise RuntimeError(said.getvalue())


def _status(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) / 1024


def _cost(arguments: list[str]) -> Cost:
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    resident, start = _status("VmRSS"), time.process_time()
    _run(arguments)
    return Cost(time.process_time() - start, _status("VmHWM") - resident)


def _write(kind: int, size: int, path: Path) -> None:
    path.write_text(KINDS[kind].contents(size), encoding="utf-8")


def _in_a_child(function: Callable[..., Any], *arguments: object) -> Any:
    """This process stays small, so that a job finds no freed memory to use unseen."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        return child.submit(function, *arguments).result()


def measure(kind: Kind, size: int, folder: Path) -> tuple[Cost, Cost]:
    """What the job takes at `size` and at ten times that."""
    path = folder / f"input.{kind.extension}"
    arguments = [part.format(path, model=folder / "model") for part in kind.command.split()]

    def cost(size: int) -> Cost:
        _in_a_child(_write, KINDS.index(kind), size, path)
        return min(_in_a_child(_cost, arguments) for _ in range(3))

    fixed, *costs = map(cost, (_SMALLEST, size, FACTOR * size))
    small, large = (Cost(max(c.seconds - fixed.seconds, 0), c.megabytes) for c in costs)
    return small, large


def _row(kind: Kind, size: int, small: Cost, large: Cost) -> list[str]:
    ratio = f" (×{large.seconds / small.seconds:.0f})" if small.seconds >= _SECONDS_SEEN else ""
    return [
        f"{kind.name}, {FACTOR * size:,} {kind.unit}",
        f"{large.seconds:.2f}{ratio}",
        f"{large.megabytes:.0f} (×{large.megabytes / small.megabytes:.1f})",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of every size, at most 1")
    parser.add_argument("--report", type=Path, default=PAGE)
    options = parser.parse_args()
    build_parser()  # imports every command, so that no job does
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            size = round(kind.size * options.scale)
            rows.append(_row(kind, size, *measure(kind, size, Path(folder))))
    header = ("Input", "Seconds", "MB")
    machine = f"Measured on {describe_machine()['processor']}."
    publish(options.report, {"scaling": f"{table(header, rows)}\n\n{machine}"})


if __name__ == "__main__":
    main()
