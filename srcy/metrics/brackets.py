"""Labelled bracket scores, as EVALB counts them with COLLINS.prm."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import ceil, inf

from srcy.grammar.labels import base_label
from srcy.metrics.counts import Breakdown, Counts, Ratio
from srcy.metrics.coverage import Coverage
from srcy.metrics.functions import FunctionScorer, tagged
from srcy.metrics.passages import Passage
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in
from srcy.tree import TOP, Tree

PUNCTUATION_TAGS = frozenset({",", ":", ".", "``", "''"})
_DELETED = PUNCTUATION_TAGS | {"-NONE-", TOP}
_EQUIVALENT = {"PRT": "ADVP"}

# A label, a start and an end. The positions count only the gold words that are not deleted.
Bracket = tuple[str, float, float]


class BracketScorer:
    """Adds up `f1`, `precision`, `recall`, `exact`, `functions` and, if asked, crossing."""

    def __init__(
        self, crossing: bool, breakdown: Breakdown | None, functions: FunctionScorer
    ) -> None:
        self._breakdown, self._functions = breakdown, functions
        self._coverage = Coverage("tree", "constituency tree")
        self._brackets = Counts()
        self._sentences = self._exact = 0
        # The sum of crossing brackets, and the sentences with none and with at most two.
        self._crossing = [0, 0, 0] if crossing else None

    def add(self, passage: Passage) -> None:
        if any(sentence.tree is None for sentence in passage.gold):
            return
        if not self._coverage.admits(passage.predicted):
            return
        gold_tags, gold_phrases = _flatten_sentences(passage.gold)
        _, phrases = _flatten_sentences(passage.predicted)
        positions = scored_positions(gold_tags)
        places = [_interpolate(positions, place) for place in passage.places]
        gold_brackets = scored_brackets(gold_phrases, positions)
        brackets = scored_brackets(phrases, places)
        expected, found = Counter(filter(None, gold_brackets)), Counter(filter(None, brackets))
        matched = expected & found
        self._functions.add(tagged(gold_brackets, gold_phrases), tagged(brackets, phrases), matched)
        self._brackets.add(expected.total(), found.total(), matched.total())

        # EVALB skips a sentence of nothing but punctuation.
        ends = accumulate(len(sentence.words) for sentence in passage.gold)
        limits = sorted({positions[end] for end in ends} - {0})
        self._sentences += len(limits)
        split_alike = len(limits) == len(passage.gold) == len(passage.predicted) == 1
        self._exact += split_alike and expected == found
        if self._crossing is not None:
            # In raw text, a bracket counts against the gold sentence in which it starts.
            counts = Counter(bisect_right(limits, start) for start in _crossers(expected, found))
            self._crossing[0] += counts.total()
            self._crossing[1] += len(limits) - len(counts)
            self._crossing[2] += len(limits) - sum(count > 2 for count in counts.values())
        if self._breakdown is not None:
            for bracket in expected | found:
                label, start, end = bracket
                group = self._breakdown.group(label, ceil(end - start))
                group.add(expected[bracket], found[bracket], matched[bracket])

    def ratios(self) -> dict[str, Ratio]:
        ratios = self._brackets.ratios() | {"exact": Ratio(self._exact, self._sentences)}
        if self._crossing is not None:
            total, none, few = self._crossing
            ratios["crossing"] = Ratio(total, self._sentences, scale=1)
            ratios["no_crossing"] = Ratio(none, self._sentences)
            ratios["two_or_less_crossing"] = Ratio(few, self._sentences)
        return ratios | {"functions": self._functions.counts.f1}

    def reported(self) -> list[str]:
        names = [name for name in self.ratios() if name != "functions" or self._functions.applies]
        return names if self._coverage.scored else []


def flatten(trees: Iterable[Tree]) -> tuple[list[str], list[tuple[str, int, int]]]:
    """The tags of consecutive trees, and their phrases in pre-order, with spans in words.

    The spans are counted here, because a tree that a user has built need not have its own.
    """
    tags: list[str] = []
    phrases: list[tuple[str, int, int]] = []
    agenda: list[Tree | int] = list(trees)  # a number closes that phrase
    agenda.reverse()
    while agenda:
        node = agenda.pop()
        if isinstance(node, int):
            phrases[node] = (*phrases[node][:2], len(tags))
        elif node.word is None:
            agenda.append(len(phrases))
            agenda += node.children[::-1]
            phrases.append((node.label, len(tags), len(tags)))
        else:
            tags.append(node.label)
    return tags, phrases


def _flatten_sentences(
    sentences: Sequence[Sentence],
) -> tuple[list[str], list[tuple[str, int, int]]]:
    tags, phrases = flatten(sentence.tree for sentence in sentences if sentence.tree is not None)
    words = sum(len(sentence.words) for sentence in sentences)
    if len(tags) != words:
        raise error_in(sentences[0], f"a tree over {len(tags)} words was given for {words} words")
    return tags, phrases


def scored_positions(gold_tags: list[str]) -> list[int]:
    """For each boundary between words, how many scored words lie before it."""
    return list(accumulate([tag not in _DELETED for tag in gold_tags], initial=0))


def _interpolate(positions: list[int], place: float) -> float:
    word = int(place)
    if word == place:
        return positions[word]
    return positions[word] + (place - word) * (positions[word + 1] - positions[word])


def scored_brackets(
    phrases: list[tuple[str, int, int]], positions: Sequence[float]
) -> list[Bracket | None]:
    """The bracket that is scored for each phrase, or None for a phrase that is ignored."""
    brackets: list[Bracket | None] = []
    for label, start, end in phrases:
        label = base_label(label)
        scored = positions[start] < positions[end] and label not in _DELETED
        bracket = (_EQUIVALENT.get(label, label), positions[start], positions[end])
        brackets.append(bracket if scored else None)
    return brackets


def _crossers(gold: Counter[Bracket], predicted: Counter[Bracket]) -> Iterator[float]:
    """The start of each predicted bracket that overlaps a gold one, neither holding the other."""
    # Gold brackets nest, so at each end of a bracket only the innermost one there can matter.
    waiting = sorted({(start, end) for _, start, end in gold}, key=lambda span: (-span[0], span[1]))
    around: list[tuple[float, float]] = [(-inf, inf)]
    innermost: dict[float, tuple[float, float]] = {}
    for position in sorted({edge for _, *span in predicted for edge in span}):
        while waiting and waiting[-1][0] < position:
            around.append(waiting.pop())
        while around[-1][1] <= position:
            around.pop()
        innermost[position] = around[-1]
    for _, start, end in predicted.elements():
        if innermost[start][1] < end or innermost[end][0] > start:
            yield start
