"""The scores that a model records of itself."""

from typing import Any

Scores = dict[str, dict[str, float]]
"""For each test, such as "dev.conllu, from gold words", percentages as `srcy.score` names them."""


def from_json(data: Any) -> Scores:
    """Validates stored scores. Raises ValueError or TypeError if they are malformed."""
    for scores in dict.values(data):
        if not all(type(value) is float and 0 <= value <= 100 for value in dict.values(scores)):
            raise ValueError("its scores should be percentages")
    return dict(data)
