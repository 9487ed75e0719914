"""Cuts raw text in the other languages into sentences and tokens, for the teacher to label."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from labeller.sources import MAX_WORDS, Passage
from languages.recipes import Recipe

from srcy import Parser, Sentence
from srcy.training.tokenizer.recipes import load_recipes

from . import multilingual
from .sentences import Sentences, east_asian_spans
from .tokens import mended

if TYPE_CHECKING:
    from labeller.model import Labeller

_VISIBLE = re.compile(r"\S+")
_ABBREVIATION = re.compile(r"[^\W\d_][\w.-]*\.")
_CHUNK = 5000

# From sentences, the spans of each one's tokens.
Tokenize = Callable[[list[str]], Iterable[list[tuple[int, int]]]]


def by_tokenizer(tokenizer: Parser) -> Tokenize:
    def tokenize(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
        for sentences in tokenizer.pipe(texts):
            yield [(token.start, token.end) for sentence in sentences for token in sentence.tokens]

    return tokenize


def by_mecab() -> Tokenize:
    """Japanese words, which are UniDic's short units in MeCab as they are in UD Japanese GSD."""
    from fugashi import Tagger

    tagger = Tagger()

    def spans(text: str) -> Iterator[tuple[int, int]]:
        end = 0
        for word in tagger(text):
            start = text.index(word.surface, end)
            end = start + len(word.surface)
            yield from (visible.span() for visible in _VISIBLE.finditer(text, start, end))

    return lambda texts: (list(spans(text)) for text in texts)


def by_teacher(teacher: "Labeller", recipe: Recipe, fallback: Tokenize) -> Tokenize:
    """Words as spans of characters. `fallback` cuts a sentence that has too many."""

    def tokenize(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
        places = [
            [i for i, character in enumerate(text) if not character.isspace()] for text in texts
        ]
        characters = [
            Sentence([text[i] for i in kept])
            for text, kept in zip(texts, places, strict=True)
            if len(kept) <= MAX_WORDS
        ]
        name = multilingual.characters_name(recipe)
        found = iter(teacher.spans(characters, multilingual.WORDS_KEY, name))
        for text, kept, spare in zip(texts, places, fallback(texts), strict=True):
            if len(kept) > MAX_WORDS:
                yield spare
            else:
                edges = [(kept[start], kept[end - 1] + 1) for start, end, _ in next(found)]
                yield [word.span() for edge in edges for word in _VISIBLE.finditer(text, *edge)]

    return tokenize


class Splitter:
    def __init__(self, recipe: Recipe, tokenize: Tokenize, texts: Iterable[str]) -> None:
        """`texts` is all the raw text that there is, to learn its abbreviations from."""
        self.recipe, self.tokenize = recipe, tokenize
        self.sentences = None
        if recipe.cased:
            lists = load_recipes(recipe.language).words.values()
            known = [word for words in lists for word in words if _ABBREVIATION.fullmatch(word)]
            self.sentences = Sentences(texts, known, recipe.ordinals)

    def spans(self, paragraph: str) -> Iterator[tuple[int, int]]:
        """Of its sentences."""
        return self.sentences.spans(paragraph) if self.sentences else east_asian_spans(paragraph)

    def passages(self, paragraphs: Iterable[re.Match[str]]) -> Iterator[Passage]:
        """Their sentences, with each token as one word."""
        lines = ((p.start() + a, p[0][a:b]) for p in paragraphs for a, b in self.spans(p[0]))
        while chunk := list(islice(lines, _CHUNK)):
            tokenized = self.tokenize([line for _, line in chunk])
            for (start, line), found in zip(chunk, tokenized, strict=True):
                if tokens := mended(line, found, self.recipe, self.sentences):
                    yield Passage(start + tokens[0][0], Sentence([line[a:b] for a, b in tokens]))
