"""The figures that srcy is held to, and where a run stands against them."""

import statistics
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

Timed = Mapping[str, Sequence[Mapping[str, float]]]


class Spread(NamedTuple):
    """Of one figure over the rounds."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Spread":
        ordered = sorted(values)
        return cls(statistics.median(ordered), ordered[0], ordered[-1])


WORK = {
    "fast arcs": "`en-fast`, tags and dependencies, given tokens",
    "fast trees": "`en-fast`, tags and constituents, given tokens",
    "fast file": "`en-fast`, `srcy parse` from a text file to a CoNLL-U file",
    "accurate arcs": "`en-accurate`, tags and dependencies, given tokens",
    "fast single": "`en-fast`, one 20-word sentence a call",
    "fast start-up": "Start a process, load `en-fast`, parse a sentence",
    "fast two threads": "`en-fast`, tags and dependencies, two threads",
    "accurate two threads": "`en-accurate`, tags and dependencies, two threads",
    "fast all": "`en-fast`, all default layers, given tokens",
    "accurate all": "`en-accurate`, all default layers, given tokens",
}
# Each job, the job that it is compared with, and how many times as fast is its floor and its aim.
TARGETS = [
    ("fast arcs", "spacy arcs", 20, 50),
    ("fast trees", "spacy arcs", 15, 40),
    ("fast file", "spacy file", 12, 30),
    ("accurate arcs", "spacy arcs", 2, 3),
    ("fast single", "spacy single", 30, 100),
    ("fast start-up", "spacy start-up", 2, 4),
    ("fast two threads", "fast arcs", 1.7, 1.9),
    ("accurate two threads", "accurate arcs", 1.7, 1.9),
]
MEMORY_FLOOR, MEMORY_AIM, MEMORY_GAP = 300, 150, 0.1


def costs(timed: Timed, job: str) -> list[float]:
    """In each round, the seconds for a word, or else for the job's one call."""
    return [done["seconds"] / done.get("words", 1) for done in timed[job]]


def speed_up(timed: Timed, job: str, against: str) -> Spread | None:
    """Each ratio is of two measurements of the same round."""
    if job not in timed or against not in timed:
        return None
    pairs = zip(costs(timed, job), costs(timed, against), strict=True)
    return Spread.of(other / own for own, other in pairs)


def speed_verdicts(timed: Timed) -> Iterator[dict[str, Any]]:
    for job, against, floor, aim in TARGETS:
        if ratio := speed_up(timed, job, against):
            met = _met(ratio.median >= floor, ratio.median >= aim)
            facts = {"job": job, "against": against, "floor": floor, "aim": aim, "met": met}
            yield facts | {"ratio": ratio._asdict()}


def memory_verdicts(untimed: Mapping[str, Mapping[str, float]]) -> Iterator[dict[str, Any]]:
    for job in ("fast all", "fast arcs"):
        if f"{job} long stream" in untimed:
            peaks = [untimed[f"{job} {stream} stream"]["megabytes"] for stream in ("short", "long")]
            gap = max(peaks) / min(peaks) - 1
            met = _met(max(peaks) < MEMORY_FLOOR and gap <= MEMORY_GAP, max(peaks) <= MEMORY_AIM)
            yield {"job": job, "megabytes": peaks, "gap": gap, "met": met}


def _met(floor: bool, aim: bool) -> str:
    return "neither" if not floor else "aim" if aim else "floor"
