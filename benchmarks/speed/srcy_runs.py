"""srcy's measurements. Each is meant for a process of its own."""

import itertools
import re
import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import srcy
from benchmarks.speed import text
from benchmarks.speed.processes import stopwatch
from srcy.cli.bench.timing import result_reader
from srcy.cli.machine import describe_machine as describe_machine
from srcy.cli.main import main

START_UP = """
import srcy
(sentence,) = srcy.load("en-fast", layers=["tags", "dependencies"])({sentence!r})
list(sentence.heads), list(sentence.deprels)
"""
LENGTHS = (20, 200, 2000)
# One word in this many is new, in the stream whose memory is measured.
NEW_WORD_GAP = 12


def given_tokens(
    folder: str, model: str, layers: list[str] | None, every: int = 1, precision: str | None = None
) -> dict[str, float]:
    return _one_pass(text.sentences(folder, every), model, layers, 1, precision)


def on_threads(
    folder: str, model: str, layers: list[str], threads: int, copies: int
) -> dict[str, float]:
    """srcy keeps nothing from one batch to the next, so copies of a text are as good as more."""
    return _one_pass(text.sentences(folder) * copies, model, layers, threads)


def of_one_length(
    folder: str, model: str, layers: list[str], length: int, every: int
) -> dict[str, float]:
    return _one_pass(text.recut(folder, length, max(LENGTHS), every), model, layers, 1)


def _one_pass(
    sentences: list[text.Words],
    model: str,
    layers: list[str] | None,
    threads: int,
    precision: str | None = None,
) -> dict[str, float]:
    parser = srcy.load(model, layers=layers, precision=precision)
    read = result_reader(parser.layers)
    with stopwatch() as measurement:
        measurement["words"] = sum(map(read, parser.parse_many(sentences, threads=threads)))
    return measurement


def file_to_file(folder: str, model: str, layers: list[str] | None) -> dict[str, float]:
    """The command itself. Start-up ends when it first opens its input."""
    source, target = str(text.raw_path(folder)), Path(folder, "parsed.conllu")
    target.unlink(missing_ok=True)
    opened = []

    def note_opening(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and str(arguments[0]) == source:
            opened.append(time.perf_counter())

    sys.addaudithook(note_opening)
    chosen = ["--layers", ",".join(layers)] if layers else []
    code = main(["parse", source, "--model", model, *chosen, "--threads=1", "-o", str(target)])
    end = time.perf_counter()
    if code:
        raise SystemExit(code)
    if not re.search(rb"\t0\troot\t", target.read_bytes()):
        raise SystemExit(f"{target} holds no trees")
    return {"words": text.n_words(folder), "seconds": end - opened[0]}


def one_at_a_time(
    folder: str, model: str, layers: list[str], precision: str | None = None
) -> dict[str, float]:
    parser, read = srcy.load(model, layers=layers, precision=precision), result_reader(layers)
    return text.time_calls(folder, lambda words: read(parser.parse(words)))


def peak_memory(
    folder: str, model: str, layers: list[str] | None, n_words: int
) -> dict[str, float]:
    parser = srcy.load(model, layers=layers)
    read, done = result_reader(parser.layers), 0
    for sentences in parser.pipe(endless_text(folder)):
        if (done := done + sum(map(read, sentences))) >= n_words:
            break
    return {"words": done, "megabytes": _peak_bytes() / 1e6}


def endless_text(folder: str) -> Iterator[str]:
    """The paragraphs over and over, each time with words that have never come before."""
    letters = str.maketrans("0123456789", "aeiolmnrst")
    new_words = (f"zq{number}".translate(letters) for number in itertools.count())
    while True:
        for paragraph in text.raw_paragraphs(folder):
            words = paragraph.split(" ")
            for position in range(0, len(words), NEW_WORD_GAP):
                words[position] = next(new_words)
            yield " ".join(words)


def _peak_bytes() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Linux's ru_maxrss starts from the peak of the process that started this one.
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024


def accuracy(test: str, model: str) -> dict[str, float]:
    gold = list(srcy.read(test))
    parser = srcy.load(model, layers=["tags", "dependencies"])
    return dict(srcy.score(gold, parser.parse_many(sentence.words for sentence in gold)))
