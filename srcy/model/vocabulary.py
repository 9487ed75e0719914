"""What a model's row and class numbers stand for."""

import itertools
import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from srcy._core.transitions.arc_standard import ArcStandardSystem
from srcy._core.transitions.shift_reduce import ShiftReduceSystem
from srcy._core.transitions.unbinarize import Unbinarizer
from srcy.errors import SrcyError
from srcy.grammar.actions import ArcStandard, ShiftReduce
from srcy.grammar.entities import OUTSIDE, check_label, tag_set
from srcy.model.arrays import Ids
from srcy.model.lemma_lexicon import LemmaLexicon
from srcy.model.lemmas import split_rule
from srcy.tree import TOP

NO_TAG = "_"
MAX_WORDS = 1 << 22
MAX_CLASSES = 1 << 16
MAX_ENTITY_LABELS = 1000
MAX_LABEL_LENGTH = 20_000  # a unary chain is one label
_NOT_IN_A_LABEL = re.compile(r"[\t\n\r\ud800-\udfff]")
# With these types, and any weights, a parser can always finish.
NEEDED_ARC_TYPES = (
    ArcStandard.SHIFT,
    ArcStandard.LEFT_ARC,
    ArcStandard.RIGHT_ARC,
    ArcStandard.ROOT,
)
NEEDED_TREE_TYPES = (ShiftReduce.SHIFT, ShiftReduce.LEFT, ShiftReduce.RIGHT, ShiftReduce.FINISH)
# Labels that an action type may not have: every word needs one, and only the root's is `root`.
_BARRED_LABELS: dict[int, tuple[str, ...]] = {
    ArcStandard.LEFT_ARC: ("", "_", "root"),
    ArcStandard.RIGHT_ARC: ("", "_", "root"),
    ArcStandard.ROOT: ("", "_"),
}


class Classes:
    """The classes of one output layer: pairs of a type's number and a label, sorted."""

    def __init__(self, pairs: Iterable[tuple[int, str]], n_types: int) -> None:
        self.pairs = sorted({(int(kind), label) for kind, label in pairs})
        self.n_types = n_types
        self.types: Ids = np.array([kind for kind, _ in self.pairs], np.int32)
        self.labels = [label for _, label in self.pairs]
        # Type t owns the classes from offsets[t] to offsets[t + 1].
        self.offsets: Ids = np.searchsorted(self.types, np.arange(n_types + 1)).astype(np.int32)

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def index(self) -> dict[tuple[int, str], int]:
        return {pair: number for number, pair in enumerate(self.pairs)}


@dataclass(frozen=True)
class Vocabulary:
    """A layer that the model lacks has no classes."""

    forms: list[str]  # exact spellings, most frequent first: the candidates for the tables
    words: list[str]  # one spelling for each embedding row after row 0, the unknown word
    upos: list[str]  # the types of tags, feats and lemma_rules; [NO_TAG] in a model without
    tags: Classes  # labelled by XPOS
    feats: Classes
    lemma_rules: Classes
    dependencies: Classes
    constituents: Classes
    lemmas: dict[str, dict[str, str]] = field(default_factory=dict)  # by tag_key, then by form
    head_rules: str = ""
    lexicon: LemmaLexicon | None = None
    lemma_exceptions: dict[str, str] = field(default_factory=dict)  # a user's, by form
    entities: Classes = field(default_factory=lambda: entity_classes(()))  # BIO tags of one type

    @property
    def entity_labels(self) -> set[str]:
        return {tag[2:] for tag in self.entities.labels if tag != OUTSIDE}

    @cached_property
    def tag_pairs(self) -> list[tuple[str, str]]:
        return [(self.upos[kind], xpos) for kind, xpos in self.tags.pairs]

    @cached_property
    def dependency_labels(self) -> list[str]:
        """The label feature's values, by id. Id 0 is "no label"."""
        return sorted({"", *self.dependencies.labels})

    @cached_property
    def has_external_tags(self) -> bool:
        """Whether its FEATS have ExtPos, the UPOS that a fixed expression acts as."""
        return any("ExtPos=" in feats for feats in self.feats.labels)

    @cached_property
    def constituent_labels(self) -> list[str]:
        """The label ids of constituent nodes. Bare words and temporary nodes have labels of their
        own."""
        return sorted({"", *map(_node_label, self.constituents.pairs)})

    @cached_property
    def phrase_labels(self) -> tuple[str, ...]:
        """The labels that a tree's phrases can have."""
        return tuple(sorted({TOP}.union(*map(_chain, self.constituents.pairs))))

    def unbinarizer(self) -> Unbinarizer:
        by_node = {_node_label(action): _chain(action) for action in self.constituents.pairs}
        chains = [by_node.get(label, []) for label in self.constituent_labels]
        offsets = np.cumsum([0, *map(len, chains)], dtype=np.int32)
        # TOP goes last too, so that the array is never empty.
        ids = _positions(itertools.chain(*chains, [TOP]), self.phrase_labels)
        return Unbinarizer(offsets, ids, int(ids[-1]))

    def arc_standard(self) -> ArcStandardSystem:
        ids = _positions(self.dependencies.labels, self.dependency_labels)
        return ArcStandardSystem(self.dependencies.types, ids)

    def shift_reduce(self) -> ShiftReduceSystem:
        ids = _positions(map(_node_label, self.constituents.pairs), self.constituent_labels)
        return ShiftReduceSystem(self.constituents.types, ids)

    def matching_tags(self, upos: str, xpos: str) -> list[bool]:
        """Which tags agree with these, either of which may be NO_TAG.

        For a pair that the model lacks, the tags with the same UPOS, or else the same XPOS.
        """
        same_upos = [upos in (NO_TAG, tag) for tag, _ in self.tag_pairs]
        same_xpos = [xpos in (NO_TAG, tag) for _, tag in self.tag_pairs]
        both = [a and b for a, b in zip(same_upos, same_xpos, strict=True)]
        return next(filter(any, (both, same_upos, same_xpos)), [True] * len(both))

    def check(self) -> None:
        """Raises SrcyError if it is past a limit, or has a label that no treebank file could."""
        if max(len(self.forms), len(self.words)) > MAX_WORDS:
            raise SrcyError(f"a model can have at most {MAX_WORDS:,} words: lower vocabulary")
        layers = {name: value for name, value in vars(self).items() if isinstance(value, Classes)}
        for name, classes in layers.items():
            if len(classes) > MAX_CLASSES:
                raise SrcyError(
                    f"there are {len(classes):,} classes of {name}, and the limit is "
                    f"{MAX_CLASSES:,}: check that the treebank's columns are in order"
                )
        if len(self.entity_labels) > MAX_ENTITY_LABELS:
            raise SrcyError(f"entities can have at most {MAX_ENTITY_LABELS:,} labels: merge some")
        for label in self.entity_labels:
            check_label(label)
        # Lemma rules are pieces of words, which may hold anything.
        del layers["lemma_rules"]
        for label in itertools.chain(self.upos, *(layer.labels for layer in layers.values())):
            if len(label) > MAX_LABEL_LENGTH:
                raise SrcyError(
                    f"the label or unary chain {reprlib.repr(label)} has {len(label):,} "
                    f"characters, and the limit is {MAX_LABEL_LENGTH:,}: shorten it"
                )
            if _NOT_IN_A_LABEL.search(label):
                raise SrcyError(
                    f"the label {reprlib.repr(label)} holds a tab, a line break or a lone "
                    "surrogate: remove it"
                )
        chains: dict[str, list[str]] = {}
        for action in self.constituents.pairs:
            if chains.setdefault(label := _node_label(action), _chain(action)) != _chain(action):
                raise SrcyError(f"no phrase can have the label {reprlib.repr(label)}: rename it")

    def to_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        values["lexicon"] = self.lexicon and vars(self.lexicon)
        return {k: v.pairs if isinstance(v, Classes) else v for k, v in values.items()}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Vocabulary":
        """Raises ValueError, TypeError or KeyError unless the engine can rely on the result."""
        upos = _strings(data["upos"])
        every_upos = range(len(upos))
        vocabulary = cls(
            forms=_strings(data["forms"]),
            words=_strings(data["words"]),
            upos=upos,
            tags=_classes(data["tags"], len(upos), every_upos),
            feats=_classes(data["feats"], len(upos), every_upos),
            lemma_rules=_classes(data["lemma_rules"], len(upos), every_upos),
            dependencies=_classes(data["dependencies"], len(ArcStandard), NEEDED_ARC_TYPES),
            constituents=_classes(data["constituents"], len(ShiftReduce), NEEDED_TREE_TYPES),
            lemmas=data["lemmas"],
            head_rules=_strings([data["head_rules"]])[0],
            # Format 1 has neither.
            lexicon=LemmaLexicon.from_json(data["lexicon"]) if data.get("lexicon") else None,
            lemma_exceptions=data.get("lemma_exceptions", {}),
            entities=_classes(data.get("entities", []), 1, [0]),  # from format 3
        )
        if vocabulary.entities.labels != tag_set(vocabulary.entity_labels):
            raise ValueError("its entities' tags are not a B and an I for each label, and O")
        if not vocabulary.tags:
            raise ValueError("it has no tags")
        for known in (*dict.values(vocabulary.lemmas), vocabulary.lemma_exceptions):
            _strings(list(dict.values(known)))
        for kind, label in vocabulary.dependencies.pairs:
            if label in _BARRED_LABELS.get(kind, ()):
                raise ValueError(f"an arc cannot have the label {label!r}")
        for rule in vocabulary.lemma_rules.labels:
            split_rule(rule)
        return vocabulary


def entity_classes(labels: Iterable[str]) -> Classes:
    return Classes([(0, tag) for tag in tag_set(labels)], 1)


def tag_key(upos: str, xpos: str) -> str:
    return f"{upos}\t{xpos}"


def _node_label(action: tuple[int, str]) -> str:
    kind, label = action
    if kind == ShiftReduce.SHIFT:
        return "(word)"
    return f"({label})*" if kind in (ShiftReduce.LEFT_TEMP, ShiftReduce.RIGHT_TEMP) else label


def _chain(action: tuple[int, str]) -> list[str]:
    """The phrases that an action's node stands for, outermost first."""
    kind, label = action
    if kind not in (ShiftReduce.UNARY, ShiftReduce.LEFT, ShiftReduce.RIGHT):
        return []
    return [link for link in label.split(" ") if link != TOP]


def _positions(labels: Iterable[str], inventory: Sequence[str]) -> Ids:
    index = {label: number for number, label in enumerate(inventory)}
    return np.array([index[label] for label in labels], np.int32)


def _strings(values: Any) -> list[str]:
    if not isinstance(values, list):
        raise TypeError("a list of names is something else")
    "".join(values)  # the quickest test that each is a str
    return values


def _classes(pairs: Any, n_types: int, needed: Iterable[int]) -> Classes:
    pairs = [(kind, label) for kind, label in pairs]
    _strings([label for _, label in pairs])
    types = {kind for kind, _ in pairs}
    if pairs and not set(needed) <= types <= set(range(n_types)):
        raise ValueError("an output layer lacks a type, or has an unknown one")
    classes = Classes(pairs, n_types)
    if classes.pairs != pairs:
        raise ValueError("an output layer's classes are out of order")
    return classes
