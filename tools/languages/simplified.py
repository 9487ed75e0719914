"""Copies of Chinese sentences in simplified characters."""

import copy
from collections.abc import Iterable, Iterator
from itertools import accumulate

from srcy import Sentence


def simplified_copies(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """OpenCC sees whole sentences, as some characters change only outside certain phrases."""
    from opencc import OpenCC

    convert = OpenCC("t2s").convert
    for sentence in sentences:
        simple, old = copy.copy(sentence), "".join(sentence.words)
        # Its table puts one character for one, so each word keeps its place.
        new = convert(old)
        ends = accumulate(map(len, sentence.words))
        simple.words = [
            new[end - len(word) : end] for word, end in zip(simple.words, ends, strict=True)
        ]
        if sentence.lemmas:
            rows = zip(sentence.words, sentence.lemmas, simple.words, strict=True)
            simple.lemmas = [word if lemma == was else convert(lemma) for was, lemma, word in rows]
        if sentence.text:
            characters = iter(new.replace(" ", ""))
            simple.text = "".join(c if c.isspace() else next(characters) for c in sentence.text)
        yield simple
