"""Cuts raw text in the other languages into sentences and tokens, for the teacher to label."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from labeller.sources import MAX_WORDS, Passage

import srcy
from srcy import Parser, Sentence
from srcy.training.tokenizer.recipes import load_recipes

from . import multilingual
from .sentences import Sentences, east_asian_spans
from .tokens import mended

if TYPE_CHECKING:
    from labeller.model import Labeller

_VISIBLE = re.compile(r"\S+")
EAST_ASIAN = ("ja", "ko", "zh")
_CHUNK = 5000

# From sentences, the spans of each one's tokens.
Tokenize = Callable[[list[str]], Iterable[list[tuple[int, int]]]]


def tokenizer_of(language: str, data: Path, folder: Path) -> Parser:
    """The language's ready model, or else a tiny one that is trained here for its tokenizer."""
    if (multilingual.MODELS / language).is_dir():
        return multilingual.ready_model(language)
    if not (path := folder / f"{language}.srcy").exists():
        treebank = multilingual.read(data, multilingual.MAIN[language])
        srcy.train("fast", treebank, language=language, epochs=1, hidden=8).save(path)
    return srcy.load(path, layers=[])


def by_tokenizer(tokenizer: Parser) -> Tokenize:
    def tokenize(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
        for sentences in tokenizer.pipe(texts):
            yield [(token.start, token.end) for sentence in sentences for token in sentence.tokens]

    return tokenize


def by_teacher(teacher: "Labeller", fallback: Tokenize) -> Tokenize:
    """Chinese words, as spans of characters. `fallback` cuts a sentence that has too many."""

    def tokenize(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
        places = [
            [i for i, character in enumerate(text) if not character.isspace()] for text in texts
        ]
        characters = [
            Sentence([text[i] for i in kept])
            for text, kept in zip(texts, places, strict=True)
            if len(kept) <= MAX_WORDS
        ]
        found = iter(teacher.spans(characters, multilingual.WORDS_KEY, multilingual.CHARACTERS))
        for text, kept, spare in zip(texts, places, fallback(texts), strict=True):
            if len(kept) > MAX_WORDS:
                yield spare
            else:
                edges = [(kept[start], kept[end - 1] + 1) for start, end, _ in next(found)]
                yield [word.span() for edge in edges for word in _VISIBLE.finditer(text, *edge)]

    return tokenize


class Splitter:
    def __init__(self, language: str, tokenize: Tokenize, texts: Iterable[str]) -> None:
        """`texts` is all the raw text that there is, to learn its abbreviations from."""
        self.language, self.tokenize = language, tokenize
        self.sentences = None
        if language not in EAST_ASIAN:
            lists = load_recipes(language).words.values()
            known = [
                word for words in lists for word in words if word[:-1].isalpha() and word[-1] == "."
            ]
            self.sentences = Sentences(texts, known, ordinals=language == "de")

    def spans(self, paragraph: str) -> Iterator[tuple[int, int]]:
        """Of its sentences."""
        return self.sentences.spans(paragraph) if self.sentences else east_asian_spans(paragraph)

    def passages(self, paragraphs: Iterable[re.Match[str]]) -> Iterator[Passage]:
        """Their sentences, with each token as one word."""
        lines = ((p.start() + a, p[0][a:b]) for p in paragraphs for a, b in self.spans(p[0]))
        while chunk := list(islice(lines, _CHUNK)):
            tokenized = self.tokenize([line for _, line in chunk])
            for (start, line), found in zip(chunk, tokenized, strict=True):
                if tokens := mended(line, found, self.language, self.sentences):
                    yield Passage(start + tokens[0][0], Sentence([line[a:b] for a, b in tokens]))
