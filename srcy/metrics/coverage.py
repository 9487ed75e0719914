"""Whether the predictions hold a kind of tree: for every sentence, or for none."""

from collections.abc import Sequence

from srcy.sentence import Sentence
from srcy.sentence.checks import error_in


class Coverage:
    """Checks that a layer is predicted for every sentence, or for none, in which case it has no
    score. A gap is an error: leaving out the sentences that a parser failed on would inflate its
    score."""

    def __init__(self, layer: str, description: str) -> None:
        self.scored = False
        self._layer = layer
        self._description = description
        self._first_gap: Sentence | None = None

    def admits(self, predicted: Sequence[Sentence]) -> bool:
        """Whether these predictions have the layer. Call it only where the gold has."""
        for sentence in predicted:
            if getattr(sentence, self._layer) is not None:
                self.scored = True
            elif self._first_gap is None and sentence.words:
                self._first_gap = sentence
        if self.scored and self._first_gap is not None:
            raise error_in(
                self._first_gap,
                f"this prediction has no {self._description}, though others have: "
                "every sentence with a gold tree needs a predicted one",
            )
        return self.scored
