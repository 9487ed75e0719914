"""Constituency trees. Nothing here recurses, so a tree may be of any depth."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from srcy.grammar.head_rules import HeadRules, carried
from srcy.grammar.labels import base_label, function_tags
from srcy.tree._walk import walk
from srcy.tree.figure import figure_of_tree
from srcy.tree.nltk import from_tree, to_tree
from srcy.tree.notation import TOP, escape
from srcy.tree.reading import one_tree

# A node without its children: label, number of children, start, end, word, confidence.
_Row = tuple[str, int, int, int, str | None, float | None]


class Tree:
    """A node that covers the words `start:end` of its sentence.

    Each argument is also an attribute. Trees are equal when all of them are but `confidence`, which
    moves in the last digits with the shape of a batch.

    Args:
        label: A phrase's category, or a preterminal's tag.
        children: The nodes under a phrase. A preterminal has none.
        start: The position of the first word, from 0.
        end: The position after the last word.
        word: A preterminal's word. A phrase has None.
        confidence: The probability that a phrase is right.

    Examples:
        >>> srcy.Tree("NP", (srcy.Tree("NNS", word="Dogs"),))
        <Tree (NP (NNS Dogs))>
    """

    __slots__ = ("children", "confidence", "end", "label", "start", "word")

    def __init__(
        self,
        label: str,
        children: tuple[Tree, ...] = (),
        start: int = 0,
        end: int = 0,
        word: str | None = None,
        confidence: float | None = None,
    ) -> None:
        # The decoder builds millions of nodes, so nothing is checked or converted.
        self.label = label
        self.children = children
        self.start = start
        self.end = end
        self.word = word
        self.confidence = confidence

    def walk(self) -> Iterator[Tree]:
        """Visit the tree in pre-order.

        Yields:
            This node and all below it, preterminals included.

        Examples:
            >>> [node.label for node in tree.walk()]
            ['S', 'NP', 'NNS', 'VP', 'VBP', '.']
        """
        return walk(self)

    @property
    def words(self) -> list[str]:
        """The words under this node, from left to right."""
        return [node.word for node in self.walk() if node.word is not None]

    @property
    def functions(self) -> tuple[str, ...]:
        """The function tags in a phrase's label: `("LOC", "PRD")` for `PP-LOC-PRD-2`."""
        return function_tags(self.label) if self.word is None else ()

    def constituents(self, *labels: str) -> list[Tree]:
        """Find phrases.

        Args:
            *labels: Those to look for, or none for all. "NP" also finds `NP-SBJ-1`.

        Returns:
            The phrases in pre-order, this one included.

        Raises:
            TypeError: A label is not a str.

        Examples:
            >>> tree.constituents("NP")
            [<Tree (NP (NNS Dogs))>]
        """
        if not all(isinstance(label, str) for label in labels):
            raise TypeError('give each label as a str: constituents("NP", "PP")')
        phrases = [node for node in self.walk() if node.word is None]
        if not labels:
            return phrases
        longer = tuple(label + mark for label in labels for mark in "-=")
        return [node for node in phrases if node.label in labels or node.label.startswith(longer)]

    def head(self, rules: str | os.PathLike[str] | None = None) -> Tree:
        """Find the head word.

        Args:
            rules: "english", or a file of head rules. By default, those of the model that made the
                tree, or else "english".

        Returns:
            Its preterminal.

        Raises:
            SrcyError: The rules cannot be read.

        Examples:
            >>> tree.head().word
            'bark'
        """
        table = carried(rules_of(self)) if rules is None else HeadRules.load(rules)
        tree = self
        while tree.children:
            labels = [base_label(c.label) if c.children else c.label for c in tree.children]
            tree = tree.children[table.head_child(base_label(tree.label), labels)]
        return tree

    def to_brackets(self) -> str:
        """Write the tree as a treebank does.

        Returns:
            One line, inside a single `(TOP ...)`.

        Examples:
            >>> tree.to_brackets()
            '(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))'
        """
        if self.label == TOP and self.children:
            return str(self)
        return f"({TOP} {self})"

    def to_svg(self) -> str:
        """Draw the tree.

        Returns:
            An SVG image.

        Raises:
            SrcyError: A phrase has no words, or the tree has over 10,000.

        Examples:
            >>> tree.to_svg()[:4]
            '<svg'
        """
        from srcy.draw.svg import svg  # loads NumPy

        return svg([figure_of_tree(self)])

    def to_nltk(self) -> Any:
        """Convert the tree for NLTK, with the extra `nltk`.

        Returns:
            An `nltk.Tree` whose leaves are the words as they are, brackets included.

        Examples:
            >>> tree.to_nltk().leaves()
            ['Dogs', 'bark', '.']
        """
        return to_tree(self)

    @staticmethod
    def from_brackets(text: str) -> Tree:
        """Read one tree, as `srcy.read` would from a file.

        Args:
            text: Penn Treebank brackets, with or without an outer bracket.

        Returns:
            The tree without its outer bracket or traces.

        Raises:
            SrcyError: The brackets are malformed, or hold several trees or no words.

        Examples:
            >>> srcy.Tree.from_brackets("(ROOT (NP (JJ red) (NNS kites)))").words
            ['red', 'kites']
        """
        tree: Tree = one_tree(text, Tree)
        return tree

    @staticmethod
    def from_nltk(tree: Any) -> Tree:
        """Convert a tree from NLTK, as `srcy.read` would its brackets.

        Args:
            tree: An `nltk.Tree`.

        Returns:
            The tree without its outer bracket or traces.

        Raises:
            SrcyError: It has no words, or a leaf has no tag.

        Examples:
            >>> srcy.Tree.from_nltk(tree.to_nltk()) == tree
            True
        """
        return from_tree(tree, Tree)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from srcy.draw.page import notebook_bundle

        return notebook_bundle(self.to_svg)

    def __str__(self) -> str:
        """Return this node in brackets, with no wrapper."""
        parts = []
        stack: list[Tree | None] = [self]  # None closes a bracket
        while stack:
            node = stack.pop()
            if node is None:
                parts.append(")")
            elif node.word is not None:
                parts.append(f" ({escape(node.label)} {escape(node.word)})")
            else:
                parts.append(f" ({escape(node.label)}")
                stack.append(None)
                stack += node.children[::-1]
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        # Pre-order and the numbers of children fix the shape, so equal walks end together.
        return all(
            a.label == b.label
            and a.word == b.word
            and a.start == b.start
            and a.end == b.end
            and len(a.children) == len(b.children)
            for a, b in zip(self.walk(), other.walk(), strict=True)
        )

    def __copy__(self) -> Tree:
        fields = self.label, self.children, self.start, self.end, self.word, self.confidence
        return with_rules(Tree(*fields), rules_of(self))

    def __reduce__(self) -> tuple[Callable[..., Tree], tuple[Any, ...]]:
        # pickle and deepcopy recurse through nested objects, so they are given a flat list.
        rows = [
            (n.label, len(n.children), n.start, n.end, n.word, n.confidence) for n in self.walk()
        ]
        return _from_rows, (rows[::-1], rules_of(self))


class _RuledPreterminal(Tree):
    """A preterminal that carries its model's head rules, which then apply to every node above it.
    English trees use plain nodes, and so cost no more memory."""

    __slots__ = ("rules",)
    rules: str


def with_rules(node: Tree, rules: str | None) -> Tree:
    """The node, or for a preterminal a copy that carries the text of these head rules."""
    if rules is None or node.children:
        return node
    ruled = _RuledPreterminal(node.label, (), node.start, node.end, node.word, node.confidence)
    ruled.rules = rules
    return ruled


def rules_of(tree: Tree) -> str | None:
    while tree.children:
        tree = tree.children[0]
    return tree.rules if isinstance(tree, _RuledPreterminal) else None


def _from_rows(rows: Iterable[_Row], rules: str | None = None) -> Tree:
    """Build a tree from its nodes in reversed pre-order."""
    stack: list[Tree] = []
    for label, count, start, end, word, confidence in rows:
        children = tuple([stack.pop() for _ in range(count)])
        stack.append(with_rules(Tree(label, children, start, end, word, confidence), rules))
    return stack[0]


def numbered(tree: Tree) -> Tree:
    """Return the tree if its spans count its words from 0, or else a copy whose spans do."""
    nodes, rules = list(tree.walk()), rules_of(tree)
    position = sum(node.word is not None for node in nodes)
    stack: list[Tree] = []
    for node in reversed(nodes):
        children = tuple([stack.pop() for _ in node.children])
        end = children[-1].end if children else position
        position -= node.word is not None
        copy = Tree(node.label, children, position, end, node.word, node.confidence)
        stack.append(with_rules(copy, rules))
    return tree if stack[0] == tree else stack[0]
