"""Spans that do not overlap, such as named entities, as BIO tags in MISC: `NER=B-PER`."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from srcy import Sentence
from srcy.grammar.entities import OUTSIDE
from srcy.grammar.entities import entities_in as to_spans

ENTITIES = "NER"

Spans = list[tuple[int, int, str]]


def tags_of(sentence: Sentence, key: str = ENTITIES) -> list[str] | None:
    """None if no word has the key."""
    prefix = f"{key}="
    if not sentence.misc or prefix not in "".join(sentence.misc):
        return None
    return [
        next((note[len(prefix) :] for note in cell.split("|") if note.startswith(prefix)), OUTSIDE)
        for cell in sentence.misc
    ]


def set_tags(sentence: Sentence, tags: Sequence[str], key: str = ENTITIES) -> None:
    """Replace the key's tags. `O` is written only where it must show that there is no span."""
    prefix, cells = f"{key}=", sentence.misc or ["_"] * len(tags)
    sentence.misc = []
    for cell, tag in zip(cells, tags, strict=True):
        notes = [note for note in cell.split("|") if note != "_" and not note.startswith(prefix)]
        if tag != OUTSIDE:
            notes.append(prefix + tag)
        sentence.misc.append("|".join(notes) or "_")


def annotate(sentence: Sentence, spans: Spans, key: str = ENTITIES) -> None:
    """Give a training sentence its spans. One with none gets an `O`, to show that it was read."""
    set_tags(sentence, to_tags(spans, len(sentence.words)), key)
    if not spans:
        assert sentence.misc
        sentence.misc[0] = f"{sentence.misc[0]}|{key}={OUTSIDE}".removeprefix("_|")


def mark_outside(treebank: Sequence[Sentence], key: str) -> None:
    """If the treebank has the key and never writes `O`, a sentence without the key has no span."""
    tagged = [tags_of(sentence, key) for sentence in treebank]
    if any(tagged) and not any(tags and set(tags) == {OUTSIDE} for tags in tagged):
        for sentence, tags in zip(treebank, tagged, strict=True):
            if tags is None:
                annotate(sentence, [], key)


def to_tags(spans: Spans, size: int) -> list[str]:
    """Of spans that overlap, the one that comes first in the list stays."""
    tags = [OUTSIDE] * size
    for start, end, label in spans:
        if set(tags[start:end]) == {OUTSIDE}:
            tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return tags


def best_tags(
    scores: NDArray[np.floating], lengths: Sequence[int], labels: Sequence[str]
) -> NDArray[np.intp]:
    """The best well-formed tags by Viterbi. `scores` is [sentence, word, label]."""
    inside = np.array([label.startswith("I-") for label in labels])
    same = np.array([[a[2:] == b[2:] for b in labels] for a in labels])
    moves = np.where(same | ~inside, 0, -np.inf)  # [label, next label]
    totals = [np.where(inside, -np.inf, scores[:, 0])]
    for word in range(1, scores.shape[1]):
        totals.append((totals[-1][:, :, None] + moves).max(1) + scores[:, word])
    best = np.zeros((len(scores), len(totals) + 1), np.intp)
    for word in reversed(range(len(totals))):
        goes_on = word + 1 < np.array(lengths)[:, None]
        best[:, word] = (totals[word] + np.where(goes_on, moves.T[best[:, word + 1]], 0)).argmax(1)
    return best[:, :-1]


def f1(gold: Iterable[list[str] | None], predicted: Iterable[list[str] | None]) -> float:
    """Of whole spans with their labels, over the sentences that have gold tags."""
    shared = total = 0
    for right, guess in zip(gold, predicted, strict=True):
        if right is not None:
            expected, found = set(to_spans(right)), set(to_spans(guess or ()))
            shared += len(expected & found)
            total += len(expected) + len(found)
    return 200 * shared / max(total, 1)
