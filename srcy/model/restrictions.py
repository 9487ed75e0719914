"""Combinations of labels, tags and words that the gold trees never have, and the decoder avoids."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from srcy._core.transitions.restrictions import (
    ArcRestrictions,
    Ban,
    ClosedClasses,
    PhraseRestrictions,
)
from srcy.grammar.actions import ArcStandard
from srcy.model.arrays import Array
from srcy.model.vocabulary import Vocabulary

Pairs = frozenset[tuple[str, str]]

KINDS = {
    "tag": "a label, and the UPOS of its word",
    "leaf_tag": "the same, for a word with no dependents",
    "unfixed_tag": "the same, for a word with no `fixed` dependent",
    "head_tag": "a label, and the UPOS of its word's head",
    "side": 'a label, and "left" or "right" of the head',
    "sibling": "two labels on one head, in both orders",
    "dependent": "a label, and that of one of its word's dependents",
    "feature": "a UPOS, and a feature with its value",
    "child": "a phrase's label, and the XPOS of a word directly under it",
}
_TAG_BANS = {
    "tag": Ban.TAG,
    "leaf_tag": Ban.LEAF_TAG,
    "unfixed_tag": Ban.UNFIXED_TAG,
    "head_tag": Ban.HEAD_TAG,
}
_SIDE_BANS = {"left": Ban.LEFT, "right": Ban.RIGHT}
# A state keeps its dependents' labels in one machine word.
_LABEL_BITS = 64


@dataclass(frozen=True)
class Restrictions:
    never: dict[str, Pairs] = field(default_factory=dict)  # by kind
    # Closed classes: the only words that can have a UPOS, or a label.
    tag_words: dict[str, list[str]] = field(default_factory=dict)
    label_words: dict[str, list[str]] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"never": {kind: sorted(pairs) for kind, pairs in self.never.items()}}

    @classmethod
    def from_json(cls, data: Any) -> "Restrictions":
        """Raises ValueError or TypeError unless it is all strings, in the right shape."""
        found = cls(**data)
        never = {
            kind: frozenset((a, b) for a, b in pairs) for kind, pairs in dict.items(found.never)
        }
        lists = *dict.values(found.tag_words), *dict.values(found.label_words)
        for strings in (*lists, *(pair for pairs in never.values() for pair in pairs)):
            "".join(strings)
        if not never.keys() <= KINDS.keys():
            raise ValueError("it has an unknown kind of restriction")
        return cls(never, found.tag_words, found.label_words)

    def closed_tags(self, vocabulary: Vocabulary) -> ClosedClasses | None:
        tags = [upos for upos, _ in vocabulary.tag_pairs]
        return _closed(self.tag_words, tags) if self.tag_words else None

    def barred_feats(self, vocabulary: Vocabulary) -> Array:
        """A flag for each class of FEATS. A UPOS always keeps some."""
        never, classes = self.never.get("feature", frozenset()), vocabulary.feats
        barred = np.array(
            [
                any((vocabulary.upos[kind], feature) in never for feature in feats.split("|"))
                for kind, feats in classes.pairs
            ],
            bool,
        )
        return np.asarray(barred & np.isin(classes.types, classes.types[~barred]))

    def of_arcs(self, vocabulary: Vocabulary) -> ArcRestrictions | None:
        if not self.never.keys() - {"child"} and not self.label_words:
            return None
        arcs = ArcStandard.LEFT_ARC, ArcStandard.RIGHT_ARC
        labels = [label if kind in arcs else "" for kind, label in vocabulary.dependencies.pairs]
        rows = {label: row for row, label in enumerate(dict.fromkeys(labels))}
        upos = {name: column for column, name in enumerate(vocabulary.upos)}

        def pairs(kind: str) -> Iterable[tuple[int, str]]:
            return ((rows[a], b) for a, b in sorted(self.never.get(kind, ())) if a and a in rows)

        bans = np.zeros((len(rows), len(upos)), np.uint8)
        for kind, ban in _TAG_BANS.items():
            for row, tag in pairs(kind):
                if tag in upos:
                    bans[row, upos[tag]] |= int(ban)
        for row, side in pairs("side"):
            bans[row] |= int(_SIDE_BANS.get(side, 0))

        barred = Counter(b for kind in ("sibling", "dependent") for _, b in pairs(kind) if b)
        if "unfixed_tag" in self.never:
            barred["fixed"] = barred.total()
        bits = {label: 1 << i for i, (label, _) in enumerate(barred.most_common(_LABEL_BITS))}
        masks = [[bits.get(label, 0), 0, 0] for label in rows]
        for column, kind in enumerate(("sibling", "dependent"), 1):
            for row, other in pairs(kind):
                masks[row][column] |= bits.get(other, 0)

        of_action, of_tag = [rows[label] for label in labels], [0, *vocabulary.tags.types]
        return ArcRestrictions(
            np.array(masks, np.uint64)[of_action],
            np.ascontiguousarray(bans[of_action][:, of_tag]),
            _closed(self.label_words, labels),
            bits.get("fixed", 0),
        )

    def of_phrases(self, vocabulary: Vocabulary) -> PhraseRestrictions | None:
        if not (never := self.never.get("child")):
            return None
        tags = sorted({tag for _, tag in never})[:_LABEL_BITS]
        bits = {tag: 1 << i for i, tag in enumerate(tags)}
        # A unary chain's last label is the lowest.
        lowest = [label.rpartition(" ")[2] for label in vocabulary.constituents.labels]
        return PhraseRestrictions(
            np.array([0, *(bits.get(xpos, 0) for _, xpos in vocabulary.tag_pairs)], np.uint64),
            np.array([sum(bits[t] for t in tags if (x, t) in never) for x in lowest], np.uint64),
        )


def _closed(words: dict[str, list[str]], names: Sequence[str]) -> ClosedClasses:
    groups = {name: number for number, name in enumerate(words)}
    return ClosedClasses(np.array([groups.get(n, -1) for n in names], np.int32), words.values())
