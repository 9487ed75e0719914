"""Named entities as spans of words, and as a BIO tag for each word: `B-PER`, `I-PER` or `O`."""

import re
from collections.abc import Iterable

from srcy.errors import InputError, excerpt

OUTSIDE = "O"

Entity = tuple[int, int, str]
"""Its first word, the word after its last, and its label."""

_LABEL = re.compile(r"[^\s|=\0-\x1f\ud800-\udfff]+")
# BIOES and BILOU mark an entity's last word, and one that is a single word.
_OPENS, _CONTINUES = ("B-", "S-", "U-"), ("I-", "E-", "L-")


def entities_in(tags: Iterable[str]) -> list[Entity]:
    """A tag that continues nothing opens an entity. A bare label counts as `I-`."""
    entities: list[Entity] = []
    for word, tag in enumerate(tags):
        if tag in (OUTSIDE, "_", ""):
            continue
        label = (tag[2:] if tag.startswith(_OPENS + _CONTINUES) else "") or tag
        if entities and entities[-1][1:] == (word, label) and not tag.startswith(_OPENS):
            entities[-1] = entities[-1][0], word + 1, label
        else:
            entities.append((word, word + 1, label))
    return entities


def bio_tags(entities: Iterable[Entity], size: int) -> list[str]:
    """Raises InputError unless the entities lie apart among `size` words."""
    tags = [OUTSIDE] * size
    for start, end, label in entities:
        if not (0 <= start < end <= size and set(tags[start:end]) == {OUTSIDE}):
            raise InputError(
                f"the entity {start}:{end} must lie within the {size} words, and overlap no other"
            )
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def check_label(label: str) -> None:
    """It must fit in a note of MISC."""
    if not _LABEL.fullmatch(label):
        raise InputError(f"an entity's label cannot be {excerpt(label)}: use no space, | or =")


def tag_set(labels: Iterable[str]) -> list[str]:
    """Every tag for these labels, sorted: each `B-`, each `I-`, and `O`."""
    tags = sorted(f"{part}-{label}" for label in set(labels) for part in "BI")
    return [*tags, OUTSIDE] if tags else []


def uncut(ranges: Iterable[tuple[int, int]], entities: Iterable[Entity]) -> list[tuple[int, int]]:
    """Widens sorted ranges of words so that they cut no entity, and merges those that then
    overlap."""
    around = {word: (start, end) for start, end, _ in entities for word in range(start, end)}
    result: list[tuple[int, int]] = []
    for start, end in ranges:
        first, last = around.get(start, (start, end))[0], around.get(end - 1, (start, end))[1]
        if result and first < result[-1][1]:
            first = result.pop()[0]
        result.append((first, last))
    return result
