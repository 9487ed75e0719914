"""What a picture shows, checked and made safe once for every kind of output."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from srcy.draw.glyphs import direction
from srcy.errors import InputError
from srcy.grammar.entities import OUTSIDE, Entity, bio_tags

KINDS = ("constituents", "dependencies")
MAX_WORDS = 10_000


@dataclass
class Node:
    """A phrase or a tag over the words `first` to `last`. `children` index `Figure.nodes`."""

    label: str
    first: int
    last: int
    children: list[int]
    marked: bool = False


class Arc(NamedTuple):
    """The arc into a word. `head` is a position, from 0, or None for a root."""

    head: int | None
    label: str
    marked: bool = False


@dataclass(frozen=True)
class Figure:
    """The parts of a picture. A part that is not shown is an empty list. Marks never rely on
    colour."""

    caption: str
    words: list[str]
    nodes: list[Node]  # in pre-order
    arcs: list[Arc]  # one a word
    tags: list[str]  # one a word, to go with the arcs; may be blank
    error: Callable[[str], InputError]  # makes an error that names the sentence
    marked_words: frozenset[int] = frozenset()
    lemmas: list[str] = field(default_factory=list)  # one a word
    feats: list[list[str]] = field(default_factory=list)  # any number a word
    entities: list[Entity] = field(default_factory=list)

    def runs_leftwards(self) -> bool:
        return sum(map(direction, self.words)) < 0

    def entity_tags(self) -> list[str]:
        """One a word, and blank outside an entity. There are none if there is no entity."""
        tags = bio_tags(self.entities, len(self.words)) if self.entities else []
        return ["" if tag == OUTSIDE else tag for tag in tags]

    def details(self, word: int) -> list[str]:
        """The lines that go under a word: its lemma, then its features."""
        return self.lemmas[word : word + 1] + (self.feats[word] if self.feats else [])


def check_size(n_words: int, error: Callable[[str], InputError]) -> None:
    if n_words > MAX_WORDS:
        raise error(
            f"the sentence has {n_words:,} words, and a picture can have {MAX_WORDS:,}: split it"
        )
