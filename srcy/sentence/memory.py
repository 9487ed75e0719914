"""How much memory a sentence takes."""

from sys import getsizeof

from srcy.sentence.fields import Fields
from srcy.tree import Tree

_NUMBER = getsizeof(1000)
_FLAT_TREE, _PACKED = 32, 24  # bytes a word
_SHARED = 7  # characters of the words that a parser makes only once


def bytes_held(sentence: Fields) -> int:
    """The sentence's size in bytes, without shared strings. It builds no lazy list."""
    words, lemmas = sentence.words, sentence.lemmas or ()
    lists = [words, sentence.comments, sentence._lists, *sentence._lists]
    size = getsizeof(sentence) + getsizeof(sentence.text) + _PACKED * len(words)
    size += sum(getsizeof(value) for value in lists if isinstance(value, list))
    size += sum(getsizeof(value) for value in {*words, *lemmas} if len(value) > _SHARED)
    size += len(sentence.confidences or ()) * (8 + getsizeof(0.5))
    if sentence._surface:
        spans = sentence._surface[2]
        size += getsizeof(spans) + _NUMBER * sum(number > 256 for number in spans)
    if isinstance(sentence._tree, Tree):
        size += sum(getsizeof(node) + getsizeof(node.children) for node in sentence._tree.walk())
    elif sentence._tree is not None:
        size += _FLAT_TREE * len(words)
    return size
