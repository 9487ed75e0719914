"""Chinese and Japanese are typed with full-width and with ASCII marks. A treebank has one kind."""

import copy
from collections.abc import Sequence

from srcy import Sentence

_MARKS = "!%(),:;?"
_WIDE = {character: chr(ord(character) + 0xFEE0) for character in _MARKS + "0123456789"}
_OTHER_MARK = {mark: _WIDE[mark] for mark in _MARKS} | {_WIDE[mark]: mark for mark in _MARKS}
_STRIDE = 3


def with_both_widths(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Every third sentence has its marks in the other width, and its numbers in full width."""
    return [
        sentence if at % _STRIDE else _changed(sentence) for at, sentence in enumerate(sentences)
    ]


def _other(word: str) -> str:
    return word.translate(str.maketrans(_WIDE)) if word.isdigit() else _OTHER_MARK.get(word, word)


def _changed(sentence: Sentence) -> Sentence:
    changed = copy.copy(sentence)
    changed.words = list(map(_other, sentence.words))
    if sentence.lemmas:
        rows = zip(sentence.words, sentence.lemmas, changed.words, strict=True)
        changed.lemmas = [word if lemma == was else lemma for was, lemma, word in rows]
    if sentence.text:
        characters = iter("".join(changed.words).replace(" ", ""))
        changed.text = "".join(c if c.isspace() else next(characters) for c in sentence.text)
    return changed
