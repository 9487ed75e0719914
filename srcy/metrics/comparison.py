"""One or two systems against the gold: intervals, a paired test, confusions and errors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from srcy.metrics import resampling
from srcy.metrics.passages import paired
from srcy.metrics.scoring import CombinedScorer
from srcy.metrics.verdicts import Errors, arc_errors, bracket_errors
from srcy.sentence import Sentence

_CONFUSED = ("constituents", "dependencies", "upos", "xpos")


class System:
    """One parser's sentences, scored one by one."""

    def __init__(
        self,
        gold: Sequence[Sentence],
        sentences: Sequence[Sentence],
        *,
        punctuation: bool = True,
        subtypes: bool = False,
    ) -> None:
        self.sentences = sentences
        scorer = CombinedScorer(punctuation=punctuation, subtypes=subtypes, crossing=True)
        names = list(scorer.ratios())
        running = np.zeros((len(gold) + 1, len(names), 2))
        for row, passage in enumerate(paired(gold, sentences), 1):
            scorer.add(passage)
            running[row] = [(r.scale * r.part, r.whole) for r in scorer.ratios().values()]
        self.scores = scorer.scores()
        # Shaped (sentences, scores, 2). Every system has the same columns, scored or not.
        self.counts = np.diff(running, axis=0)
        self.columns = {name: column for column, name in enumerate(names)}

        # For each sentence, its errors in each kind of tree that it shares with the gold.
        self.errors: list[dict[str, Errors]] = []
        self.confusions = {layer: Counter[tuple[str, str]]() for layer in _CONFUSED}
        for expected, found in zip(gold, sentences, strict=True):
            errors = {}
            if expected.tree is not None and found.tree is not None:
                errors["constituents"] = bracket_errors(expected, found)
            if expected.heads is not None and found.heads is not None:
                errors["dependencies"] = arc_errors(expected, found, punctuation, subtypes)
            self.errors.append(errors)
            for kind, verdict in errors.items():
                self.confusions[kind].update(verdict.confusions)
            for layer in ("upos", "xpos"):
                self.confusions[layer].update(_confused_tags(expected, found, layer))


def summary(systems: Sequence[System]) -> dict[str, Any]:
    """The figures for system `a`, and `b` if there are two. docs/scoring.md has the layout."""
    named = dict(zip("ab", systems, strict=False))
    counts = [system.counts for system in systems]
    samples = resampling.bootstrap(*counts)
    p_values = resampling.p_values(*counts) if len(systems) == 2 else None

    scores: dict[str, dict[str, Any]] = {}
    for name, column in systems[0].columns.items():
        row: dict[str, Any] = {
            key: {"score": system.scores[name], "interval": resampling.interval(sample[:, column])}
            for (key, system), sample in zip(named.items(), samples, strict=True)
            if name in system.scores
        }
        if p_values is not None and len(row) == 2:
            row["difference"] = {
                "score": row["b"]["score"] - row["a"]["score"],
                "interval": resampling.interval(samples[1][:, column] - samples[0][:, column]),
                "p": float(p_values[column]),
            }
        if row:
            scores[name] = row

    confusions = {layer: rows for layer in _CONFUSED if (rows := _confusions(named, layer))}
    return {"sentences": len(counts[0]), "scores": scores, "confusions": confusions}


def _confusions(named: dict[str, System], layer: str) -> list[dict[str, Any]]:
    # A system that lacks the layer gets no count, which is different from a count of 0.
    score = {"constituents": "f1", "dependencies": "las"}.get(layer, layer)
    found = {key: s.confusions[layer] for key, s in named.items() if score in s.scores}
    total = sum(found.values(), Counter[tuple[str, str]]())
    return [
        {"gold": pair[0], "predicted": pair[1]}
        | {key: counts[pair] for key, counts in found.items()}
        for pair in sorted(total, key=lambda pair: (-total[pair], pair))
    ]


def _confused_tags(gold: Sentence, predicted: Sentence, layer: str) -> Iterator[tuple[str, str]]:
    pairs = zip(getattr(gold, layer) or (), getattr(predicted, layer) or (), strict=False)
    return (pair for pair in pairs if pair[0] != pair[1])
