"""What is compared with what, and the spread of each ratio over the rounds."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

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


# What each job does, and the job of a peer that it is compared with.
WORK = {
    "accurate arcs": ("`en-accurate`, tags and dependencies, given tokens", "arcs"),
    "accurate default file": (
        "`en-accurate`, all default layers, text file to CoNLL-U file",
        "file",
    ),
    "fast arcs": ("`en-fast`, tags and dependencies, given tokens", "arcs"),
    "fast default file": ("`en-fast`, all default layers, text file to CoNLL-U file", "file"),
    "large arcs": ("`en-large`, tags and dependencies, given tokens", "arcs"),
    "fast file": ("`en-fast`, tags and dependencies, text file to CoNLL-U file", "file"),
    "fast trees": ("`en-fast`, tags and constituents, given tokens", "arcs"),
    "accurate all": ("`en-accurate`, all default layers, given tokens", "arcs"),
    "fast all": ("`en-fast`, all default layers, given tokens", "arcs"),
    "accurate float32": ("`en-accurate` in float32, tags and dependencies, given tokens", "arcs"),
    "fast float32": ("`en-fast` in float32, tags and dependencies, given tokens", "arcs"),
    "accurate single": ("`en-accurate`, one 20-word sentence a call", "single"),
    "fast single": ("`en-fast`, one 20-word sentence a call", "single"),
    "fast start-up": ("Start a process, load `en-fast`, parse a sentence", "start-up"),
}


def costs(timed: Timed, job: str) -> list[float]:
    """In each round, the seconds for a word, or else for the job's one call."""
    return [done["seconds"] / done.get("words", 1) for done in timed[job]]


def speed_up(timed: Timed, job: str, against: str) -> Spread | None:
    """Each ratio is of two measurements of the same round."""
    if job not in timed or against not in timed:
        return None
    pairs = zip(costs(timed, job), costs(timed, against), strict=True)
    return Spread.of(other / ours for ours, other in pairs)
