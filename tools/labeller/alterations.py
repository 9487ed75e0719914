"""Copies of labelled sentences as headlines and chat would spell them."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from srcy import Sentence

from .spans import kept_spans, leaf_tags, to_tree

_COLUMNS = ("lemmas", "upos", "xpos", "feats", "deprels", "misc")
# Hyphens, slashes and brackets stay: people who leave out commas still type those.
_PUNCTUATION = re.compile(r"""[.,;:!?…"“”]+|``|''""")
# The second halves of "don't", "gonna" and the like follow no space, so they take no capital.
_CLITIC = re.compile(r"n['’]?t|['’]\w{1,2}|s|m|na|ta")
_MINOR = frozenset(["a", "an", "and", "as", "at", "by", "for", "in", "of", "on", "or", "the", "to"])


def title_case(sentence: Sentence) -> Sentence:
    words = [
        word if i and (word in _MINOR or _CLITIC.fullmatch(word)) else word[:1].upper() + word[1:]
        for i, word in enumerate(sentence.words)
    ]
    return kept_words(sentence, words, [True] * len(words))


def upper_case(sentence: Sentence) -> Sentence:
    return kept_words(
        sentence, [word.upper() for word in sentence.words], [True] * len(sentence.words)
    )


def lower_case(sentence: Sentence) -> Sentence:
    return kept_words(
        sentence, [word.lower() for word in sentence.words], [True] * len(sentence.words)
    )


def no_punctuation(sentence: Sentence) -> Sentence:
    """Leave out the stops, commas and quotes that head no other word."""
    heads = set(sentence.heads or ())
    keep = [i in heads or not _PUNCTUATION.fullmatch(w) for i, w in enumerate(sentence.words, 1)]
    return kept_words(sentence, sentence.words, keep if any(keep) else [True] * len(keep))


def no_stop(sentence: Sentence) -> Sentence:
    """Treebanks end nearly every sentence with a stop, and other text often does not."""
    size = len(sentence.words)
    goes = size > 1 and sentence.words[-1] in (".", "。") and size not in (sentence.heads or ())
    return kept_words(sentence, sentence.words, [True] * (size - 1) + [not goes])


def as_chat(sentence: Sentence) -> Sentence:
    return lower_case(no_punctuation(sentence))


ALTERATIONS: dict[Callable[[Sentence], Sentence], float] = {
    title_case: 0.25,
    upper_case: 0.15,
    no_punctuation: 0.35,
    as_chat: 0.25,
}


def altered(sentence: Sentence, chance: random.Random) -> Sentence:
    (alter,) = chance.choices(list(ALTERATIONS), list(ALTERATIONS.values()))
    return alter(sentence)


def altered_copies(
    sentences: Iterable[Sentence], share: float, chance: random.Random
) -> Iterator[Sentence]:
    """Alter that share of the sentences, and yield the copies that differ."""
    for sentence in sentences:
        if chance.random() < share and (copy := altered(sentence, chance)).words != sentence.words:
            yield copy


def with_altered_copies(
    sentences: Iterable[Sentence], share: float, chance: random.Random
) -> Iterator[Sentence]:
    """The sentences and their `altered_copies`, in one pass."""
    for sentence in sentences:
        yield sentence
        yield from altered_copies([sentence], share, chance)


def with_multiword_tokens(copy: Sentence, sentence: Sentence) -> Sentence:
    """An altered copy with the sentence's multiword tokens, in the case of their new words."""
    tokens, start = [], 0
    lower = [word.upper().lower() for word in copy.words]
    for token in sentence.tokens:
        end = start + len(token.words)
        if lower[start:end] == [word.upper().lower() for word in token.words]:
            if len(words := copy.words[start:end]) > 1:
                form = token.text.upper() if "".join(words).isupper() else token.text.lower()
                form = form[0].upper() + form[1:] if words[0][0].isupper() else form
                tokens.append((token.text if words == token.words else form, start, end))
            start = end
    layers = {name: getattr(copy, name) for name in (*_COLUMNS, "heads", "tree")}
    return Sentence(copy.words, multiword_tokens=tokens, **layers) if tokens else copy


def kept_words(sentence: Sentence, words: Sequence[str], keep: Sequence[bool]) -> Sentence:
    def kept(column: Sequence[str]) -> list[str]:
        return [value for value, stays in zip(column, keep, strict=True) if stays]

    before = [0, *accumulate(keep)]
    copy = Sentence(kept(words))
    for name in _COLUMNS:
        if (column := getattr(sentence, name)) is not None:
            setattr(copy, name, kept(column))
    if sentence.heads is not None:
        copy.heads = [before[h] for h, stays in zip(sentence.heads, keep, strict=True) if stays]
    if sentence.tree is not None:
        spans = kept_spans(sentence.tree, before)
        copy.tree = to_tree(copy.words, kept(leaf_tags(sentence.tree)), spans)
    return copy
