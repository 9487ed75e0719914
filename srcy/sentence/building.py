"""Making sentences without the constructor's checks, for the package's own readers and parsers."""

from srcy.sentence.fields import Fields
from srcy.sentence.sentence import Sentence


def unchecked(words: list[str]) -> Sentence:
    """A sentence with no layers that takes `words` over as it is."""
    sentence = Sentence.__new__(Sentence)
    sentence._reset(words)
    return sentence


def shallow_copy(sentence: Sentence) -> Sentence:
    """A sentence that shares this one's lists: replace its layers, do not edit them."""
    other = Sentence.__new__(Sentence)
    for name in Fields.__slots__:
        setattr(other, name, getattr(sentence, name))
    other._lists = sentence._lists.copy()
    return other
