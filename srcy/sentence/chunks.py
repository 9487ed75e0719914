"""Noun chunks and words' phrases, found from Universal Dependencies' tags and relations."""

import re
from collections.abc import Sequence
from itertools import takewhile

from srcy.grammar.dependencies import dependents, downwards
from srcy.grammar.entities import uncut
from srcy.sentence.checks import checked_heads, error_in
from srcy.sentence.entities import entities_of
from srcy.sentence.fields import Fields
from srcy.sentence.navigation import dependents_in

_NOMINALS = frozenset({"NOUN", "PROPN", "PRON"})
# Pieces of one name or word.
_PARTS = frozenset({"flat", "compound", "fixed", "goeswith"})
_MODIFIERS = _PARTS | {"det", "amod", "nummod", "clf"}
# These show that the words beyond them belong to the clause, not to the noun.
_BARRIERS = frozenset({"case", "cop", "aux", "mark", "nsubj", "csubj", "expl", "cc"})
_NO_CHUNK = _PARTS | {"expl", "det", "clf", "case", "mark"}
_ENDS = re.compile(r"(case|cc|conj)\b")  # of a word's phrase
_CLOSERS = dict(zip("\"'([“‘«„「『（《", "\"')]”’»“」』）》", strict=True))


def chunks_of(sentence: Fields) -> list[tuple[int, int]]:
    """The start and end of each of a sentence's chunks."""
    if not sentence.words:
        return []
    heads, size = checked_heads(sentence), len(sentence.words)
    upos, deprels = sentence.upos or [], sentence.deprels or []
    if not len(upos) == len(deprels) == size:
        raise error_in(
            sentence,
            "noun chunks need each word's UPOS and DEPREL: "
            "parse the sentence with the layers `tags` and `dependencies`",
        )
    return uncut(chunks(sentence.words, upos, heads, deprels), entities_of(sentence) or ())


def chunks(
    words: Sequence[str], upos: Sequence[str], heads: list[int], deprels: Sequence[str]
) -> list[tuple[int, int]]:
    """The start and end of each chunk, in order. The heads may form several trees."""
    tree = _Phrases(upos, heads, deprels)
    taken = [False] * len(heads)
    found = []
    # From the top, so that a possessor is already part of its noun's chunk when its turn comes.
    for noun in tree.order:
        if taken[noun] or not tree.heads_chunk(noun):
            continue
        first, last = tree.first_of_chunk(noun), tree.last_of_chunk(noun)
        # With non-projective arcs, another chunk may be in the way.
        start, end = noun, noun + 1
        while start > first and not taken[start - 1]:
            start -= 1
        while end <= last and not taken[end]:
            end += 1
        if end < len(words) and not taken[end] and _closes(words[end], words[start:end]):
            end += 1
        taken[start:end] = [True] * (end - start)
        found.append((start, end))
    return sorted(found)


class _Phrases:
    """The extent of each word's subtree."""

    def __init__(self, upos: Sequence[str], heads: list[int], deprels: Sequence[str]) -> None:
        self.upos, self.deprels = upos, deprels
        self.relations = [label.partition(":")[0] for label in deprels]
        self.below = dependents(heads)
        self.order = downwards([word for word, head in enumerate(heads) if not head], self.below)
        self.first, self.last = list(range(len(heads))), list(range(len(heads)))
        self.holds_chunk = [self.heads_chunk(word) for word in self.first]
        for word in reversed(self.order):
            if (head := heads[word] - 1) >= 0:
                self.first[head] = min(self.first[head], self.first[word])
                self.last[head] = max(self.last[head], self.last[word])
                self.holds_chunk[head] |= self.holds_chunk[word]

    def heads_chunk(self, word: int) -> bool:
        return self.upos[word] in _NOMINALS and self.relations[word] not in _NO_CHUNK

    def first_of_chunk(self, noun: int) -> int:
        """Modifiers before a noun come whole: `the king of Spain's daughter`."""
        first = noun
        for child in reversed([child for child in self.below[noun] if child < noun]):
            if self.relations[child] in _BARRIERS:
                break
            if self.relations[child] in _MODIFIERS or self._is_attributive(child):
                first = min(first, self.first[child])
        return first

    def _is_attributive(self, word: int) -> bool:
        """Whether it is a possessor, or a noun that modifies with no adposition, like a title."""
        if self.relations[word] != "nmod":
            return False
        bare = all(self.relations[child] != "case" for child in self.below[word])
        return bare or self.deprels[word] == "nmod:poss"

    def last_of_chunk(self, noun: int) -> int:
        """After a noun come the rest of a name, and close modifiers that hold no chunk."""
        last = noun
        for child in (child for child in self.below[noun] if child > noun):
            relation = self.relations[child]
            set_off = relation not in _PARTS and self.upos[self.first[child]] == "PUNCT"
            if relation in _MODIFIERS and not set_off and not self.holds_chunk[child]:
                last = max(last, self.last[child])
            elif relation in _PARTS:
                last = max(last, child)
            elif relation != "punct":
                break
        return last


def _closes(word: str, chunk: Sequence[str]) -> bool:
    """Whether `word` closes a quotation or bracket that the chunk has opened."""
    if word not in _CLOSERS.values():
        return False
    return sum(other == word or _CLOSERS.get(other) == word for other in chunk) % 2 == 1


def phrase_of(sentence: Fields, word: int) -> tuple[int, int]:
    """The start and end of a word with its dependents, as far as a case marker or a conjunct."""
    below, words = dependents_in(sentence), sentence.words
    relations = sentence.deprels or ["dep"] * len(words)
    kept = [word]
    for side in (
        [child for child in reversed(below[word]) if child < word],
        [child for child in below[word] if child > word],
    ):
        kept += downwards(list(takewhile(lambda c: not _ENDS.match(relations[c]), side)), below)
    first, last, inside = word, word, set(kept)
    while first - 1 in inside:  # a crossing arc leads past words that are not the phrase's
        first -= 1
    while last + 1 in inside:
        last += 1
    inner = [at for at in range(first, last + 1) if at == word or relations[at] != "punct"]
    start, end = inner[0], inner[-1] + 1
    # Quotes and brackets stay in pairs.
    for at in range(end, last + 1):
        end = at + 1 if _closes(words[at], words[start:at]) else end
    for at in reversed(range(first, start)):
        start = at if _closes(_CLOSERS.get(words[at], ""), words[at + 1 : end]) else start
    return uncut([(start, end)], entities_of(sentence) or ())[0]
