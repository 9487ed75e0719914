"""The three counts behind every score, in sum and by label or length."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import NamedTuple

_LENGTH_CLASSES = ("1", "2", "3-6", "7+", "root")


class Ratio(NamedTuple):
    """A score as its two sums over sentences, which is what resampling needs."""

    part: int
    whole: int
    scale: int = 100

    @property
    def value(self) -> float:
        return self.scale * (self.part / self.whole) if self.whole else 0.0


@dataclass(slots=True)
class Counts:
    """How many items each side has, and how many they share."""

    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: int, predicted: int, correct: int) -> None:
        self.gold += gold
        self.predicted += predicted
        self.correct += correct

    @property
    def precision(self) -> Ratio:
        return Ratio(self.correct, self.predicted)

    @property
    def recall(self) -> Ratio:
        return Ratio(self.correct, self.gold)

    @property
    def f1(self) -> Ratio:
        """With the same items on both sides, this is also the accuracy."""
        return Ratio(2 * self.correct, self.gold + self.predicted)

    def ratios(self) -> dict[str, Ratio]:
        return {"f1": self.f1, "precision": self.precision, "recall": self.recall}


class Breakdown:
    """Counts of arcs or brackets, apart for each label or for each class of length."""

    def __init__(self, by: str) -> None:
        self._by_label = by == "label"
        self._groups: defaultdict[str, Counts] = defaultdict(Counts)

    def group(self, label: str, length: int | None) -> Counts:
        """The counts that an item belongs to. An arc from the root has the length None."""
        return self._groups[label if self._by_label else _length_class(length)]

    def total(self) -> Counts:
        total = Counts()
        for counts in self._groups.values():
            total.add(counts.gold, counts.predicted, counts.correct)
        return total

    def table(self) -> dict[str, dict[str, float]]:
        """Scores and counts for each group that occurs: commonest label or shortest first."""
        groups = self._groups
        if self._by_label:
            names = sorted(groups, key=lambda name: (-groups[name].gold, name))
        else:
            names = [name for name in _LENGTH_CLASSES if name in groups]
        return {
            name: {key: ratio.value for key, ratio in groups[name].ratios().items()}
            | asdict(groups[name])
            for name in names
        }


def _length_class(length: int | None) -> str:
    if length is None:
        return "root"
    return str(length) if length <= 2 else "3-6" if length <= 6 else "7+"
