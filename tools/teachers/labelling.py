"""Labels one language's texts with its teacher."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from labeller import standoff
from labeller.inventory import language_of
from labeller.model import Labeller
from labeller.sources import Passage, fit_to_label, paragraphs, passages, sample

import srcy
from srcy import Sentence

from . import multilingual
from .amounts import Amounts
from .labels import held_out_text, source_text, sources
from .multiwords import Multiwords
from .splitting import EAST_ASIAN, Splitter, by_teacher, by_tokenizer, tokenizer_of

# Sentences are batched by length within a chunk, so a larger one wastes less on padding.
CHUNK = 10_000
# How much of a sample each text makes up, against 1 for the rest. Everyday sentences come first.
SHARES = {"tatoeba": 5, "commonvoice": 1.5, "handbook": 0.4}
# Translations leave some paragraphs in English.
_ENGLISH = frozenset(["the", "and", "with", "that", "this", "you", "which", "are", "from", "be"])

log = logging.getLogger("labeller")


def write_labels(
    found: Iterator[Passage],
    label: Callable[[list[Sentence]], list[Sentence]],
    text: str,
    path: Path,
) -> None:
    def labelled() -> Iterator[Passage]:
        while chunk := list(islice(found, CHUNK)):
            yield from map(Passage, [start for start, _ in chunk], label([s for _, s in chunk]))

    path.parent.mkdir(parents=True, exist_ok=True)
    n_left_out = standoff.write(labelled(), text, path)
    log.info("wrote %s, without %d sentences whose words are not the text's", path, n_left_out)


class English:
    """Labels each text, or a sample of `n_words` words of it."""

    def __init__(
        self, teacher: Labeller, data: Path, exclude: Iterable[Path], n_words: int | None
    ) -> None:
        self.teacher, self.amounts, self.n_words = teacher, Amounts(), n_words
        self.sources = sources(data, "en")
        self.splitter = srcy.load("en-fast", layers=[])
        self.held_out = held_out_text(data, "en", exclude)

    def write(self, name: str, path: Path) -> None:
        source = self.sources[name]
        found = fit_to_label(passages(source, self.splitter), self.held_out, name)
        if self.n_words:
            found = iter(sample(found, self.n_words))
        write_labels(found, self._label, source_text(source), path)

    def _label(self, sentences: list[Sentence]) -> list[Sentence]:
        labelled = self.teacher.label([Sentence(sentence.words) for sentence in sentences])
        self.amounts.add(labelled)
        return labelled


class OtherLanguage:
    """Labels about `n_words` words between spaces, or in EAST_ASIAN all that there is."""

    def __init__(
        self,
        language: str,
        teacher: Labeller,
        data: Path,
        exclude: Iterable[Path],
        folder: Path,
        n_words: int,
    ) -> None:
        self.language, self.teacher = language, teacher
        self.texts = {name: source_text(path) for name, path in sources(data, language).items()}
        self.held_out = held_out_text(data, language, exclude)
        tokenize = by_tokenizer(tokenizer_of(language, data, folder))
        if language == "zh":
            tokenize = by_teacher(teacher, tokenize)
        self.splitter = Splitter(language, tokenize, self.texts.values())
        self.split, self.quotas = None, {}
        if self.splitter.sentences:
            names = [name for name in multilingual.WEIGHTS if language_of(name) == language]
            treebanks = (multilingual.read(data, name) for name in names)
            self.split = Multiwords(language, treebanks, self.splitter.sentences.counts)
        if language not in EAST_ASIAN:
            self.quotas = quotas({name: len(t.split()) for name, t in self.texts.items()}, n_words)

    def write(self, name: str, path: Path) -> None:
        # Verse is quoted with slashes between its lines.
        chosen = [found for found in paragraphs(self.texts[name]) if " / " not in found[0]]
        if name in self.quotas:
            chosen = _sample(chosen, self.quotas[name])
        found = (p for p in self.splitter.passages(chosen) if not _is_english(p.sentence))
        write_labels(fit_to_label(found, self.held_out, name), self._label, self.texts[name], path)

    def _label(self, sentences: list[Sentence]) -> list[Sentence]:
        return self.teacher.label(sentences, multilingual.MAIN[self.language], self.split)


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


def _sample(found: list[re.Match[str]], n_words: int) -> list[re.Match[str]]:
    Random(0).shuffle(found)
    chosen = []
    while found and n_words > 0:
        chosen.append(found.pop())
        n_words -= len(chosen[-1][0].split())
    return sorted(chosen, key=re.Match.start)


def _is_english(sentence: Sentence) -> bool:
    return len(_ENGLISH.intersection(sentence.words)) >= 2
