"""Writes tags, morphology, lemmas, arcs, sentence starts and entities into documents."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.parts_of_speech import IDS as POS_IDS  # type: ignore[import-not-found]
from spacy.tokens import Span

from srcy.interop.spacy.layout import Layout
from srcy.model.arrays import Array
from srcy.model.vocabulary import NO_TAG
from srcy.sentence import Sentence
from srcy.sentence.entities import entities_of


def fill_columns(layout: Layout, sentences: Sequence[Sentence]) -> None:
    """A column that the sentences lack stays as it was. Whitespace is treated as spaCy's own is."""
    starts: Any = np.where(layout.is_start, 1, -1).astype(np.uint64)
    columns = {"SENT_START": starts, **_columns(layout, sentences)}
    names: list[int | str] = list(columns)
    table: Any = np.column_stack(list(columns.values()))
    for doc, (first, end) in zip(layout.docs, pairwise(layout.bounds), strict=True):
        doc.from_array(names, table[first:end])
        if "HEAD" in columns:
            # spaCy has just derived sentences from the heads, and crossing arcs can mislead it.
            doc.from_array(["SENT_START"], starts[first:end])


def set_entities(layout: Layout, sentences: Sequence[Sentence]) -> None:
    """Sets entities, but only in documents where no other component has set any."""
    found: list[list[Span]] = [[] for _ in layout.docs]
    for first, sentence in zip(layout.word_bounds, sentences, strict=False):
        for start, end, label in entities_of(sentence) or ():
            start, last = layout.word_tokens[[first + start, first + end - 1]].tolist()
            number = bisect_right(layout.bounds, start) - 1
            start, end = start - layout.bounds[number], last + 1 - layout.bounds[number]
            # Two may share a multiword token.
            if not found[number] or found[number][-1].end <= start:
                found[number].append(Span(layout.docs[number], start, end, label))
    for doc, entities in zip(layout.docs, found, strict=True):
        if not doc.has_annotation("ENT_IOB"):
            doc.set_ents(entities)


def _columns(layout: Layout, sentences: Sequence[Sentence]) -> dict[str, Array]:
    add, add_morph = layout.vocab.strings.add, layout.vocab.morphology.add

    def layer(name: str) -> list[Any]:
        return list(chain.from_iterable(getattr(s, name) or () for s in sentences))

    heads = layer("heads")
    chosen = _chosen_words(layout, heads)

    def column(values: list[str], number: Callable[[str], int], whitespace: int | Array) -> Array:
        # Nothing is kept between batches, as a memory zone may free spaCy's strings.
        numbers = {value: number(value) for value in set(values)}
        result = np.empty(len(layout.orths), np.uint64)
        result[:] = whitespace
        result[layout.is_word] = np.fromiter(map(numbers.__getitem__, values), np.uint64)[chosen]
        return result

    columns = {}
    upos, xpos = layer("upos"), layer("xpos")
    if tags := xpos or upos:
        if upos and NO_TAG in xpos:
            tags = [u if x == NO_TAG else x for u, x in zip(upos, xpos, strict=True)]
        columns["TAG"] = column(tags, lambda tag: 0 if tag == NO_TAG else add(tag), add("_SP"))
    if upos:
        # spaCy's POS is a closed set.
        columns["POS"] = column(upos, lambda tag: POS_IDS.get(tag, 0), POS_IDS["SPACE"])
    if feats := layer("feats"):
        columns["MORPH"] = column(feats, lambda text: add_morph(_features(text)), add_morph(""))
    if lemmas := layer("lemmas"):
        columns["LEMMA"] = column(lemmas, add, layout.orths)
    if heads:
        steps = _heads(layout, np.array(heads), chosen) - np.arange(len(layout.orths))
        columns["HEAD"] = steps.astype(np.uint64)
        columns["DEP"] = column(layer("deprels"), add, add("dep"))
        columns["DEP"][steps == 0] = add("ROOT")
    return columns


def _chosen_words(layout: Layout, heads: list[int]) -> Array:
    """Picks the word that represents each token: the one nearest the root, so that arcs make no
    cycle."""

    def depth(word: int) -> int:
        first, steps = layout.word_bounds[bisect_right(layout.word_bounds, word) - 1], 0
        while heads and heads[word]:
            word, steps = first + heads[word] - 1, steps + 1
        return steps

    chosen = np.ones(len(layout.word_tokens), bool)
    chosen[[word for words in layout.multiwords for word in sorted(words, key=depth)[1:]]] = False
    return chosen


def _features(feats: str) -> dict[str, str]:
    """spaCy takes only names with values, and CoNLL-X treebanks have bare ones such as `sg`."""
    parts = (feature.partition("=") for feature in feats.split("|") if feats != "_")
    return {name: value.replace("=", "_") or "Yes" for name, _, value in parts}


def _heads(layout: Layout, heads: Array, chosen: Array) -> Array:
    """The head token of each token. A root is its own."""
    words, sentence_of = layout.word_tokens, layout.sentence_of
    firsts = np.repeat(layout.word_bounds[:-1], np.diff(layout.word_bounds))
    result = np.empty(len(sentence_of), np.int64)
    result[layout.is_word] = np.where(heads == 0, words, words[firsts + heads - 1])[chosen]

    # Whitespace hangs from the word before it in its sentence, or else the word after it.
    spaces = np.flatnonzero(~layout.is_word)
    result[spaces] = np.flatnonzero(layout.is_start)[sentence_of[spaces]]
    following = np.searchsorted(words, spaces)
    for near in (following, following - 1):
        neighbours = words[np.clip(near, 0, len(words) - 1)]
        same = sentence_of[neighbours] == sentence_of[spaces]
        result[spaces[same]] = neighbours[same]
    return result
