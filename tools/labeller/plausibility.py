"""Finds model-labelled constituency trees that are too doubtful to learn from."""

from collections.abc import Iterable, Iterator

from srcy import Sentence, Tree

from .spans import category

# Longer productions are too varied for a treebank to have them all.
_MOST_CHILDREN = 3


def _productions(tree: Tree) -> Iterator[tuple[str, ...]]:
    for phrase in tree.constituents():
        if len(phrase.children) <= _MOST_CHILDREN:
            yield category(phrase.label), *(category(child.label) for child in phrase.children)


class GoldProductions:
    """The short productions of some treebanks."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._seen = {rule for s in sentences if s.tree for rule in _productions(s.tree)}

    def admit(self, sentence: Sentence) -> bool:
        """False if its tree has a new production with a VP, or has any new one and no final stop.

        The English teacher often ends a sentence that has no stop with a false phrase, as in
        `(NP (DT the) (VP (NN website)))`.
        """
        new = set(_productions(sentence.tree)) - self._seen
        if sentence.upos[-1] != "PUNCT":
            return not new
        return not any("VP" in rule for rule in new)
