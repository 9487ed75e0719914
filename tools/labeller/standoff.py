"""Labels without their text. labels/README.md describes the format."""

import bz2
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from srcy import Sentence, SrcyError, Tree

from . import bio
from .sources import Passage, from_tokens

SUFFIX = ".labels.bz2"
_RUN = re.compile(r"\s*(\S*)")


class _Word(NamedTuple):
    upos: str
    xpos: str
    feats: str
    deprel: str
    opened: list[str]
    head_offset: int
    closed: int
    entity: str
    length: int | None  # of its token, or None if it goes on with the token before
    spelling: tuple[int, str] | None  # in a multiword token: characters kept, and then added


def write(labelled: Iterable[Passage], text: str, path: Path) -> int:
    """Write sentences that have UPOS and dependencies, in the text's order.

    Returns the number left out because their tokens do not spell the text.
    """
    position = n_left_out = 0
    partial = path.with_suffix(".partial")
    with bz2.open(partial, "wt", encoding="utf-8", newline="\n") as file:
        file.write(_header(text))
        for start, sentence in labelled:
            if located := _places(text, start, sentence):
                places, end = located
                file.write("\t".join([str(start - position), *_cells(sentence, places)]) + "\n")
                position = end
            else:
                n_left_out += 1
    partial.replace(path)
    return n_left_out


def read(path: Path, text: str) -> Iterator[Sentence]:
    """Join the labels to their text again."""
    return (sentence for _, sentence in passages(path, text))


def passages(path: Path, text: str) -> Iterator[Passage]:
    """What `write` was given."""
    position = 0
    with bz2.open(path, "rt", encoding="utf-8", newline="\n") as file:
        if file.readline() != _header(text):
            raise SrcyError(f"{path} labels another text than this one: its checksum differs")
        for line in file:
            gap, *cells = line[:-1].split("\t")
            first = position = position + int(gap)
            words = list(map(_parsed, cells))
            tokens: list[tuple[str, list[str]]] = []
            for word in words:
                if word.length is not None:
                    start, position = _next_run(text, position)
                    position = start + word.length if word.length else position
                    tokens.append((text[start:position], []))
                token, parts = tokens[-1]
                parts.append(
                    token[: word.spelling[0]] + word.spelling[1] if word.spelling else token
                )
            yield Passage(first, _labelled(from_tokens(tokens), words))


def _header(text: str) -> str:
    return f"# sha256 = {hashlib.sha256(text.encode()).hexdigest()}\n"


def _next_run(text: str, position: int) -> tuple[int, int]:
    match = _RUN.match(text, position)
    assert match
    return match.span(1)


def _places(text: str, position: int, sentence: Sentence) -> tuple[list[str], int] | None:
    """The last fields of each word's cell, and where the sentence ends."""
    places = []
    for token, _, _, words in sentence.tokens:
        start, end = _next_run(text, position)
        if not token or not text.startswith(token, start):
            return None
        position = start + len(token)
        length = 0 if position == end else len(token)
        if len(words) == 1:
            places.append(str(length))
        else:
            kept = len(commonprefix([token, words[0]]))  # noqa: RUF071 - they are no paths
            places += [f"{length} {kept}:{words[0][kept:]}", *(f"+ 0:{w}" for w in words[1:])]
    return places, position


def _cells(sentence: Sentence, places: list[str]) -> Iterator[str]:
    assert sentence.upos and sentence.heads and sentence.deprels
    blank = ["_"] * len(places)
    upos, xpos, feats = sentence.upos, sentence.xpos or blank, sentence.feats or blank
    entities = bio.tags_of(sentence) or [bio.OUTSIDE] * len(places)
    opened: list[list[str]] = [[] for _ in places]
    closed = [0] * len(places)
    for phrase in sentence.tree.constituents() if sentence.tree else ():
        opened[phrase.start].append(phrase.label)
        closed[phrase.end - 1] += 1
    for i, (head, deprel) in enumerate(zip(sentence.heads, sentence.deprels, strict=True)):
        labels = f"{upos[i]} {xpos[i]} {feats[i]} {deprel} {'+'.join(opened[i]) or '_'}"
        yield f"{labels} {head and head - i - 1} {closed[i]} {entities[i]} {places[i]}"


@lru_cache(maxsize=1 << 17)
def _parsed(cell: str) -> _Word:
    *tags, opened, offset, closed, entity, length, spelling = [*cell.split(" ", 9), ""][:10]
    kept, _, added = spelling.partition(":")
    return _Word(
        *tags,
        [] if opened == "_" else opened.split("+"),
        int(offset),
        int(closed),
        entity,
        None if length == "+" else int(length),
        (int(kept), added) if spelling else None,
    )


def _labelled(sentence: Sentence, words: list[_Word]) -> Sentence:
    upos, xpos, feats, deprels, opened, offsets, closed, entities, *_ = zip(*words, strict=True)
    sentence.upos, sentence.feats, sentence.deprels = list(upos), list(feats), list(deprels)
    sentence.xpos = None if set(xpos) == {"_"} else list(xpos)
    sentence.heads = [offset and i + offset for i, offset in enumerate(offsets, 1)]
    if any(closed):
        sentence.tree = _tree(sentence.words, xpos, opened, closed)
    if set(entities) != {bio.OUTSIDE}:
        bio.set_tags(sentence, entities)
    return sentence


def _tree(
    words: list[str], tags: Iterable[str], opened: Iterable[list[str]], closed: Iterable[int]
) -> Tree:
    nodes: list[Tree] = []
    unfinished: list[tuple[str, int, int]] = []
    for i, (word, tag, labels, count) in enumerate(zip(words, tags, opened, closed, strict=True)):
        for label in labels:
            unfinished.append((label, i, len(nodes)))
        nodes.append(Tree(tag, (), i, i + 1, word))
        for _ in range(count):
            label, start, first = unfinished.pop()
            nodes[first:] = [Tree(label, tuple(nodes[first:]), start, i + 1)]
    (tree,) = nodes
    return tree
