"""Times `srcy search` on raw text against `srcy parse`, and weighs it on ten times the text.

    python -m benchmarks.search.pipeline time TEXT
    python -m benchmarks.search.pipeline memory TEXT

Each run is a whole process on one thread, and the runs take turns.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import srcy
from benchmarks.report import table
from srcy.formats.lines import read_lines

MODELS = ("en-accurate", "en-fast")
# The last matches at every few words, so that writing the rows is most of the work.
SEARCHES = (
    ("semgrex", "{}=verb >aux:pass {lemma:be}", "text"),
    ("tregex", "@SBAR < (/^WH/ $+ @S) > @NP", "text"),
    ("semgrex", "{upos:VERB} >nsubj {}=subject >obj {}=object", "csv"),
    ("tregex", "@NP", "count"),
    ("tregex", "@NP", "csv"),
)


def run(*arguments: object) -> tuple[float, float]:
    """Processor seconds, and the peak of memory in MB."""
    command = [sys.executable, "-m", "srcy", *map(str, arguments), "--threads=1"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def search(language: str, pattern: str, output: str) -> list[str]:
    return [
        "search",
        f"--{language}",
        pattern,
        *(["--count"] if output == "count" else ["--to", output]),
    ]


def times(text: Path, rounds: int) -> str:
    pairs = []
    for language, pattern, output in SEARCHES:
        layers = ",".join(getattr(srcy, language)(pattern).layers)
        target = "brackets" if language == "tregex" else "conllu"
        parse = ("parse", "--layers", layers, "--to", target)
        pairs.append((tuple(search(language, pattern, output)), parse))
    seconds: dict[tuple, float] = {}
    for _, model in itertools.product(range(rounds), MODELS):
        for command in dict.fromkeys(itertools.chain(*pairs)):
            taken = run(*command, text, "--model", model)[0]
            seconds[model, command] = min(taken, seconds.get((model, command), taken))
    rows = [
        [
            f"`{pattern}`",
            output,
            *[f"{seconds[m, command] / seconds[m, parse]:.2f}" for m in MODELS],
        ]
        for (_, pattern, output), (command, parse) in zip(SEARCHES, pairs, strict=True)
    ]
    return table(["Pattern", "Output", *[f"`{model}`" for model in MODELS]], rows)


def memory(text: Path) -> str:
    """The smaller corpus is a tenth of the text, so that the larger has new words too."""
    lines = list(read_lines(text))
    with tempfile.TemporaryDirectory() as folder:
        (tenth := Path(folder, "tenth.txt")).write_text("".join(lines[: len(lines) // 10]), "utf-8")
        command = search("semgrex", "{word:/.*ed/} >aux:pass {}", "csv")
        small, large = (run(*command, path, "--model", "en-fast")[1] for path in (tenth, text))
    words = sum(len(line.split()) for line in lines)
    return (
        f"With `en-fast`, memory peaks at {large:.0f} MB on {words:,} words, "
        f"and at {small:.0f} MB on a tenth of them."
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("part", choices=("time", "memory"))
    arguments.add_argument("text", type=Path)
    arguments.add_argument("--rounds", type=int, default=3)
    options = arguments.parse_args()
    print(times(options.text, options.rounds) if options.part == "time" else memory(options.text))
