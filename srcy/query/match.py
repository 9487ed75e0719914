"""One place at which a pattern matched."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from srcy.sentence import Sentence, Span
from srcy.tree import TOP, Tree


class Place(NamedTuple):
    """A node as the matcher reports it. A word of a dependency tree has no label."""

    number: int
    start: int
    end: int
    label: str | None
    is_word: bool


class Searched:
    """What the matches of one sentence share. Its nodes are made only if somebody asks for one."""

    __slots__ = ("_trees", "_words", "names", "sentence")

    def __init__(
        self, sentence: Sentence, names: Mapping[str, int], trees: list[Tree | None] | None
    ) -> None:
        self.sentence = sentence
        self.names = names
        self._trees = trees  # in pre-order; an outer node that the tree lacks starts as None
        self._words: dict[int, Tree] = {}

    def node(self, place: Place) -> Tree | int:
        number, start, end, label, is_word = place
        if label is None:
            return number
        if is_word:
            return self._words.setdefault(start, Tree(label, (), start, end, label))
        # The matcher's numbers count the words too.
        if self._trees is None or (node := self._trees[number - start]) is None:
            tree = self.sentence.tree
            assert tree is not None
            if tree.label != TOP or not tree.children:
                tree = Tree(TOP, (tree,), tree.start, tree.end)
            self._trees = [*tree.walk()]
            return self.node(place)
        return node


class Match:
    """A node that a pattern's first description matched, with the nodes that it names.

    In Tregex a node is a `Tree`. A word, which Tregex takes for a node under its tag, is a `Tree`
    with the word as both `label` and `word`. In Semgrex a node is a word's position, from 0.

    Examples:
        >>> [match] = srcy.semgrex("{upos:VERB} >nsubj {}=subject").finditer(sentence)
        >>> match.node, match.span.text, match["subject"]
        (1, 'bark', 0)
    """

    __slots__ = ("_row", "_searched")

    def __init__(self, searched: Searched, row: tuple[Any, ...]) -> None:
        self._searched = searched
        self._row = row

    @property
    def sentence(self) -> Sentence:
        """The sentence that was searched."""
        return self._searched.sentence

    @property
    def node(self) -> Tree | int:
        """The node that the pattern's first description matched."""
        return self._searched.node(self._row[0])

    @property
    def span(self) -> Span:
        """The words under `node`, or in Semgrex the one word."""
        place = Place._make(self._row[0])
        return self.sentence.span(place.start, place.end)

    def __getitem__(self, name: str) -> Tree | int | str | None:
        """Look up a name.

        Args:
            name: "pp" for `=pp`. A variable keeps its sign: "%index", or in Semgrex "~relation".

        Returns:
            The node, or a variable's text. None if that part of the pattern was not needed.

        Raises:
            KeyError: The pattern has no such name.

        Examples:
            >>> [match] = srcy.tregex("S < NP=subject ?< PP=pp").finditer(sentence)
            >>> match["subject"], match["pp"]
            (<Tree (NP (NNS Dogs))>, None)
        """
        value = place_of(self, name)
        return self._searched.node(value) if isinstance(value, Place) else value

    def __repr__(self) -> str:
        place = Place._make(self._row[0])
        return f"<Match {' '.join(self.sentence.words[place.start : place.end])!r}>"


def is_variable(name: str) -> bool:
    """Whether the name stands for text, and not for a node."""
    return name[0] in "%~"


def places_in(match: Match) -> tuple[tuple[Any, ...], ...]:
    """The matched node and each name's value: the fields of a `Place`, a variable's text, or
    nothing."""
    return match._row


def first_place(match: Match) -> Place:
    return Place._make(match._row[0])


def place_of(match: Match, name: str) -> Place | str | None:
    """The `Place` behind `match[name]`, without building the tree."""
    cell = match._row[match._searched.names[name]]
    return Place._make(cell) if len(cell) > 1 else str(cell[0]) if cell else None
