"""Words a second in training, against another built copy of srcy.

    python -m benchmarks.training_speed --baseline OLD_CLONE train.conllu train.mrg

Every version and thread count trains in a process of its own, and they take turns, an epoch each,
so that a change in the machine's speed meets them all. A ratio is the median over the rounds.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import srcy
from benchmarks.report import table

# Only the public interface, so that any release can run it. It stops after each epoch.
_WORKER = """
import logging, sys, time
import srcy

preset, threads, clock, *paths = sys.argv[1:]
clock, start = getattr(time, clock), 0.0

class Turns(logging.Handler):
    def emit(self, record):
        global start
        if record.getMessage().startswith("epoch"):
            print(clock() - start, flush=True)
            if not sys.stdin.readline():
                sys.exit()
            start = clock()

logging.getLogger("srcy").addHandler(Turns())
logging.getLogger("srcy").setLevel(logging.INFO)
srcy.train(preset, paths, threads=threads, tokenizer=False, epochs=1000)
"""


def measure(
    copies: list[tuple[Path, int]], preset: str, paths: list[Path], rounds: int, clock: str
) -> list[list[float]]:
    """For each folder and thread count, the seconds of each epoch after the first."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    workers = []
    for folder, threads in copies:
        command = [sys.executable, "-c", _WORKER, preset, str(threads), clock, *map(str, paths)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        workers.append(subprocess.Popen(command, cwd=folder, env=environment, **pipes))
    seconds: list[list[float]] = [[] for _ in workers]
    for worker in workers:
        worker.stdout.readline()
    for _ in range(rounds):
        for worker, times in zip(workers, seconds, strict=True):
            print(file=worker.stdin, flush=True)
            times.append(float(worker.stdout.readline()))
    for worker in workers:
        worker.communicate()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+", help="of the same sentences")
    parser.add_argument("--baseline", type=Path, required=True, help="a clone, built in place")
    parser.add_argument("--presets", nargs="+", default=["fast", "accurate"])
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--baseline-threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--every", type=int, default=10, help="take one sentence in this many")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--clock", choices=["perf_counter", "process_time"], default="perf_counter")
    options = parser.parse_args()
    here = Path(__file__).parents[1]
    copies = [(options.baseline, threads) for threads in options.baseline_threads]
    copies += [(here, threads) for threads in options.threads]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{i}-{path.name}") for i, path in enumerate(options.treebanks)]
        for treebank, path in zip(options.treebanks, paths, strict=True):
            sample = list(itertools.islice(srcy.read(treebank), 0, None, options.every))
            srcy.write(sample, path)
        n_words = sum(len(sentence.words) for sentence in sample)
        for preset in options.presets:
            seconds = measure(copies, preset, paths, options.rounds, options.clock)
            for (place, threads), times in zip(copies, seconds, strict=True):
                ratios = [first / taken for first, taken in zip(seconds[0], times, strict=True)]
                spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
                speed = f"{n_words / statistics.median(times):,.0f}"
                rows.append(
                    (preset, "this" if place == here else "baseline", threads, speed, spread)
                )
    print(table(("Preset", "Version", "Threads", "Words a second", "Ratio (range)"), rows))


if __name__ == "__main__":
    main()
