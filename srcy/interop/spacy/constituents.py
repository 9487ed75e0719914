"""Constituents on spans.

They are kept as a table of characters in the attributes of an empty span group. DocBin drops user
data by default, and a group that held them as spans could not be read or saved once a later
component had merged tokens.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Span, SpanGroup

from srcy.errors import SrcyError
from srcy.interop.spacy.chunks import GROUP
from srcy.interop.spacy.layout import Layout
from srcy.sentence import Sentence
from srcy.sentence.fields import flat_tree
from srcy.tree import TOP, Tree
from srcy.tree.node import with_rules

# Saved documents hold these. A row is a first character, an end character and a label's number.
_NUMBER = "<i4"


def store(layout: Layout, sentences: Sequence[Sentence]) -> None:
    """Each document's rows are in pre-order: by start, and a parent before its children."""
    trees = [flat_tree(sentence) for sentence in sentences]
    names = np.array(trees[0].labels if trees else (), object)
    # Four numbers a phrase: label, start, end and parent.
    phrases = np.frombuffer(b"".join([tree.phrases for tree in trees]), np.int32).reshape(-1, 4)
    counts = [len(tree.phrases) // (4 * phrases.itemsize) for tree in trees]
    first_words = np.repeat(np.array(layout.word_bounds[:-1], np.intp), counts)
    kept = (names != TOP)[phrases[:, 0]]
    labels = phrases[kept, 0]
    firsts = layout.word_tokens[(first_words + phrases[:, 1])[kept]]
    lasts = layout.word_tokens[(first_words + phrases[:, 2] - 1)[kept]]

    table = np.empty((len(labels), 3), _NUMBER)
    table[:, 0], table[:, 1] = layout.start_chars[firsts], layout.end_chars[lasts]
    cuts = np.searchsorted(firsts, layout.bounds).tolist()
    for doc, (start, end) in zip(layout.docs, pairwise(cuts), strict=True):
        hashes = labels[start:end].tolist()
        numbers = {label: number for number, label in enumerate(dict.fromkeys(hashes))}
        table[start:end, 2] = list(map(numbers.__getitem__, hashes))
        stored = {"labels": names[list(numbers)].tolist(), "rows": table[start:end].tobytes()}
        if trees and trees[0].rules:
            stored["rules"] = trees[0].rules
        doc.spans[GROUP] = SpanGroup(doc, name=GROUP, attrs=stored)


def add_extensions() -> None:
    for name, getter in (("constituents", constituents_of), ("tree", tree_of)):
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)


def constituents_of(span: Span) -> list[Span]:
    """The constituents within `span`, in pre-order, but for any that a merged token crosses."""
    doc = span.doc
    stored = doc.spans[GROUP].attrs if GROUP in doc.spans else None
    if not stored:
        raise SrcyError("this Doc has no constituents: parse it with the layer `constituents`")
    table = np.frombuffer(stored["rows"], _NUMBER).reshape(-1, 3)
    # NumPy's own search would copy the column for each sentence of a long document.
    first, last = (bisect_left(table[:, 0], at) for at in (span.start_char, span.end_char))
    found = (
        doc.char_span(start, end, stored["labels"][label])
        for start, end, label in table[first:last].tolist()
        if end <= span.end_char
    )
    return [constituent for constituent in found if constituent is not None]


def tree_of(span: Span) -> Tree | None:
    """The tree over the words of `span`, under TOP if they are not one constituent."""
    pending = constituents_of(span)[::-1]
    rules = span.doc.spans[GROUP].attrs.get("rules")
    # Of a unary chain, a constituent's own tree starts at its own label.
    chain = [c.label for c in reversed(pending) if (c.start, c.end) == (span.start, span.end)]
    if span.label in chain:
        del pending[len(pending) - chain.index(span.label) :]

    # The open nodes: label, last token, and children so far.
    stack: list[tuple[str, int, list[Tree]]] = [(TOP, -1, [])]
    position = 0
    for token in span:
        while pending and pending[-1].start == token.i:
            opened = pending.pop()
            stack.append((opened.label_, opened.end - 1, []))
        if not token.text.isspace():
            tag = token.tag_ or token.pos_ or "XX"
            stack[-1][2].append(
                with_rules(Tree(tag, (), position, position + 1, token.text), rules)
            )
            position += 1
        while stack[-1][1] == token.i:
            label, _, children = stack.pop()
            stack[-1][2].append(Tree(label, tuple(children), children[0].start, position))
    tops = stack[0][2]
    if len(tops) < 2:
        return tops[0] if tops else None
    return Tree(TOP, tuple(tops), 0, position)
