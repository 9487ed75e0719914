"""Times a build for the stable ABI against an ordinary one, and writes the result in docs/speed.md.

    SRCY_ABI3=0 python tools/build_wheel.py dist/ordinary
    SRCY_ABI3=1 python tools/build_wheel.py dist/stable
    python -m benchmarks.abi3 TEXT dist/ordinary/*.whl dist/stable/*.whl

Each build is a wheel, or a folder that holds a built `srcy/`.
"""

import argparse
import logging
import os
import platform
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock
from zipfile import ZipFile, is_zipfile

import srcy
from benchmarks import report
from benchmarks.speed import text
from benchmarks.speed.plan import ARCS, TREES, Job, Measurement, take_in_rounds
from benchmarks.speed.processes import ROOT, fresh
from benchmarks.speed.targets import WORK, Spread, Timed, costs, speed_up
from srcy.cli.machine import describe_machine

RUNS = {
    "fast arcs": ("srcy_runs.given_tokens", ARCS),
    "fast trees": ("srcy_runs.given_tokens", TREES),
    "fast file": ("srcy_runs.file_to_file", ARCS),
}
# One wheel for every Python is worth this much more time, and no more.
LIMIT = 0.03


def unpacked(build: Path, folder: Path, stable: bool) -> Path:
    """A folder to import the build from, once it is known to be of the right kind."""
    if is_zipfile(build):
        with ZipFile(build) as wheel:
            wheel.extractall(folder)
    else:
        folder = build.resolve()
    # Windows marks the ordinary modules with Python's version, and the others with nothing.
    kinds = {
        path.suffixes in ([".abi3", ".so"], [".pyd"])
        for path in folder.glob("srcy/**/*")
        if path.suffix in (".so", ".pyd")
    }
    if kinds != {stable}:
        wanted = "a build for the stable ABI" if stable else "an ordinary build"
        raise srcy.SrcyError(f"{build} is not {wanted} of srcy, as a wheel or a folder")
    return folder


def take(build: Path, function: str, **arguments: Any) -> Measurement:
    # Without a safe path, the process would find the checkout's srcy before the build's.
    path = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(map(str, [build, ROOT]))}
    with mock.patch.dict(os.environ, path):
        return fresh(function, **arguments)


def measure(source: Path, ordinary: Path, stable: Path, rounds: int) -> Timed:
    with TemporaryDirectory() as name:
        folder = Path(name)
        builds = {
            "ordinary": unpacked(ordinary, folder / "ordinary", stable=False),
            "stable": unpacked(stable, folder / "stable", stable=True),
        }
        text.prepare(source, folder)
        what = {"folder": folder, "model": "en-fast"}
        jobs = [
            Job(f"{work}, {kind}", [], partial(take, build, function, layers=layers, **what))
            for work, (function, layers) in RUNS.items()
            for kind, build in builds.items()
        ]
        return take_in_rounds(jobs, rounds)


def section(timed: Timed, source: Path) -> str:
    rows, worst = [], -1.0
    for work in RUNS:
        ordinary, stable = f"{work}, ordinary", f"{work}, stable"
        paces = [f"{1 / Spread.of(costs(timed, job)).median:,.0f}" for job in (ordinary, stable)]
        median, low, high = (ratio - 1 for ratio in speed_up(timed, ordinary, against=stable))
        rows.append([WORK[work], *paces, f"{median:+.1%} ({low:+.1%} to {high:+.1%})"])
        worst = max(worst, median)
    header = ["Work", "Ordinary, words a second", "Stable ABI", "Extra time"]
    taken = timed[ordinary]
    return (
        f"{report.table(header, rows)}\n\n"
        f"The largest cost is {worst:+.1%}, which is {'under' if worst < LIMIT else 'not under'} "
        f"the {LIMIT:.0%} that one wheel for every Python is worth.\n"
        f"Each figure is the median, with the range, of {len(taken)} interleaved rounds in fresh "
        f"processes, on the {taken[0]['words']:,} words of `{source.name}`.\n"
        f"Measured by `python -m benchmarks.abi3 TEXT ORDINARY.whl STABLE.whl` with Python "
        f"{platform.python_version()} on {describe_machine()['processor']}."
    )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.abi3",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("text", type=Path, help="running English text")
    add("ordinary", type=Path, help="the build for this Python alone")
    add("stable", type=Path, help="the build for the stable ABI")
    add("--rounds", type=int, default=5, metavar="N", help="default: 5")
    add("--report", type=Path, default=Path("docs/speed.md"), help="default: docs/speed.md")
    options = parser.parse_args(arguments)
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    try:
        timed = measure(options.text, options.ordinary, options.stable, options.rounds)
    except srcy.SrcyError as error:
        raise SystemExit(f"error: {error}") from None
    report.publish(options.report, {"abi3": section(timed, options.text)})


if __name__ == "__main__":
    main()
