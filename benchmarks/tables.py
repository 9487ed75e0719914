"""Time and memory of `srcy parse` on tables and large records: python -m benchmarks.tables TEXT

Parquet to Parquet is set against text to CoNLL-U, on the same paragraphs. Each run is a new
process, start-up included, and the quickest of its rounds counts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from srcy.formats.lines import read_lines

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes
# In a process of its own: a child's peak memory starts from its parent's.
_TO_PARQUET = """
import json, sys, pyarrow, pyarrow.parquet
texts = json.load(sys.stdin)
table = pyarrow.table({"id": range(len(texts)), "text": texts})
pyarrow.parquet.write_table(table, sys.argv[1], use_dictionary=False)
"""


def run(source: Path, target: Path, model: str) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    command = [sys.executable, "-m", "srcy", "parse", source, "-o", target, "--model", model]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*command, "--threads=1"]).pid, 0)
    if status:
        raise SystemExit(f"srcy parse {source} failed")
    return time.perf_counter() - start, usage.ru_maxrss * _RSS_UNIT / 1e6


def parquet(texts: list[str], path: Path) -> Path:
    command = [sys.executable, "-c", _TO_PARQUET, path]
    subprocess.run(command, input=json.dumps(texts), text=True, check=True)
    return path


def speed(texts: list[str], folder: Path, model: str, rounds: int) -> None:
    (folder / "in.txt").write_text("\n\n".join(texts), encoding="utf-8")
    jobs = {
        "text to CoNLL-U": (folder / "in.txt", folder / "out.conllu"),
        "Parquet to Parquet": (parquet(texts, folder / "in.parquet"), folder / "out.parquet"),
    }
    times = [[run(*job, model)[0] for job in jobs.values()] for _ in range(rounds)]
    best = [min(seconds) for seconds in zip(*times, strict=True)]
    for name, seconds in zip(jobs, best, strict=True):
        print(f"{name}: {seconds:.2f} s, {seconds / best[0]:.2f} times the first")


def memory(texts: list[str], folder: Path, model: str, rounds: int) -> None:
    for times in (1, 10):
        peak = run(parquet(texts * times, folder / "in.parquet"), folder / "out.parquet", model)[1]
        print(f"Parquet to Parquet, {len(texts) * times:,} rows: {peak:.0f} MB")


def record(texts: list[str], folder: Path, model: str, rounds: int) -> None:
    # One emoji makes Python hold the whole text at four bytes a character.
    piece = json.dumps("\n\n".join([*texts, "😀", ""]), ensure_ascii=False)[1:-1].encode()
    with (folder / "in.jsonl").open("wb") as file:
        file.writelines([b'{"text": "', *[piece] * -(-25_000_000 // len(piece)), b'"}\n'])
        size = file.tell() / 1e6
    for target in ("out.conllu", "out.jsonl"):
        peak = run(folder / "in.jsonl", folder / target, model)[1]
        (folder / target).unlink()
        print(f"one record of {size:.0f} MB to {target}: {peak:.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (speed, memory, record)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", help="running text, with blank lines between its paragraphs")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--model", default="en-fast")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    texts = [text for text in "".join(read_lines(options.text)).split("\n\n") if text.strip()]
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.only] if options.only else parts:
            parts[name](texts, Path(folder), options.model, options.rounds)


if __name__ == "__main__":
    main()
