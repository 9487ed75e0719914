"""The spans and arcs that a caller gives for one sentence, and whether any tree can have them."""

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from srcy._core.pipeline.beam import MAX_BEAM_WORDS
from srcy.errors import InputError
from srcy.grammar.dependencies import head_fault

Spans = Iterable[tuple[int, int] | tuple[int, int, str | None]]
Arcs = Mapping[int, int | tuple[int, str | None]]


class Arc(NamedTuple):
    head: int
    label: str | None


@dataclass
class GivenSpan:
    start: int
    end: int
    labels: list[str] = field(default_factory=list)  # the outermost first
    parent: int | None = None  # the next one out, in `Given.spans`
    anchor: int | None = None  # the word that arcs make its head

    def __str__(self) -> str:
        return f"the span ({self.start}, {self.end})"


class Given:
    """Raises InputError, naming two constraints that clash, unless some tree meets them all."""

    def __init__(self, words: list[str], spans: Spans | None, arcs: Arcs | None) -> None:
        self.size = len(words)
        if not isinstance(arcs, Mapping | None):
            raise TypeError("arcs maps a word's position to its head: write arcs={0: 2}")
        self.arcs = dict(self._arc(*item) for item in (arcs or {}).items())
        self.spans = self._nested(() if spans is None else spans)  # outer ones first
        if (self.arcs or self.spans) and self.size > MAX_BEAM_WORDS:
            raise InputError(
                f"the sentence has {self.size:,} words, and the limit with given spans or arcs is "
                f"{MAX_BEAM_WORDS:,}: split it"
            )
        self._check_arcs(words)
        for span in self.spans:
            self._anchor(span)

    def _arc(self, position: int, value: Any) -> tuple[int, Arc]:
        match value:
            case (head, str() | None as label):
                arc = Arc(operator.index(head), None if label in ("", "_") else label)
            case _:
                arc = Arc(operator.index(value), None)
        position = operator.index(position)
        if not (0 <= position < self.size and 0 <= arc.head <= self.size):
            raise InputError(
                f"the arc {position}: {arc.head} is out of range for {self.size} words: positions "
                "count from 0, and heads from 1, with 0 for the root"
            )
        if arc.head == position + 1:
            raise InputError(
                f"the arc {position}: {arc.head} makes a word its own head: positions count from "
                "0, and heads from 1"
            )
        if arc.head and arc.label == "root":
            raise InputError(f"the arc {position}: {arc.head} is labelled root: give it head 0")
        return position, arc

    def _nested(self, given: Iterable[Any]) -> list[GivenSpan]:
        found: dict[tuple[int, int], GivenSpan] = {}
        label: str | None
        for item in given:
            match item:
                case (start, end) | (start, end, None):
                    label = None
                case (start, end, str(label)) if label:
                    pass
                case _:
                    raise TypeError(f"a span is (start, end) or (start, end, label), not {item!r}")
            key = operator.index(start), operator.index(end)
            span = found.setdefault(key, GivenSpan(*key))
            if not 0 <= span.start < span.end <= self.size:
                raise InputError(f"{span} is not a slice of one or more of the {self.size} words")
            if label and label not in span.labels:
                span.labels.append(label)
        spans = sorted(found.values(), key=lambda span: (span.start, -span.end))
        around: list[int] = []
        for index, span in enumerate(spans):
            while around and spans[around[-1]].end <= span.start:
                around.pop()
            if around:
                span.parent = around[-1]
                if (outer := spans[span.parent]).end < span.end:
                    raise InputError(f"{outer} and {span} cross, so no tree has both: drop one")
            around.append(index)
        return spans

    def _check_arcs(self, words: list[str]) -> None:
        roots = [word for word, arc in self.arcs.items() if arc.head == 0]
        if len(roots) > 1:
            raise self._clash(roots[0], roots[1], "both make a root")
        heads = [self.arcs[word].head if word in self.arcs else 0 for word in range(self.size)]
        if fault := head_fault(heads, words):
            raise self._clash(fault[0], heads[fault[0]] - 1, "are on a cycle")

    def _anchor(self, span: GivenSpan) -> None:
        """A span is a subtree: only its head has arcs with words outside it."""
        inside = range(span.start, span.end)
        ends = {}  # for each word inside, an arc that leads out from it
        for word, (head, _) in self.arcs.items():
            if (word in inside) != (head - 1 in inside):
                ends[word if word in inside else head - 1] = word
        if len(ends) > 1:
            first, second, *_ = ends.values()
            raise self._clash(first, second, f"lead out of {span} from two of its words")
        for word, arc in ends.items():
            span.anchor = word
            if word in self.arcs and self.arcs[word].head - 1 in inside:
                raise self._clash(word, arc, f"lead out of {span} from a word that is not its head")

    def _clash(self, first: int, second: int, cause: str) -> InputError:
        names = " and ".join(f"{word}: {self.arcs[word].head}" for word in (first, second))
        return InputError(f"the arcs {names} {cause}, so no tree has both: drop one")
