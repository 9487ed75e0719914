"""Whether each arc or bracket of a parse is right, as LAS and F1 count it."""

from srcy.metrics.brackets import flatten, scored_brackets, scored_positions
from srcy.sentence import Sentence


def arc_verdicts(gold: Sentence, predicted: Sentence) -> list[bool | None]:
    """For each word, whether its head and its label are right, subtype aside."""
    return [a == b for a, b in zip(_arcs(gold), _arcs(predicted), strict=True)]


def bracket_verdicts(gold: Sentence, predicted: Sentence) -> list[bool | None]:
    """For each phrase in pre-order, whether the gold tree has it. None if it is not scored."""
    assert gold.tree and predicted.tree
    tags, phrases = flatten([gold.tree])
    positions = scored_positions(tags)
    unmatched = scored_brackets(phrases, positions)
    verdicts: list[bool | None] = []
    for node in predicted.tree.walk():
        if node.word is None:
            bracket = scored_brackets([(node.label, node.start, node.end)], positions)
            verdicts.append(bool(bracket & unmatched) if bracket else None)
            unmatched.subtract(bracket & unmatched)
    return verdicts


def _arcs(sentence: Sentence) -> list[tuple[int, str]]:
    pairs = zip(sentence.heads or (), sentence.deprels or (), strict=True)
    return [(head, label.partition(":")[0]) for head, label in pairs]
