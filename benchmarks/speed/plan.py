"""Which measurements each row needs, and the order in which they are taken."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.report import ENGLISH_MODELS
from benchmarks.speed import text
from benchmarks.speed.processes import fresh, start_up
from benchmarks.speed.spacy_runs import BLAS
from benchmarks.speed.srcy_runs import LENGTHS

ROWS = (
    *("dependencies", "constituents", "file", "accurate", "single", "start-up", "threads"),
    *("memory", "all-layers", "float32", "lengths", "accuracy", "stages"),
)
WITHOUT_PEERS = {"threads", "memory", "lengths", "stages"}
ARCS, TREES = ["tags", "dependencies"], ["tags", "constituents"]
SENTENCE = "The old ferry left the harbour before the storm arrived."

# Sizes in words. A longer text is sampled for these, to keep a whole run to some minutes.
SEARCH_WORDS = 30_000
SPACY_RAW_WORDS = 180_000
UDPIPE_WORDS = 20_000
ACCURATE_ALL_LAYERS_WORDS = 140_000
# Each parser whose time is measured by sentence length, with its sample.
BY_LENGTH = {
    "fast arcs": ("en-fast", ARCS, 270_000),
    "fast trees": ("en-fast", TREES, 140_000),
    "accurate arcs": ("en-accurate", ARCS, 50_000),
}
# Two threads are timed over about this many words, which take several seconds.
THREAD_WORDS = {"fast": 5_000_000, "accurate": 500_000}
STREAMS = {"short": 1_000_000, "long": 10_000_000}

Measurement = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    folder: Path  # where the text was prepared
    sizes: dict[str, int]  # of that text
    rows: Collection[str]
    spacy: dict[str, Any] | None  # its quickest build: a `python` and a `blas`
    udpipe: Path | None
    test: Path | None


@dataclass(frozen=True)
class Job:
    name: str
    rows: Collection[str]  # those that need it
    take: Callable[[], Measurement]


_GIVEN_TOKENS = ("dependencies", "constituents", "accurate", "all-layers", "float32", "accuracy")


def spacy_builds(folder: Path, n_words: int, pythons: Sequence[str]) -> list[dict[str, Any]]:
    """Each Python's spaCy with each BLAS, the quickest first."""
    every = text.stride(n_words, SEARCH_WORDS)
    builds = [
        fresh("spacy_runs.try_build", python, folder=folder, blas=blas, every=every)
        | {"python": python}
        for python in pythons
        for blas in BLAS
    ]
    return sorted(builds, key=lambda build: -build["words_per_second"])


def spacy_search(setup: Setup) -> list[dict[str, Any]]:
    if not (setup.spacy and {*_GIVEN_TOKENS, "file"} & set(setup.rows)):
        return []
    logging.info("finding spaCy's best batch size")
    every = text.stride(setup.sizes["words"], SEARCH_WORDS)
    return fresh("spacy_runs.search", folder=setup.folder, every=every, **setup.spacy)


def raw_batch_size(search: list[dict[str, Any]]) -> int:
    """Raw text comes a paragraph at a time."""
    return next(t["setting"]["batch_size"] for t in search if t["setting"]["unit"] == "paragraph")


def timed_jobs(setup: Setup, search: list[dict[str, Any]]) -> list[Job]:
    """In the order of a round, in which each job is close to the one that it is compared with."""
    jobs = []
    every = partial(text.stride, setup.sizes["words"])

    def add(name: str, rows: Collection[str], function: str, **arguments: Any) -> None:
        arguments |= setup.spacy if name.startswith("spacy") else {}
        jobs.append(Job(name, rows, partial(fresh, function, folder=setup.folder, **arguments)))

    tokens = "srcy_runs.given_tokens"
    fast, accurate = ({"model": model, "layers": ARCS} for model in ("en-fast", "en-accurate"))
    udpipe, sampled = {"model": setup.udpipe}, {"every": every(UDPIPE_WORDS)}

    add("fast all", ["all-layers"], tokens, model="en-fast", layers=None)
    add("fast trees", ["constituents"], tokens, model="en-fast", layers=TREES)
    add("fast float32", ["float32"], tokens, **fast, precision="float32")
    add("fast arcs", ["dependencies", "accuracy"], tokens, **fast)
    if search:
        add("spacy arcs", _GIVEN_TOKENS, "spacy_runs.given_tokens", setting=search[0]["setting"])
    add("accurate arcs", ["accurate", "accuracy"], tokens, **accurate)
    some = every(ACCURATE_ALL_LAYERS_WORDS)
    large = ENGLISH_MODELS["en-large"]
    add("large arcs", ["accurate", "accuracy"], tokens, model=large, layers=ARCS, every=some)
    add("accurate all", ["all-layers"], tokens, model="en-accurate", layers=None, every=some)
    add("accurate float32", ["float32"], tokens, **accurate, every=some, precision="float32")
    if setup.udpipe:
        add("udpipe arcs", _GIVEN_TOKENS, "udpipe_runs.given_tokens", **udpipe, **sampled)
        add("udpipe file", ["file"], "udpipe_runs.file_to_file", **udpipe, **sampled)
    file = "srcy_runs.file_to_file"
    add("fast file", ["file"], file, **fast)
    add("fast default file", ["file"], file, model="en-fast", layers=None)
    if search:
        size, some = raw_batch_size(search), every(SPACY_RAW_WORDS)
        add("spacy file", ["file"], "spacy_runs.raw_text", batch_size=size, every=some)
    add("accurate default file", ["file"], file, model="en-accurate", layers=None)

    for name, parser in (("fast", fast), ("accurate", accurate)):
        copies = min(text.stride(THREAD_WORDS[name], setup.sizes["words"]), 20)
        for title, threads in (("one thread", 1), ("two threads", 2)):
            what = {**parser, "threads": threads, "copies": copies}
            add(f"{name} {title}", ["threads"], "srcy_runs.on_threads", **what)

    if setup.sizes["single_sentences"]:
        if setup.spacy:
            add("spacy single", ["single"], "spacy_runs.one_at_a_time")
        add("fast single", ["single"], "srcy_runs.one_at_a_time", **fast)
        add("accurate single", ["single"], "srcy_runs.one_at_a_time", **accurate)
        if setup.udpipe:
            add("udpipe single", ["single"], "udpipe_runs.one_at_a_time", **udpipe)

    for name, module, present in (
        ("spacy", "spacy_runs", setup.spacy),
        ("fast", "srcy_runs", True),
        ("udpipe", "udpipe_runs", setup.udpipe),
    ):
        if present:
            python = [setup.spacy["python"]] if name == "spacy" else []
            take = partial(start_up, module, *python, sentence=SENTENCE, model=str(setup.udpipe))
            jobs.append(Job(f"{name} start-up", ["start-up"], take))

    if setup.sizes["words"] >= max(LENGTHS):
        for name, (model, layers, n_words) in BY_LENGTH.items():
            for length in LENGTHS:
                what = {"model": model, "layers": layers, "length": length, "every": every(n_words)}
                add(f"{name} {length}", ["lengths"], "srcy_runs.of_one_length", **what)
    return _wanted(jobs, setup)


def untimed_jobs(setup: Setup) -> list[Job]:
    """Memory and accuracy, which a busy machine does not change. The longest come first."""
    jobs = []
    for stream, n_words in reversed(STREAMS.items()):
        for name, layers in (("fast all", None), ("fast arcs", ARCS)):
            what = {"folder": setup.folder, "model": "en-fast", "layers": layers}
            take = partial(fresh, "srcy_runs.peak_memory", **what, n_words=n_words)
            jobs.append(Job(f"{name} {stream} stream", ["memory"], take))
    if setup.test:
        for name, model in ENGLISH_MODELS.items():
            take = partial(fresh, "srcy_runs.accuracy", test=setup.test, model=model)
            jobs.append(Job(f"{name.removeprefix('en-')} accuracy", ["accuracy"], take))
    if setup.test and setup.udpipe:
        what = {"folder": setup.folder, "test": setup.test, "model": setup.udpipe}
        take = partial(fresh, "udpipe_runs.accuracy", **what)
        jobs.append(Job("udpipe accuracy", ["accuracy"], take))
    return _wanted(jobs, setup)


def stage_costs(setup: Setup) -> dict[str, Any] | None:
    if "stages" not in setup.rows:
        return None
    logging.info("timing each stage")
    return fresh("stages.measure", text_path=text.raw_path(setup.folder))


def _wanted(jobs: list[Job], setup: Setup) -> list[Job]:
    return [job for job in jobs if set(job.rows) & set(setup.rows)]


def take_in_rounds(jobs: list[Job], rounds: int) -> dict[str, list[Measurement]]:
    """Every other round runs backwards, so that a machine that drifts favours neither side."""
    taken: dict[str, list[Measurement]] = {job.name: [] for job in jobs}
    for number in range(rounds):
        for job in jobs[:: -1 if number % 2 else 1]:
            taken[job.name].append(done := job.take())
            pace = (
                f", {done['words'] / done['seconds']:,.0f} words a second"
                if "words" in done
                else ""
            )
            logging.info("round %d: %s: %.4g s%s", number + 1, job.name, done["seconds"], pace)
    return taken


def take_once(jobs: list[Job]) -> dict[str, Measurement]:
    if jobs:
        logging.info("without a clock: %s", ", ".join(job.name for job in jobs))
    with ThreadPoolExecutor(2) as pool:
        return dict(pool.map(lambda job: (job.name, job.take()), jobs))
