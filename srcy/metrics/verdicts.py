"""Which arcs and brackets of a parse are wrong, as LAS and F1 count them."""

from collections import Counter, defaultdict, deque
from typing import NamedTuple

from srcy.metrics.attachment import arcs_of
from srcy.metrics.brackets import Bracket, flatten, scored_brackets, scored_positions
from srcy.sentence import Sentence


class Errors(NamedTuple):
    """An arc is named by its dependent's position, and a phrase by its place in pre-order."""

    wrong: list[int]  # in the prediction
    missed: list[int]  # in the gold
    confusions: list[tuple[str, str]]  # a gold label, and the one that was predicted in its place


def arc_errors(
    gold: Sentence, predicted: Sentence, punctuation: bool = True, subtypes: bool = False
) -> Errors:
    """The wrong arcs. A wrong label counts as a confusion whether or not the head is right."""
    labelled = gold.deprels is not None and predicted.deprels is not None
    expected, found = (arcs_of([side], punctuation, subtypes) for side in (gold, predicted))
    wrong, confusions = [], []
    for word, (right, guess) in enumerate(zip(expected, found, strict=True)):
        confused = labelled and right.label != guess.label
        if right.scored and (confused or right.head != guess.head):
            wrong.append(word)
            if confused:
                confusions.append((right.label, guess.label))
    return Errors(wrong, wrong, confusions)


def bracket_errors(gold: Sentence, predicted: Sentence) -> Errors:
    """The wrong brackets. A missed bracket and a wrong one with the same span count as a
    confusion."""
    expected, found = _brackets(gold, predicted)
    missed, wrong = _unmatched(expected, found), _unmatched(found, expected)
    labels: defaultdict[tuple[float, float], deque[str]] = defaultdict(deque)
    for label, start, end in missed.values():
        labels[start, end].append(label)
    confusions = [
        (labels[start, end].popleft(), label)
        for label, start, end in wrong.values()
        if labels[start, end]
    ]
    return Errors(list(wrong), list(missed), confusions)


def arc_verdicts(gold: Sentence, predicted: Sentence) -> list[bool | None]:
    """For each word, whether its head and its label are right, subtype aside."""
    wrong = set(arc_errors(gold, predicted).wrong)
    return [word not in wrong for word in range(len(gold.words))]


def bracket_verdicts(gold: Sentence, predicted: Sentence) -> list[bool | None]:
    """For each phrase in pre-order, whether the gold tree has it. None if it is not scored."""
    expected, found = _brackets(gold, predicted)
    wrong = _unmatched(found, expected)
    return [None if bracket is None else i not in wrong for i, bracket in enumerate(found)]


def _brackets(gold: Sentence, predicted: Sentence) -> list[list[Bracket | None]]:
    assert gold.tree and predicted.tree
    tags, gold_phrases = flatten([gold.tree])
    positions = scored_positions(tags)
    return [
        scored_brackets(phrases, positions)
        for phrases in (gold_phrases, flatten([predicted.tree])[1])
    ]


def _unmatched(brackets: list[Bracket | None], other: list[Bracket | None]) -> dict[int, Bracket]:
    """A bracket that is there twice must be matched twice."""
    left, unmatched = Counter(other), {}
    for index, bracket in enumerate(brackets):
        left[bracket] -= 1
        if bracket is not None and left[bracket] < 0:
            unmatched[index] = bracket
    return unmatched
