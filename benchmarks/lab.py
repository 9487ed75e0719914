"""Training runs that are done once, resumed if stopped, and kept as one JSON file each."""

import argparse
import dataclasses
import fnmatch
import json
import logging
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srcy
from srcy.formats.streams import atomic_file
from srcy.model.presets import find_preset
from srcy.training.corpus import Corpus
from srcy.training.fitting import fit, identity
from srcy.training.run import read_corpus
from srcy.training.treebanks import Data, Treebank, kept, treebanks

SEEDS = (0, 1, 2)
# A run at its cap is "still improving" if its last two epochs beat all before by this much on dev.
IMPROVING = 0.1

Test = Callable[[srcy.Parser], dict[str, Any]]


@dataclass(frozen=True)
class Split:
    """Runs on one split share its oracle actions, and those of one seed its jackknifed tags."""

    name: str
    train: Data
    dev: Data


@dataclass(frozen=True)
class Run:
    name: str
    preset: str
    split: Split
    fields: Mapping[str, Any] = field(default_factory=dict)

    def with_seed(self, seed: int) -> "Run":
        name = f"{self.name}-seed{seed}"
        return dataclasses.replace(self, name=name, fields={**self.fields, "seed": seed})


@dataclass
class Outcome:
    identity: str  # of the data and the settings
    dev_scores: list[float] = field(default_factory=list)
    seconds: float = 0  # of processor time
    test: dict[str, Any] | None = None  # None until the run has finished

    @property
    def dev(self) -> float:
        return max(self.dev_scores)

    @property
    def best_epoch(self) -> int:
        return self.dev_scores.index(self.dev) + 1

    @property
    def inconclusive(self) -> bool:
        scores = self.dev_scores
        return self.test is None or len(scores) < 3 or self.dev > max(scores[:-2]) + IMPROVING

    def save(self, path: Path) -> None:
        with atomic_file(path) as file:
            file.write(json.dumps(vars(self)).encode() + b"\n")


class Results(dict[str, Outcome]):
    def __init__(self, folder: Path) -> None:
        for path in folder.glob("*.json"):
            self[path.stem] = Outcome(**json.loads(path.read_text()))

    def finished(self, name: str) -> list[Outcome]:
        """The finished runs of this name, one for each seed."""
        found = map(self.get, [name, *(f"{name}-seed{seed}" for seed in SEEDS[1:])])
        return [outcome for outcome in found if outcome and outcome.test is not None]

    def have(self, names: Iterable[str]) -> bool:
        return all(map(self.finished, names))

    def mean(self, name: str, value: Callable[[Outcome], float]) -> float:
        return statistics.fmean(map(value, self.finished(name)))

    def cell(self, name: str, value: Callable[[Outcome], float]) -> str:
        """The mean, and for several seeds their standard deviation."""
        if not (outcomes := self.finished(name)):
            return "–"
        values = [value(outcome) for outcome in outcomes]
        spread = f"±{statistics.stdev(values):.1f}" if values[1:] else ""
        return f"{statistics.fmean(values):.1f}{spread}" + "†" * any(
            o.inconclusive for o in outcomes
        )

    def progress(self, name: str, figure: str) -> tuple[str, str, str]:
        """Dev, test and the best epoch. An unfinished run has its best dev, which can only rise."""
        if name not in self:
            return "–", "–", "not run"
        first = self[name]
        dev = self.cell(name, lambda o: o.dev) if self.finished(name) else f"≥ {first.dev:.1f}"
        epoch = f"{first.best_epoch} of {len(first.dev_scores)}" + " so far" * (first.test is None)
        return dev, self.cell(name, lambda o: o.test[figure]), epoch


def add_arguments(parser: argparse.ArgumentParser, name: str) -> None:
    add = parser.add_argument
    add("--runs", type=Path, default=Path("runs", name), help="for checkpoints and models")
    add("--results", type=Path, default=Path("benchmarks", "results", name), help="for figures")
    add("--epochs", type=int, help="one cap for every run")
    add(
        "--only",
        nargs="*",
        metavar="PATTERN",
        help="train only these runs, or with no pattern none",
    )
    add("--report", type=Path, default=Path("docs/papers.md"))


def train_all(runs: Sequence[Run], test: Test, options: argparse.Namespace) -> Results:
    """Trains the unfinished runs in order. Returns all the results that there are."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    for folder in (options.runs, options.results):
        folder.mkdir(parents=True, exist_ok=True)
    data: dict[str, tuple[Corpus, list[Treebank]]] = {}
    for pattern in ["*"] if options.only is None else options.only:
        if not (chosen := [run for run in runs if fnmatch.fnmatch(run.name, pattern)]):
            raise SystemExit(f"no run is {pattern}: choose from {', '.join(r.name for r in runs)}")
        for run in chosen:
            cap = {"epochs": options.epochs} if options.epochs else {}
            config, split = find_preset(run.preset).with_fields({**run.fields, **cap}), run.split
            if split.name not in data:
                corpus = read_corpus(config, treebanks(split.train, "utf-8", "stop"))
                data[split.name] = corpus, kept(treebanks(split.dev, "utf-8", "stop"))
            corpus, dev = data[split.name]
            _train(run, dataclasses.replace(corpus, config=config), dev, test, options)
    return Results(options.results)


def _train(
    run: Run, corpus: Corpus, dev: list[Treebank], test: Test, options: argparse.Namespace
) -> None:
    digest, path = identity(corpus, dev)[:8], options.results / f"{run.name}.json"
    outcome = Results(options.results).get(run.name, Outcome(digest))
    if outcome.identity != digest:
        raise SystemExit(f"{path} is of other data or settings: delete it, or give other --results")
    if outcome.test is not None:
        return
    logging.info("training %s", run.name)
    state = options.runs / f"{run.name}-{digest}.checkpoint"
    start = time.process_time() - outcome.seconds * state.exists()

    def note(record: Mapping[str, Any]) -> None:
        outcome.dev_scores[record["epoch"] - 1 :] = [round(record["dev"], 3)]
        outcome.seconds = round(time.process_time() - start)
        outcome.save(path)

    cache = options.runs / f"{run.split.name}-seed{corpus.config.seed}.tagger"
    model, _ = fit(corpus, dev, checkpoint=state, tagger_cache=cache, resume=True, on_epoch=note)
    parser = srcy.Parser(model)
    parser.save(options.runs / f"{run.name}.srcy")
    outcome.test = test(parser)
    outcome.save(path)
    state.unlink()
