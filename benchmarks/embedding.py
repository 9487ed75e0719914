"""Times the Cython interface against the Python one, and writes its part of docs/speed.md.

    python -m benchmarks.embedding TEXT

The Cython side is the example in docs/examples/embed, which this builds: it parses, and then finds
triples. The Python side only runs `parser.pipe`. They take turns on the same paragraphs.
"""

import argparse
import importlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

import srcy
from benchmarks.report import publish, table
from srcy.formats.lines import read_lines

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ("tags", "dependencies", "constituents")
# Characters of the text for each model, so that a turn takes about a second.
SAMPLES = {"en-fast": 600_000, "en-accurate": 190_000}
THREADS = (1, 2)


def build_example(folder: Path) -> ModuleType:
    shutil.copytree(ROOT / "docs/examples/embed", folder, dirs_exist_ok=True)
    subprocess.run(
        [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace", "--force"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": srcy.get_include()},
        check=True,
    )
    sys.path.insert(0, str(folder))
    return importlib.import_module("triples")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(
    triples: ModuleType, parser: srcy.Parser, texts: Sequence[str], threads: int, rounds: int
) -> list[tuple[float, float]]:
    """For each round, the seconds from Python and from Cython. Who goes first alternates."""
    sides = (
        lambda: deque(parser.pipe(texts, threads=threads), maxlen=0),
        lambda: triples.extract(parser, texts, threads),
    )
    times = []
    for number in range(rounds):
        step = -1 if number % 2 else 1
        python, cython = [seconds(side) for side in sides[::step]][::step]
        times.append((python, cython))
    return times


def summary(triples: ModuleType, text: str, rounds: int) -> str:
    rows = []
    for model, size in SAMPLES.items():
        parser = srcy.load(model, layers=LAYERS)
        texts = re.split(r"\n\s*\n", text[:size])
        list(parser.pipe(texts))  # warms it up
        rows.append([f"`{model}`"])
        for threads in THREADS:
            times = compare(triples, parser, texts, threads, rounds)
            ratios = [python / cython for python, cython in times]
            median = statistics.median(ratios)
            rows[-1].append(f"{median:.2f} ({min(ratios):.2f}–{max(ratios):.2f})")
    return (
        "The speed of [the embedding example](cython.md#an-example) against `parser.pipe`, from "
        "raw text with tags and both trees (`python -m benchmarks.embedding TEXT`).\n\n"
        + table(("Threads", *THREADS), rows)
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path, help="running English text, with blank lines")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="default: 5")
    parser.add_argument("--report", type=Path, default=Path("docs/speed.md"))
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    try:
        text = "".join(read_lines(options.text))
    except srcy.SrcyError as error:
        parser.error(str(error))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        body = summary(build_example(Path(folder)), text, options.rounds)
    publish(options.report, {"embedding": body})


if __name__ == "__main__":
    main()
