"""A sentence and its layers of annotation."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from srcy._core.batch.layers import ANNOTATION, COLUMNS, LISTS
from srcy.errors import InputError
from srcy.grammar.dependencies import downwards
from srcy.sentence._conllu_writer import Conllu
from srcy.sentence._serializer import Serializer
from srcy.sentence._to_batch import batch_of
from srcy.sentence.arguments import as_layer, as_list, as_position, as_string, multiword_rows
from srcy.sentence.checks import opening_of
from srcy.sentence.chunks import chunks_of, phrase_of
from srcy.sentence.entities import entities_of, set_entities
from srcy.sentence.fields import Fields, brackets_of
from srcy.sentence.figure import figure_of
from srcy.sentence.navigation import dependents_in, tokens_of
from srcy.sentence.nltk import to_graph
from srcy.sentence.span import Span, spans_of
from srcy.tokens import Token
from srcy.tree.node import Tree, numbered
from srcy.tree.notation import TOP, checked_root_label

_COMPARED = [column.name for column in COLUMNS if column.in_conllu]
_annotation = operator.attrgetter(*_COMPARED, "tree", "text", "sent_id", "comments")


def _as_entity(given: Any) -> tuple[int, int, str]:
    start, end, label = (given.start, given.end, given.label) if isinstance(given, Span) else given
    return operator.index(start), operator.index(end), as_string(label)


class Sentence(Fields):
    """Words, and for each layer either one value a word or None.

    Each argument but the last is also an attribute. Sentences are equal when their text, tokens and
    annotation are, apart from `confidences` and `doc_id`.

    Args:
        words: The syntactic words.
        lemmas: Their dictionary forms.
        upos: Universal part-of-speech tags.
        xpos: The treebank's own tags.
        feats: Morphological features as in CoNLL-U, with "_" for none.
        heads: Each word's head, counted from 1, with 0 for the root.
        deprels: Each word's relation to its head.
        deps: Enhanced dependencies, as in CoNLL-U.
        misc: CoNLL-U's last column.
        confidences: The probability that each word's head and relation are right.
        entities: Named entities, each a `Span` or `(start, end, label)`.
        tree: The constituency tree, over the same words.
        text: The sentence as it was written.
        sent_id: Its name.
        doc_id: The name of its document.
        comments: Whole lines, `#` included. In output, `sent_id`, `text` and `tree` overrule them.
        multiword_tokens: `(text, start, end)` for each token that stands for the words `start:end`.

    Raises:
        SrcyError: A layer or the tree does not fit the words.

    Examples:
        >>> srcy.Sentence(["Dogs", "bark"], heads=[2, 0]).children(1)
        [0]
    """

    __slots__ = ()

    def __init__(
        self,
        words: Iterable[str],
        *,
        lemmas: Iterable[str] | None = None,
        upos: Iterable[str] | None = None,
        xpos: Iterable[str] | None = None,
        feats: Iterable[str] | None = None,
        heads: Iterable[int] | None = None,
        deprels: Iterable[str] | None = None,
        deps: Iterable[str] | None = None,
        misc: Iterable[str] | None = None,
        confidences: Iterable[float] | None = None,
        entities: Iterable[Span | tuple[int, int, str]] | None = None,
        tree: Tree | None = None,
        text: str | None = None,
        sent_id: str | None = None,
        doc_id: str | None = None,
        comments: Iterable[str] = (),
        multiword_tokens: Iterable[tuple[str, int, int]] = (),
    ) -> None:
        self._reset(as_list("words", words, as_string))
        size = len(self.words)
        self.lemmas = as_layer("lemmas", lemmas, as_string, size)
        self.upos = as_layer("upos", upos, as_string, size)
        self.xpos = as_layer("xpos", xpos, as_string, size)
        self.feats = as_layer("feats", feats, as_string, size)
        self.heads = as_layer("heads", heads, operator.index, size)
        self.deprels = as_layer("deprels", deprels, as_string, size)
        self.deps = as_layer("deps", deps, as_string, size)
        self.misc = as_layer("misc", misc, as_string, size)
        self.confidences = as_layer("confidences", confidences, float, size)
        if entities is not None:
            self.entities = entities
        self.comments = as_list("comments", comments, as_string)
        for name, value in (("text", text), ("sent_id", sent_id), ("doc_id", doc_id)):
            if not isinstance(value, str | None):
                raise TypeError(f"{name} must be a str or None, not {type(value).__name__}")
        self.text, self.sent_id, self.doc_id = text, sent_id, doc_id
        if not isinstance(tree, Tree | None):
            raise TypeError(f"tree must be a srcy.Tree or None, not {type(tree).__name__}")
        if tree is not None and (leaves := len(tree.words)) != size:
            raise InputError(
                f"the tree has {leaves} words and the sentence {size}: they must agree"
            )
        if tree is not None and tree.words != self.words:
            raise InputError("the tree has other words than the sentence: they must agree")
        self.tree = None if tree is None else numbered(tree)
        self._extra_rows = multiword_rows(multiword_tokens, size)

    def children(self, position: int) -> list[int]:
        """Find a word's dependents.

        Args:
            position: Of the word, from 0.

        Returns:
            Their positions, in order.

        Raises:
            SrcyError: The sentence has no heads, or they are not a tree.

        Examples:
            >>> sentence.children(1)
            [0, 2]
        """
        return dependents_in(self)[as_position(position, len(self.words))].copy()

    def subtree(self, position: int) -> list[int]:
        """Find a word and every word under it.

        Args:
            position: Of the word, from 0.

        Returns:
            Their positions, in order.

        Raises:
            SrcyError: The sentence has no heads, or they are not a tree.

        Examples:
            >>> sentence.subtree(1)
            [0, 1, 2]
        """
        below = dependents_in(self)
        return sorted(downwards([as_position(position, len(self.words))], below))

    def span(self, start: int, end: int) -> Span:
        """Find the original text of some words, such as those of a node of `tree`.

        Args:
            start: The position of the first, from 0.
            end: The position after the last.

        Returns:
            Their text and character offsets.

        Raises:
            IndexError: There are no such words.

        Examples:
            >>> sentence.span(1, 3)
            Span(start=1, end=3, text='bark.', start_char=5, end_char=10)
        """
        return spans_of(self, [(start, end)])[0]

    def phrase(self, position: int) -> Span:
        """Find the text of a word with its dependents.

        Args:
            position: Of the word, from 0.

        Returns:
            Their span, less outer punctuation, and the word's case marker and conjuncts. It cuts
            no entity.

        Raises:
            SrcyError: The sentence has no heads, or they are not a tree.

        Examples:
            >>> parser("We met in the old town and left.")[0].phrase(5).text
            'the old town'
        """
        return self.span(*phrase_of(self, as_position(position, len(self.words))))

    def noun_chunks(self) -> list[Span]:
        """Find flat noun phrases, from Universal Dependencies' tags and relations.

        Returns:
            Each noun, name or pronoun with its close modifiers, in order and with no overlap.
            None cuts an entity.

        Raises:
            SrcyError: The sentence lacks UPOS or a dependency tree.

        Examples:
            >>> [chunk.text for chunk in sentence.noun_chunks()]
            ['Dogs']
        """
        return spans_of(self, chunks_of(self))

    @property
    def entities(self) -> list[Span] | None:
        """The named entities, in order. To change them, assign a new list."""
        if (found := entities_of(self)) is None:
            return None
        return spans_of(self, [entity[:2] for entity in found], [entity[2] for entity in found])

    @entities.setter
    def entities(self, entities: Iterable[Span | tuple[int, int, str]] | None) -> None:
        set_entities(self, None if entities is None else as_list("entities", entities, _as_entity))

    @property
    def tokens(self) -> list[Token]:
        """The surface tokens. Offsets are into the parsed input, or else into `text`."""
        return tokens_of(self)

    def to_conllu(self) -> str:
        """Write the sentence in CoNLL-U.

        Returns:
            Its comments, rows and closing blank line, or "" if it has no words.

        Examples:
            >>> sentence.to_conllu().splitlines()[1]
            '# text = Dogs bark.'
        """
        return Conllu(TOP).serialize(batch_of([self])).decode()

    def to_brackets(self, root_label: str = TOP) -> str:
        """Write the constituency tree as a treebank does.

        Words that were read from brackets keep their spelling there, such as `-LSB-`.

        Args:
            root_label: Of the outer bracket. It may be "".

        Returns:
            `(TOP ...)` with no line break, or "" if there are no words.

        Raises:
            SrcyError: The sentence has no constituency tree.

        Examples:
            >>> sentence.to_brackets()
            '(TOP (S (NP (NNS Dogs)) (VP (VBP bark)) (. .)))'
        """
        return Serializer(checked_root_label(root_label)).serialize(batch_of([self]))[:-1].decode()

    def to_dict(self) -> dict[str, Any]:
        """Convert the sentence for JSON.

        Returns:
            Plain lists and dicts. Every key is there, with None for a layer that it lacks.

        Examples:
            >>> sentence.to_dict()["heads"]
            [2, 0, 2]
        """
        result: dict[str, Any] = {"doc_id": self.doc_id, "sent_id": self.sent_id, "text": self.text}
        for name, *_ in LISTS:
            values = getattr(self, name)
            result[name] = None if values is None else list(values)
        result["entities"] = (entities := entities_of(self)) and [
            {"label": label, "start": start, "end": end} for start, end, label in entities
        ]
        result["tokens"] = [
            {"text": text, "start": start, "end": end, "words": words}
            for text, start, end, words in self.tokens
        ]
        result["tree"] = None
        # This comes first, as it is ten times quicker before the tree's nodes have been built.
        brackets = None if self._tree is None else brackets_of(self, TOP)
        if self.tree is not None:
            spans = [
                {"label": n.label, "start": n.start, "end": n.end, "confidence": n.confidence}
                for n in self.tree.walk()
                if n.word is None
            ]
            result["tree"] = {"brackets": brackets, "spans": spans}
        result["comments"] = list(self.comments)
        result["extra_rows"] = [row for _, row in self._extra_rows]
        result["extra_columns"] = {k: dict(v) for k, v in (self._extra_columns or {}).items()}
        result["new_paragraph"] = self._new_paragraph
        result["space_after"] = self._space_after
        return result

    def to_svg(self, *, lemmas: bool = False, feats: bool = False) -> str:
        """Draw the trees that the sentence has.

        Args:
            lemmas: Whether to show each word's lemma under it.
            feats: Likewise for its morphological features.

        Returns:
            An SVG image.

        Raises:
            SrcyError: It has no tree, or over 10,000 words.

        Examples:
            >>> sentence.to_svg()[:4]
            '<svg'
        """
        from srcy.draw.svg import svg  # loads NumPy

        return svg([figure_of(self, lemmas=lemmas, feats=feats)])

    def to_dependency_graph(self) -> Any:
        """Convert the dependency tree for NLTK, with the extra `nltk`.

        Returns:
            An `nltk.DependencyGraph` with a node for each word, numbered from 1.

        Raises:
            SrcyError: The sentence has no heads, or they are not a tree.

        Examples:
            >>> sentence.to_dependency_graph().root["word"]
            'bark'
        """
        return to_graph(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from srcy.draw.page import notebook_bundle

        return notebook_bundle(self.to_svg)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sentence):
            return NotImplemented
        return (
            _annotation(self) == _annotation(other)
            and (entities_of(self) or []) == (entities_of(other) or [])
            and self._extra_rows == other._extra_rows
            and (self._surface is other._surface or self.tokens == other.tokens)
        )

    def __repr__(self) -> str:
        return f"<Sentence {opening_of(self)!r}>"

    def __getstate__(self) -> dict[str, Any]:
        names = *sorted(Fields.__slots__), *(column.name for column in ANNOTATION)
        state = {name: getattr(self, name) for name in names} | {"_tree": self.tree}
        state |= dict.fromkeys(["_lists", "_known_dependents", "_known_tokens"])
        return {name: value for name, value in state.items() if value is not None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._reset([])
        for name, value in state.items():
            setattr(self, name, value)
