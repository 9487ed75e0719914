"""The sentences of a treebank or of running text, and which of them are fit to label."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import srcy
from srcy import Parser, Sentence, SrcyError
from srcy.formats import lines
from srcy.formats.paths import format_of

# A chart grows with the square of the length, and longer "sentences" are mostly lists.
MAX_WORDS = 150
# A sentence that shares this many words in a row with held-out text counts as held out.
SHARED_RUN = 8
# The same in characters, for scripts in which words are not written apart.
SHARED_CHARACTERS = 14

_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)
UNSPACED = re.compile("[\u3001-\u30ff\u3400-\u9fff]")
_ALPHANUMERIC = re.compile(r"[^\W_]+")

log = logging.getLogger(__name__)


class Passage(NamedTuple):
    start: int  # in the characters of `text_of` its file
    sentence: Sentence


def from_tokens(tokens: Iterable[tuple[str, Sequence[str]]]) -> Sentence:
    """A sentence of (token, its words)."""
    words: list[str] = []
    multiwords = []
    for text, parts in tokens:
        if len(parts) > 1:
            multiwords.append((text, len(words), len(words) + len(parts)))
        words += parts
    return Sentence(words, multiword_tokens=multiwords)


def bare(sentence: Sentence) -> Sentence:
    """Its tokens and words, without any layer."""
    return from_tokens((token.text, token.words) for token in sentence.tokens)


def with_text(sentence: Sentence, text: str, start: int) -> Sentence:
    """Give the sentence its part of the text, in which it begins at `start`."""
    end = start
    for token in sentence.tokens:
        end = text.index(token.text, end) + len(token.text)
    sentence.text = " ".join(text[start:end].split())
    return sentence


def is_running_text(path: Path) -> bool:
    return format_of(path) == "text"


def text_of(path: Path) -> str:
    """Running text as it is, or a treebank's words between spaces, one sentence a line."""
    if is_running_text(path):
        return read_text(path)
    return "".join(" ".join(sentence.words) + "\n" for sentence in srcy.read(path))


def read_text(path: Path) -> str:
    return "".join(lines.decoded_text(lines.read_text(path), str(path)))


def paragraphs(text: str) -> list[re.Match[str]]:
    return list(_PARAGRAPH.finditer(text))


def passages(path: Path, splitter: Parser | None) -> Iterator[Passage]:
    if is_running_text(path):
        assert splitter
        found = paragraphs(text_of(path))
        split = splitter.pipe(paragraph[0] for paragraph in found)
        for paragraph, sentences in zip(found, split, strict=True):
            for sentence in sentences:
                start = paragraph.start() + (sentence.tokens[0].start or 0)
                yield Passage(start, bare(sentence))
    else:
        start = 0
        for sentence in srcy.read(path):
            yield Passage(start, sentence)
            start += len(" ".join(sentence.words)) + 1


def is_annotated(sentence: Sentence) -> bool:
    return bool(
        sentence.tree or (sentence.heads and sentence.deprels) or sentence.upos or sentence.xpos
    )


def read_treebank(path: Path) -> list[Sentence]:
    sentences = list(srcy.read(path))
    short = [sentence for sentence in sentences if 0 < len(sentence.words) <= MAX_WORDS]
    if n_long := len(sentences) - len(short):
        log.warning("%s: left out %d sentences of over %d words", path, n_long, MAX_WORDS)
    if not short or not all(map(is_annotated, short)):
        raise SrcyError(f"{path} is not a treebank: every sentence needs tags or a tree")
    if any((s.heads is None) != (s.deprels is None) for s in short):
        raise SrcyError(f"{path} has a sentence with only one of HEAD and DEPREL: give both")
    return short


class HeldOut:
    """Sentences that must not be learned from, whatever their case and punctuation."""

    def __init__(self, paths: Iterable[Path], splitter: Parser | None) -> None:
        """`splitter` is needed for running text."""
        self._keys: set[str] = set()
        for path in paths:
            self.add(sentence for _, sentence in passages(path, splitter))

    def add(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            self._keys.update(_keys(sentence.words))
            self._keys.update(_keys([token.text for token in sentence.tokens]))

    def __contains__(self, words: Sequence[str]) -> bool:
        return not self._keys.isdisjoint(_keys(words))


def _keys(words: Sequence[str]) -> Iterator[str]:
    # Parts are joined without spaces, since tokenizers differ on "don't" and "e-mail".
    parts = _ALPHANUMERIC.findall(" ".join(words).casefold())
    yield (whole := "".join(parts or words))
    units, run = (whole, SHARED_CHARACTERS) if UNSPACED.search(whole) else (parts, SHARED_RUN)
    for start in range(len(units) - run + 1):
        yield "".join(units[start : start + run])


def fit_to_label(found: Iterable[Passage], held_out: HeldOut, name: object) -> Iterator[Passage]:
    """The sentences but those that are too long, held out or repeats. `name` is for the log."""
    seen: set[str] = set()
    counts = dict.fromkeys(["kept", "too long", "held out", "repeated"], 0)
    for passage in found:
        words = passage.sentence.words
        if len(words) > MAX_WORDS:
            counts["too long"] += 1
        elif words in held_out:
            counts["held out"] += 1
        elif (line := " ".join(words)) in seen and not is_annotated(passage.sentence):
            counts["repeated"] += 1
        else:
            counts["kept"] += 1
            seen.add(line)
            yield passage
    log.info("%s: %s", name, ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))


def sample(found: Iterable[Passage], n_words: int) -> list[Passage]:
    """Random sentences of at least that many words in all, or all of them, in the text's order."""
    rest, chosen = list(found), []
    Random(0).shuffle(rest)
    while rest and n_words > 0:
        chosen.append(rest.pop())
        n_words -= len(chosen[-1].sentence.words)
    return sorted(chosen, key=lambda passage: passage.start)
