"""Times `srcy parse` from file to file, on one thread and on all.

    python -m benchmarks.files TEXT

Each run is a new process. A time is the least of the rounds, less that of the same command on one
sentence.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import srcy
from benchmarks.report import publish, table
from benchmarks.tables import parquet
from srcy.formats.lines import read_text
from srcy.formats.writer import writing
from srcy.jobs.inputs import read_items
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input
from srcy.parser import annotator_of, segmenter_of
from srcy.parser._batcher import Batcher

PAGE = Path(__file__).parents[1] / "docs" / "speed.md"
FORMATS = {"txt": "conllu", "jsonl": "jsonl", "parquet": "parquet"}
# Each model gets every so many paragraphs.
MODELS = {"en-fast": 1, "en-accurate": 3}
ROOT = Path(srcy.__file__).parents[1]
# A child's peak of memory starts from its parent's, so a small process is the parent.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    command = [sys.executable, "-m", "srcy", "parse", *map(str, arguments)]
    report = subprocess.check_output([sys.executable, "-S", "-c", _TIMER, *command], cwd=ROOT)
    seconds, kilobytes = map(float, report.split())
    return seconds, kilobytes / 1e3


def inputs(texts: list[str], stem: Path) -> dict[str, Path]:
    paths = {kind: stem.with_suffix(f".{kind}") for kind in FORMATS}
    paths["txt"].write_text("\n\n".join(texts), encoding="utf-8")
    paths["jsonl"].write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    parquet(texts, paths["parquet"])
    return paths


def compared(source: Path, model: str, rounds: int) -> list[tuple[float, float]]:
    """The costs on one thread, and by default. The two outputs must agree."""
    sides = ["--threads", 1], []
    outputs = [source.with_name(f"{n}.{FORMATS[source.suffix[1:]]}") for n in range(len(sides))]
    common = source, "--model", model, "-o"
    costs = [
        [run(*common, out, *more) for more, out in zip(sides, outputs, strict=True)]
        for _ in range(rounds)
    ]
    if len({output.read_bytes() for output in outputs}) > 1:
        raise SystemExit(f"the outputs of {source} differ")
    return [min(side) for side in zip(*costs, strict=True)]


def serial_share(source: Path, model: str) -> float:
    """The share of one thread's time that goes on what no other thread can do for it."""
    parser, target = srcy.load(model), FORMATS[source.suffix[1:]]
    need = "fields" if target == "jsonl" else "text"
    items = read_items([Input(str(source), source.name)], Settings(), need, list, sys.exit)
    start, shared = time.process_time(), 0.0
    with writing(source.with_name(f"0.{target}"), target) as writer:
        for batch in Batcher(segmenter_of(parser)).batches(items):
            ending = writer.plan(batch)
            shared -= time.process_time()
            annotator_of(parser).run(batch)
            output = writer.serialize(batch, ending)
            shared += time.process_time()
            writer.emit(output)
    return 1 - shared / (time.process_time() - start)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    arguments.add_argument("text", type=Path)
    arguments.add_argument("--rounds", type=int, default=3)
    arguments.add_argument("--publish", action="store_true", help=f"write {PAGE.name}")
    options = arguments.parse_args()
    texts = "".join(read_text(options.text)).split("\n\n")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        short = inputs(["Dogs bark at the moon."], Path(folder, "short"))
        for model, step in MODELS.items():
            some, text_time = inputs(texts[::step], Path(folder, "long")), 0.0
            for kind, source in some.items():
                starts, costs = (compared(s, model, options.rounds) for s in (short[kind], source))
                one, default = (a[0] - b[0] for a, b in zip(costs, starts, strict=True))
                text_time = one if kind == "txt" else text_time
                ratios = (f"{ratio:.2f}" for ratio in (one / text_time, one / default))
                share = f"{serial_share(source, model):.0%}"
                rows.append([f"`{model}`, `.{kind}`", *ratios, f"{costs[0][1]:.0f}", share])
    header = ["Input", "Time against `.txt`", "Speed-up on all processors", "Peak MB"]
    print(text := table([*header, "Serial share"], rows))
    if options.publish:
        publish(PAGE, {"files": text})


if __name__ == "__main__":
    main()
