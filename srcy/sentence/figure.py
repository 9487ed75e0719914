"""What a picture of a sentence shows."""

from collections.abc import Collection, Iterable
from functools import partial

from srcy.draw.figure import KINDS, Arc, Figure, check_size
from srcy.draw.glyphs import visible
from srcy.sentence.checks import checked_heads, error_in
from srcy.sentence.entities import entities_of
from srcy.sentence.fields import Fields, detokenized
from srcy.tree import Tree
from srcy.tree.figure import nodes_of


def kinds_in(sentence: Fields, wanted: Collection[str] = KINDS) -> list[str]:
    """Those of the `wanted` kinds of tree that the sentence has."""
    layers = zip(KINDS, (sentence._tree, sentence.heads), strict=True)
    return [kind for kind, layer in layers if kind in wanted and layer is not None]


def figure_of(
    sentence: Fields,
    wanted: Collection[str] = KINDS,
    *,
    words: Iterable[int] = (),
    arcs: Iterable[int] = (),
    nodes: Iterable[Tree] = (),
    caption: str | None = None,
    lemmas: bool = False,
    feats: bool = False,
) -> Figure:
    """Raise InputError if there is nothing to draw, or too much, or it is not a tree.

    What to mark is given as the positions of `words`, the positions of the dependents of `arcs`,
    and `nodes` of the sentence's own tree.
    """
    size, kinds = len(sentence.words), kinds_in(sentence, wanted)
    error = partial(error_in, sentence)
    if not size or not kinds:
        raise error(f"the sentence has no {' or '.join(wanted)} to draw: parse it first")
    check_size(size, error)
    has_nodes = "constituents" in kinds
    # Beside constituents, XPOS is already on show.
    tags = (sentence.upos or (None if has_nodes else sentence.xpos)) or [""] * size
    if caption is None:
        caption = sentence.text or detokenized(sentence)
    return Figure(
        caption=visible(" ".join(caption.split())),
        words=list(map(visible, sentence.words)),
        nodes=nodes_of(sentence.tree, size, error, nodes) if has_nodes else [],
        arcs=_arcs(sentence, set(arcs)) if "dependencies" in kinds else [],
        tags=list(map(visible, tags)),
        error=error,
        marked_words=frozenset(words),
        lemmas=list(map(visible, sentence.lemmas or ())) if lemmas else [],
        feats=list(map(_features, sentence.feats or ())) if feats else [],
        entities=[
            (start, end, visible(label)) for start, end, label in entities_of(sentence) or ()
        ],
    )


def _arcs(sentence: Fields, marked: Collection[int]) -> list[Arc]:
    heads = checked_heads(sentence)
    pairs = zip(heads, sentence.deprels or [""] * len(heads), strict=True)
    return [
        Arc(head - 1 if head else None, visible(label), word in marked)
        for word, (head, label) in enumerate(pairs)
    ]


def _features(feats: str) -> list[str]:
    return [] if feats in ("_", "") else visible(feats).split("|")
