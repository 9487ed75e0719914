"""The sentences that `srcy bench` times: the start of a user's file, or synthetic ones."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from srcy.errors import InputError
from srcy.formats.document import Item
from srcy.formats.lines import split_lines
from srcy.formats.paths import source_name
from srcy.formats.policy import Handler, stop
from srcy.formats.raw_text import running_text
from srcy.jobs.inputs import read_items
from srcy.jobs.settings import Settings
from srcy.jobs.sources import find_inputs
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.sentence.fields import opens_paragraph, set_layout

_FULL_STOPS = (".", "。", "।", "۔", "።")
# Roughly as in English prose.
_UNKNOWN_SHARE = 0.08
_MEAN_LENGTH = 20
_SENTENCES_A_PARAGRAPH = 4
# A file without blank lines is still timed as many texts.
_PARAGRAPH_WORDS = 4000


def opening(
    path: str, n_words: int, segmenter: Segmenter | None, encoding: str, handle: Handler
) -> list[Sentence]:
    """The first sentences of a file or folder, until they hold `n_words`."""
    sentences = []
    settings, splitter = Settings(encoding=encoding), cache(lambda: segmenter or _AtSpaces(path))
    inputs = find_inputs([path], settings, handle)
    items = read_items(inputs, settings, "text", lambda *_: splitter(), handle)
    for sentence in filter(lambda found: found.words, _sentences(items, splitter)):
        sentences.append(sentence)
        if (n_words := n_words - len(sentence.words)) <= 0:
            break
    if not sentences:
        raise InputError("there are no words to time: give another file", source_name(path))
    return sentences


def _sentences(items: Iterable[Item], splitter: Callable[[], Segmenter]) -> Iterator[Sentence]:
    for (_, is_text), run in groupby(items, lambda item: (item[0], isinstance(item[1], str))):
        parts: Iterable[Any] = (part for _, part in run)
        yield from splitter().stream(parts) if is_text else filter(None, parts)


class _AtSpaces(Segmenter):
    def __init__(self, path: str) -> None:
        self._source = source_name(path)
        message = "this model has no tokenizer: each line of %s is one sentence, split at spaces"
        logging.getLogger("srcy").warning(message, self._source)

    def stream(self, pieces: Iterable[str]) -> Iterator[Sentence]:
        return (unchecked(line.split()) for line in split_lines(pieces, self._source, stop))


def synthetic(forms: Sequence[str], n_words: int) -> list[Sentence]:
    """Words drawn by Zipf's law from `forms`, which come most frequent first, and some new ones.

    Such text takes its rows from all over the model's tables, as real text does. A short text
    said many times would find them all in the processor's cache.
    """
    random = np.random.default_rng(0)
    stop = [form for form in forms if form in _FULL_STOPS][:1]
    pool = [form for form in forms if form not in _FULL_STOPS] or stop
    weights = 1 / (np.arange(len(pool)) + 2.7)
    words = [pool[i] for i in random.choice(len(pool), n_words, p=weights / weights.sum()).tolist()]
    unknown = np.flatnonzero(random.random(n_words) < _UNKNOWN_SHARE).tolist()
    halves = random.integers(len(pool), size=(len(unknown), 2)).tolist()
    for position, (first, second) in zip(unknown, halves, strict=True):
        words[position] = pool[first][:4] + pool[second][-4:]

    sentences: list[Sentence] = []
    start = 0
    while start < n_words:
        end = start + 1 + int(random.gamma(2.5, (_MEAN_LENGTH - 1.5) / 2.5))
        first, *rest = words[start:end]
        cased = [first[:1].upper() + first[1:], *rest]
        sentence = unchecked(cased + stop)
        sentence.text = " ".join(cased) + "".join(stop)
        set_layout(sentence, new_paragraph=len(sentences) % _SENTENCES_A_PARAGRAPH == 0)
        sentences.append(sentence)
        start = end
    return sentences


def paragraphs(sentences: Iterable[Sentence]) -> Iterator[tuple[str, list[list[str]]]]:
    """Each paragraph's text, on one line, and the words of each of its sentences."""
    group: list[Sentence] = []
    n_words = 0
    for sentence in sentences:
        if group and (opens_paragraph(sentence) or n_words >= _PARAGRAPH_WORDS):
            yield _paragraph(group)
            group, n_words = [], 0
        group.append(sentence)
        n_words += len(sentence.words)
    if group:
        yield _paragraph(group)


def _paragraph(group: list[Sentence]) -> tuple[str, list[list[str]]]:
    return " ".join(running_text(group).split()), [sentence.words for sentence in group]
