"""Labels without their text. labels/README.md describes the format."""

import bz2
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from srcy import Sentence, SrcyError, Tree

from .sources import Passage, text_of

SUFFIX = ".labels.bz2"
_RUN = re.compile(r"\s*(\S*)")


def write(labelled: Iterable[Passage], source: Path, path: Path) -> int:
    """Write sentences that have tags and both trees, in the text's order.

    Returns the number left out because their words do not spell the text, as French "de le" does
    not spell "du".
    """
    text = text_of(source)
    position = n_unspelled = 0
    partial = path.with_suffix(".partial")
    with bz2.open(partial, "wt", encoding="utf-8", newline="\n") as file:
        file.write(_header(text))
        for start, sentence in labelled:
            if located := _lengths(text, start, sentence.words):
                lengths, end = located
                file.write("\t".join([str(start - position), *_cells(sentence, lengths)]) + "\n")
                position = end
            else:
                n_unspelled += 1
    partial.replace(path)
    return n_unspelled


def read(path: Path, source: Path) -> Iterator[Sentence]:
    """Join the labels to their text again."""
    return (sentence for _, sentence in passages(path, source))


def passages(path: Path, source: Path) -> Iterator[Passage]:
    """What `write` was given."""
    text = text_of(source)
    position = 0
    with bz2.open(path, "rt", encoding="utf-8", newline="\n") as file:
        if file.readline() != _header(text):
            raise SrcyError(f"{source} is not the text that {path} labels: its checksum differs")
        for line in file:
            gap, *cells = line[:-1].split("\t")
            first = position = position + int(gap)
            upos, xpos, feats, deprels, opened, offsets, closed, lengths = zip(
                *map(_fields, cells), strict=True
            )
            words = []
            for length in lengths:
                start, position = _next_run(text, position)
                if length:
                    position = start + length
                words.append(text[start:position])
            sentence = Sentence(words, upos=upos, xpos=xpos, feats=feats, deprels=deprels)
            sentence.heads = [offset and i + offset for i, offset in enumerate(offsets, 1)]
            sentence.tree = _tree(words, xpos, opened, closed)
            yield Passage(first, sentence)


def _header(text: str) -> str:
    return f"# sha256 = {hashlib.sha256(text.encode()).hexdigest()}\n"


def _next_run(text: str, position: int) -> tuple[int, int]:
    match = _RUN.match(text, position)
    assert match
    return match.span(1)


def _lengths(text: str, position: int, words: list[str]) -> tuple[list[int], int] | None:
    lengths = []
    for word in words:
        start, end = _next_run(text, position)
        if not word or not text.startswith(word, start):
            return None
        position = start + len(word)
        lengths.append(0 if position == end else len(word))
    return lengths, position


def _cells(sentence: Sentence, lengths: list[int]) -> Iterator[str]:
    upos, xpos, feats, deprels = sentence.upos, sentence.xpos, sentence.feats, sentence.deprels
    assert upos and xpos and feats and deprels and sentence.heads and sentence.tree
    opened: list[list[str]] = [[] for _ in lengths]
    closed = [0] * len(lengths)
    for phrase in sentence.tree.constituents():
        opened[phrase.start].append(phrase.label)
        closed[phrase.end - 1] += 1
    for i, head in enumerate(sentence.heads):
        labels = f"{upos[i]} {xpos[i]} {feats[i]} {deprels[i]} {'+'.join(opened[i]) or '_'}"
        yield f"{labels} {head and head - i - 1} {closed[i]} {lengths[i]}"


@lru_cache(maxsize=1 << 16)
def _fields(cell: str) -> tuple[str, str, str, str, list[str], int, int, int]:
    upos, xpos, feats, deprel, opened, offset, closed, length = cell.split(" ")
    labels = [] if opened == "_" else opened.split("+")
    return upos, xpos, feats, deprel, labels, int(offset), int(closed), int(length)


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
