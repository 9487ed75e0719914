"""Which measurements each row needs, and the order in which they are taken."""

import logging
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed import text
from benchmarks.speed.processes import fresh, start_up
from benchmarks.speed.srcy_runs import LENGTHS

ROWS = (
    *("dependencies", "constituents", "file", "accurate", "single", "start-up", "threads"),
    *("memory", "all-layers", "lengths", "accuracy", "stages"),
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
STREAMS = {"short": 1_000_000, "long": 10_000_000}

Measurement = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    folder: Path  # where the text was prepared
    sizes: dict[str, int]  # of that text
    rows: Collection[str]
    spacy: bool
    udpipe: Path | None
    test: Path | None


@dataclass(frozen=True)
class Job:
    name: str
    rows: Collection[str]  # those that need it
    take: Callable[[], Measurement]


_GIVEN_TOKENS = ("dependencies", "constituents", "accurate", "all-layers", "accuracy")


def spacy_search(setup: Setup) -> list[dict[str, Any]]:
    if not (setup.spacy and {*_GIVEN_TOKENS, "file"} & set(setup.rows)):
        return []
    logging.info("finding spaCy's best batch size")
    every = text.stride(setup.sizes["words"], SEARCH_WORDS)
    return fresh("spacy_runs.search", folder=setup.folder, every=every)


def raw_batch_size(search: list[dict[str, Any]]) -> int:
    """Raw text comes a paragraph at a time."""
    return next(t["setting"]["batch_size"] for t in search if t["setting"]["unit"] == "paragraph")


def timed_jobs(setup: Setup, search: list[dict[str, Any]]) -> list[Job]:
    """In the order of a round, in which each job is close to the one that it is compared with."""
    jobs = []
    every = partial(text.stride, setup.sizes["words"])

    def add(name: str, rows: Collection[str], function: str, **arguments: Any) -> None:
        jobs.append(Job(name, rows, partial(fresh, function, folder=setup.folder, **arguments)))

    tokens = "srcy_runs.given_tokens"
    fast, accurate = ({"model": model, "layers": ARCS} for model in ("en-fast", "en-accurate"))
    udpipe, sampled = {"model": setup.udpipe}, {"every": every(UDPIPE_WORDS)}

    add("fast all", ["all-layers"], tokens, model="en-fast", layers=None)
    add("fast trees", ["constituents"], tokens, model="en-fast", layers=TREES)
    add("fast two threads", ["threads"], tokens, **fast, threads=2)
    add("fast arcs", ["dependencies", "threads", "accuracy"], tokens, **fast)
    if search:
        add("spacy arcs", _GIVEN_TOKENS, "spacy_runs.given_tokens", setting=search[0]["setting"])
    add("accurate arcs", ["accurate", "threads", "accuracy"], tokens, **accurate)
    add("accurate two threads", ["threads"], tokens, **accurate, threads=2)
    some = every(ACCURATE_ALL_LAYERS_WORDS)
    add("accurate all", ["all-layers"], tokens, model="en-accurate", layers=None, every=some)
    if setup.udpipe:
        add("udpipe arcs", _GIVEN_TOKENS, "udpipe_runs.given_tokens", **udpipe, **sampled)
        add("udpipe file", ["file"], "udpipe_runs.file_to_file", **udpipe, **sampled)
    add("fast file", ["file"], "srcy_runs.file_to_file", **fast)
    if search:
        size, some = raw_batch_size(search), every(SPACY_RAW_WORDS)
        add("spacy file", ["file"], "spacy_runs.raw_text", batch_size=size, every=some)

    if setup.sizes["single_sentences"]:
        if setup.spacy:
            add("spacy single", ["single"], "spacy_runs.one_at_a_time")
        add("fast single", ["single"], "srcy_runs.one_at_a_time", **fast)
        if setup.udpipe:
            add("udpipe single", ["single"], "udpipe_runs.one_at_a_time", **udpipe)

    for name, module, present in (
        ("spacy", "spacy_runs", setup.spacy),
        ("fast", "srcy_runs", True),
        ("udpipe", "udpipe_runs", setup.udpipe),
    ):
        if present:
            take = partial(start_up, module, sentence=SENTENCE, model=str(setup.udpipe))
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
        for name in ("fast", "accurate"):
            take = partial(fresh, "srcy_runs.accuracy", test=setup.test, model=f"en-{name}")
            jobs.append(Job(f"{name} accuracy", ["accuracy"], take))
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
