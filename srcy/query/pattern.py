"""Patterns, ready to search with."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from srcy._core.batch.batch import Batch
from srcy._core.batch.layers import COLUMNS, LAYERS
from srcy.query._graph import Move
from srcy.query._matcher import Matcher
from srcy.query.conditions import Condition, Label, Step, within
from srcy.query.match import Match, Searched
from srcy.query.program import Program
from srcy.sentence import Sentence
from srcy.sentence.checks import error_in

MAX_MATCHES = 200_000


def tregex(pattern: str) -> "Pattern":
    """Compile a Tregex pattern, which searches constituency trees.

    Args:
        pattern: Such as `@NP < (@NP $+ @PP=pp)`.

    Returns:
        The compiled pattern.

    Raises:
        SrcyError: The pattern is wrong, or past a limit. The message points at the place.

    Examples:
        >>> srcy.tregex("NP $+ VP").count(sentence)
        1
    """
    from srcy.query.tregex_syntax import TregexReader  # loads Lark

    reader = TregexReader(_text(pattern))
    condition = reader.read()
    layers = ("constituents", "functions") if reader.needs_functions else ("constituents",)
    return Pattern(tregex, pattern, condition, reader.names, layers)


def semgrex(pattern: str, *, enhanced: bool = False) -> "Pattern":
    """Compile a Semgrex pattern, which searches dependency trees.

    Args:
        pattern: Such as `{upos:VERB} >obj {}=object`.
        enhanced: Follow the arcs of the enhanced graph, in DEPS, and not of the basic tree.

    Returns:
        The compiled pattern.

    Raises:
        SrcyError: The pattern is wrong, or past a limit. The message points at the place.

    Examples:
        >>> srcy.semgrex("{lemma:dog} <nsubj {}").count(sentence)
        1
    """
    from srcy.query.semgrex_syntax import SemgrexReader  # loads Lark

    reader = SemgrexReader(_text(pattern), enhanced)
    condition = reader.read()
    return Pattern(semgrex, pattern, condition, reader.names, _layers(condition, enhanced))


class Pattern:
    """Made by `srcy.tregex` or `srcy.semgrex`. Threads can share it, and it can be pickled.

    Examples:
        >>> srcy.tregex("NP < NNS")
        srcy.tregex('NP < NNS')
    """

    def __init__(
        self,
        language: Callable[[str], "Pattern"],
        text: str,
        condition: Condition,
        names: Iterable[str],
        layers: tuple[str, ...],
    ) -> None:
        self._language, self._text = language, text
        self._names = {name: index for index, name in enumerate(names, 1)}
        self._layers = layers
        tree = next((x for x in ("enhanced", "constituents", "dependencies") if x in layers), None)
        self._counting = Program(condition, tree, ())
        self._finding = Program(condition, tree, tuple(self._names))
        # A matcher remembers the labels that it has tested, and serves one search at a time.
        self._idle: dict[Program, list[Matcher]] = {self._counting: [], self._finding: []}

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers that a sentence needs, as `srcy.load` names them."""
        return self._layers

    @property
    def names(self) -> tuple[str, ...]:
        """The names that a match can be asked for, in the pattern's order."""
        return tuple(self._names)

    def count(self, sentences: Sentence | Iterable[Sentence]) -> int:
        """Count the distinct nodes that the pattern's first description matches.

        Args:
            sentences: One, or any number.

        Returns:
            How many there are.

        Raises:
            SrcyError: A sentence lacks a layer that the pattern needs.

        Examples:
            >>> srcy.tregex("/^NN/").count(parser("Dogs chase cats. Birds sing."))
            3
        """
        matcher = self._matcher(self._counting)
        count = sum(map(matcher.count, _many(sentences)))
        self._idle[self._counting].append(matcher)
        return count

    def finditer(self, sentences: Sentence | Iterable[Sentence]) -> Iterator[Match]:
        """Find matches lazily.

        Args:
            sentences: One, or any number.

        Yields:
            Matches in order, outer phrases first. A node comes once for each distinct way to fill
            the pattern's names, so just once if there are none.

        Raises:
            SrcyError: A sentence lacks a layer that the pattern needs, or has over 200,000 matches.

        Examples:
            >>> [match.span.text for match in srcy.tregex("NP|VP").finditer(sentence)]
            ['Dogs', 'bark']
        """
        matcher = self._matcher(self._finding)
        for sentence in _many(sentences):
            rows = matcher.find(sentence, MAX_MATCHES)
            if rows is None:
                raise error_in(
                    sentence,
                    f"the sentence has more than the limit of {MAX_MATCHES:,} matches: "
                    "name fewer nodes, or count them",
                )
            if rows:
                searched = Searched(sentence, self._names, matcher.trees)
                for row in rows:
                    yield Match(searched, row)
        self._idle[self._finding].append(matcher)

    def __repr__(self) -> str:
        option = ", enhanced=True" if "enhanced" in self._layers else ""
        return f"srcy.{self._language.__name__}({self._text!r}{option})"

    def __reduce__(self) -> tuple[Callable[[str], "Pattern"], tuple[str]]:
        enhanced = "enhanced" in self._layers
        return partial(semgrex, enhanced=True) if enhanced else self._language, (self._text,)

    def _matcher(self, program: Program) -> Matcher:
        try:
            return self._idle[program].pop()
        except IndexError:
            return Matcher(program)


def counts_in(pattern: Pattern, batch: Batch) -> list[int | None]:
    """`Pattern.count` for each row, or None for a row that must be matched as a `Sentence`."""
    matcher = pattern._matcher(pattern._counting)
    counts = matcher.counts(batch)
    pattern._idle[pattern._counting].append(matcher)
    return counts


def _text(pattern: object) -> str:
    if not isinstance(pattern, str):
        raise TypeError(f"a pattern is a str, not a {type(pattern).__name__}")
    return str.__str__(pattern)


def _many(sentences: Sentence | Iterable[Sentence]) -> Iterable[Sentence]:
    return (sentences,) if isinstance(sentences, Sentence) else sentences


def _layers(condition: Condition, enhanced: bool) -> tuple[str, ...]:
    needed = set[str | None](["enhanced", *LAYERS["enhanced"].needs] if enhanced else [])
    for part in within(condition):
        if isinstance(part, Label):
            needed.update(column.layer for column in COLUMNS if column.name == part.column)
        elif isinstance(part, Step) and part.move != Move.ANYWHERE:
            needed.add("dependencies")
    return tuple(layer for layer in LAYERS if layer in needed)
