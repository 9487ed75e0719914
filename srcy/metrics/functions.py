"""The F1 of function tags. Only correct phrases count, and each of their tags on its own."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable

from srcy.grammar.labels import function_tags
from srcy.metrics.counts import Breakdown, Counts

Tags = Counter[tuple[Hashable, str]]  # a bracket, and one of its tags


class FunctionScorer:
    def __init__(self) -> None:
        self.counts, self.by_tag = Counts(), Breakdown("label")
        self._in_gold = self._in_predicted = False

    @property
    def applies(self) -> bool:
        """Whether both sides have function tags."""
        return self._in_gold and self._in_predicted

    def add(self, gold: Tags, predicted: Tags, right_brackets: Container[Hashable]) -> None:
        self._in_gold |= bool(gold)
        self._in_predicted |= bool(predicted)
        for item in gold | predicted:
            bracket, tag = item
            if bracket in right_brackets:
                numbers = gold[item], predicted[item], min(gold[item], predicted[item])
                self.counts.add(*numbers)
                self.by_tag.group(tag, None).add(*numbers)


def tagged(brackets: Iterable[Hashable], phrases: Iterable[tuple[str, int, int]]) -> Tags:
    """`brackets` has each phrase as it is scored."""
    pairs = zip(brackets, phrases, strict=True)
    return Counter(
        (bracket, tag) for bracket, (label, _, _) in pairs for tag in function_tags(label)
    )
