"""Labels one language's texts with its teacher."""

import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from labeller import standoff
from labeller.inventory import language_of
from labeller.model import Labeller
from labeller.sources import HeldOut, Passage, fit_to_label, paragraphs, passages, sample
from languages.first_tokenizer import first_tokenizer
from languages.recipes import Recipe

import srcy
from srcy import Sentence

from . import multilingual
from .amounts import Amounts
from .labels import english_held_out, english_sources, held_out, source_text, sources
from .multiwords import Multiwords
from .splitting import Splitter, by_mecab, by_teacher, by_tokenizer
from .tokens import by_pattern

# Sentences are batched by length within a chunk, so a larger one wastes less on padding.
CHUNK = 10_000
# How much of a sample each text makes up, against 1 for the rest. Everyday sentences come first.
SHARES = {"tatoeba": 5, "commonvoice": 1.5, "handbook": 0.4}
# A text has at least this many tokens for each word between spaces.
_TOKENS_A_WORD = 1.1
# Verse with slashes between its lines, and the entities of HTML.
_ODD = re.compile(r" / |&#?\w+;")
# Translations leave some paragraphs in English.
_ENGLISH = frozenset(["the", "and", "with", "that", "this", "you", "which", "are", "from", "be"])

log = logging.getLogger("labeller")


def write_labels(
    found: Iterator[Passage],
    label: Callable[[list[Sentence]], list[Sentence]],
    held_out: HeldOut,
    text: str,
    path: Path,
) -> None:
    def labelled() -> Iterator[Passage]:
        while chunk := list(islice(found, CHUNK)):
            made = map(Passage, [start for start, _ in chunk], label([s for _, s in chunk]))
            # Once its tokens are split into words, a sentence may share a longer run of them.
            yield from (passage for passage in made if passage.sentence.words not in held_out)

    path.parent.mkdir(parents=True, exist_ok=True)
    n_left_out = standoff.write(labelled(), text, path)
    log.info("wrote %s, without %d sentences whose words are not the text's", path, n_left_out)


class English:
    """Labels each text, or a sample of `n_words` words of it."""

    def __init__(
        self, teacher: Labeller, data: Path, exclude: Iterable[Path], n_words: int | None
    ) -> None:
        self.teacher, self.amounts, self.n_words = teacher, Amounts(), n_words
        self.sources = english_sources(data)
        self.splitter = srcy.load("en-fast", layers=[])
        self.held_out = english_held_out(data, exclude)

    def write(self, name: str, path: Path) -> None:
        source = self.sources[name]
        found = fit_to_label(passages(source, self.splitter), self.held_out, name)
        if self.n_words:
            found = iter(sample(found, self.n_words))
        write_labels(found, self._label, self.held_out, source_text(source), path)

    def _label(self, sentences: list[Sentence]) -> list[Sentence]:
        labelled = self.teacher.label([Sentence(sentence.words) for sentence in sentences])
        self.amounts.add(labelled)
        return labelled


class OtherLanguage:
    """Labels `n_words` tokens, or all that there are."""

    def __init__(
        self,
        recipe: Recipe,
        teacher: Labeller,
        data: Path,
        exclude: Iterable[Path],
        runs: Path,
        n_words: int,
    ) -> None:
        self.recipe, self.teacher = recipe, teacher
        self.texts = {name: source_text(path) for name, path in sources(data, recipe).items()}
        tokenizer = first_tokenizer(recipe, data, runs)
        self.held_out = held_out(data, recipe, tokenizer, exclude)
        tokenize = by_pattern if recipe.cased else by_tokenizer(tokenizer)
        if recipe.segmenter == "teacher":
            tokenize = by_teacher(teacher, recipe, tokenize)
        elif recipe.segmenter == "mecab":
            tokenize = by_mecab()
        self.splitter = Splitter(recipe, tokenize, self.texts.values())
        self.split, self.quotas = None, {}
        if self.splitter.sentences:
            names = (n for n in recipe.teacher_treebanks if language_of(n) == recipe.language)
            others = [multilingual.other_treebank(recipe, data, name) for name in names]
            treebanks = [recipe.part(data, "train"), *others]
            self.split = Multiwords(recipe, treebanks, self.splitter.sentences.counts)
            sizes = {name: int(_TOKENS_A_WORD * len(t.split())) for name, t in self.texts.items()}
            self.quotas = quotas(sizes, n_words)

    def passages(self, name: str) -> list[Passage]:
        """Those to label. A sample is of whole paragraphs."""
        shuffled = [found for found in paragraphs(self.texts[name]) if not _ODD.search(found[0])]
        Random(0).shuffle(shuffled)
        found = (p for p in self.splitter.passages(shuffled) if not _is_english(p.sentence))
        chosen, left = [], self.quotas.get(name, math.inf)
        for passage in fit_to_label(found, self.held_out, name):
            chosen.append(passage)
            if (left := left - len(passage.sentence.words)) <= 0:
                break
        return sorted(chosen, key=lambda passage: passage.start)

    def write(self, name: str, path: Path) -> None:
        write_labels(iter(self.passages(name)), self._label, self.held_out, self.texts[name], path)

    def _label(self, sentences: list[Sentence]) -> list[Sentence]:
        labelled = self.teacher.label(sentences, self.recipe.name, self.split)
        again = [i for i, s in enumerate(labelled) if self.split and self.split.find_commands(s)]
        better = self.teacher.label([sentences[i] for i in again], self.recipe.name, self.split)
        for i, sentence in zip(again, better, strict=True):
            labelled[i] = sentence
        return labelled


def quotas(sizes: dict[str, int], n_words: int) -> dict[str, int]:
    """How many words to take of each raw text. Treebanks are taken whole."""
    shares = {n: SHARES.get(n.partition("/")[2], 1) for n in sizes if "/extra-" not in n}
    left = n_words - sum(size for name, size in sizes.items() if name not in shares)
    result = {}
    # What a small text cannot give is left for the larger ones.
    for name in sorted(shares, key=lambda name: sizes[name] / shares[name]):
        result[name] = min(sizes[name], round(left * shares[name] / sum(shares.values())))
        left -= result[name]
        del shares[name]
    return result


def _is_english(sentence: Sentence) -> bool:
    return len(_ENGLISH.intersection(sentence.words)) >= 2
