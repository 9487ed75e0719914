"""Times `srcy parse corpus/ -o out/` in one process, and on Dask with one worker and with two.

    python -m benchmarks.cluster TEXT

The text is cut into files. The scheduler and workers are up before the clock starts; sending and
loading the model are timed. The three take turns, and their outputs must be the same bytes.
"""

import argparse
import hashlib
import os
import re
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from distributed import LocalCluster

from benchmarks.report import publish, table
from srcy.cli.main import main as srcy_main
from srcy.formats.lines import read_lines

SETTINGS = {0: "One process, no cluster", 1: "One worker", 2: "Two workers"}
FILES = 24


def write_corpus(text: Path, folder: Path, copies: int) -> None:
    paragraphs = "".join(read_lines(text)).split("\n\n") * copies
    folder.mkdir()
    for number in range(FILES):
        part = "\n\n".join(paragraphs[number::FILES])
        (folder / f"{number:02}.txt").write_text(part, encoding="utf-8")


def measure(corpus: Path, output: Path, model: str, workers: int) -> tuple[float, int, str]:
    """The seconds that the command took, the words that it wrote, and their checksum."""
    command = ["parse", str(corpus), "-o", f"{output}/", "--model", model, "--threads=1"]
    with ExitStack() as stack:
        if workers:
            cluster = LocalCluster(n_workers=workers, threads_per_worker=1, dashboard_address=None)
            stack.enter_context(cluster)
            cluster.wait_for_workers(workers)
            command += ["--cluster", cluster.scheduler_address]
        start = time.perf_counter()
        if code := srcy_main(command):
            raise SystemExit(code)
        seconds = time.perf_counter() - start
    words, checksum = 0, hashlib.sha256()
    for path in sorted(output.glob("*.conllu")):  # the folder's record has times in it
        data = path.read_bytes()
        words += len(re.findall(rb"\n\d+\t", data))
        checksum.update(data)
    shutil.rmtree(output)
    return seconds, words, checksum.hexdigest()


def summary(text: Path, model: str, copies: int, rounds: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        corpus, output = Path(folder, "corpus"), Path(folder, "out")
        write_corpus(text, corpus, copies)
        runs = [(n, *measure(corpus, output, model, n)) for _ in range(rounds) for n in SETTINGS]
    if len({checksum for *_, checksum in runs}) != 1:
        raise SystemExit("the outputs differ")
    words = runs[0][2]
    seconds = {n: statistics.median(run[1] for run in runs if run[0] == n) for n in SETTINGS}
    rows = [(SETTINGS[n], f"{seconds[1] / taken:.2f}") for n, taken in seconds.items()]
    return (
        f"{table(('Run', 'Relative speed'), rows)}\n\n"
        f"`{model}` from {FILES} files of raw text ({words:,} words) to CoNLL-U, with the "
        f"scheduler on the same {os.cpu_count()} cores. Sending and loading the model are timed "
        "(`python -m benchmarks.cluster TEXT`)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="running text, with blank lines between paragraphs")
    parser.add_argument("--model", default="en-fast")
    parser.add_argument("--copies", type=int, default=2, help="of the text in the corpus")
    parser.add_argument("--rounds", type=int, default=1, help="the median is reported")
    parser.add_argument("--report", type=Path, default=Path("docs/speed.md"))
    options = parser.parse_args()
    body = summary(options.text, options.model, options.copies, options.rounds)
    publish(options.report, {"cluster": body})


if __name__ == "__main__":
    main()
