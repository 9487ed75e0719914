"""What labels mean: a constituent's category and function tags, and the universal tags."""

import re
from functools import lru_cache

# Stored tokenizers number the tags in this order.
UPOS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
# The UPOS that a fixed expression acts as, by its relation.
ACTS_AS = {"advmod": "ADV", "case": "ADP", "cc": "CCONJ", "mark": "SCONJ"}

# A label between hyphens, such as -LRB-, is a whole name. Any other keeps its first character
# whatever that is, so the result is never empty.
_BASE = re.compile(r"-[^-]+-|.[^-=|]*", re.DOTALL)
_FUNCTION = re.compile(r"-([^-=|\d][^-=|]*)")


@lru_cache(maxsize=4096)
def base_label(label: str) -> str:
    """The bare category: NP for `NP-SBJ-1` or `NP=2`, and ADVP for `ADVP|PRT`."""
    match = _BASE.match(label)
    return match.group() if match else label


@lru_cache(maxsize=4096)
def function_tags(label: str) -> tuple[str, ...]:
    """LOC and PRD for `PP-LOC-PRD-2`."""
    return tuple(dict.fromkeys(_FUNCTION.findall(label, len(base_label(label)))))


@lru_cache(maxsize=16)
def with_functions(labels: tuple[str, ...], classes: tuple[str, ...]) -> tuple[str, ...]:
    """All the labels once for each class of function tags. One that has some stays as it is."""
    return tuple(
        label if function_tags(label) else label + tags for tags in classes for label in labels
    )
