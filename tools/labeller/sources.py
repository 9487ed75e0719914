"""The sentences of a treebank or of running text, and which of them are fit to label."""

import bz2
import gzip
import logging
import lzma
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import srcy
from srcy import Parser, Sentence, SrcyError

# A chart grows with the square of the length, and longer "sentences" are mostly lists.
MAX_WORDS = 150
# A sentence that shares this many words in a row with held-out text counts as held out.
SHARED_RUN = 8

_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}
_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)
_ALPHANUMERIC = re.compile(r"[^\W_]+")

log = logging.getLogger(__name__)


class Passage(NamedTuple):
    start: int  # in the characters of `text_of` its file
    sentence: Sentence


def is_running_text(path: Path) -> bool:
    return ".txt" in map(str.lower, path.suffixes[-2:])


def text_of(path: Path) -> str:
    """Running text as it is, or a treebank's words between spaces, one sentence a line."""
    if not is_running_text(path):
        return "".join(" ".join(sentence.words) + "\n" for sentence in srcy.read(path))
    with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
        try:
            return str(file.read())
        except (UnicodeError, EOFError, OSError, lzma.LZMAError) as error:
            raise SrcyError(f"{path} cannot be read as UTF-8 text: {error}") from None


def paragraphs(path: Path) -> list[re.Match[str]]:
    return list(_PARAGRAPH.finditer(text_of(path)))


def passages(path: Path, splitter: Parser) -> Iterator[Passage]:
    if is_running_text(path):
        found = paragraphs(path)
        split = splitter.pipe(paragraph[0] for paragraph in found)
        for paragraph, sentences in zip(found, split, strict=True):
            for sentence in sentences:
                start = paragraph.start() + (sentence.tokens[0].start or 0)
                yield Passage(start, Sentence(sentence.words))
    else:
        start = 0
        for sentence in srcy.read(path):
            yield Passage(start, sentence)
            start += len(" ".join(sentence.words)) + 1


def read_treebank(path: Path) -> list[Sentence]:
    sentences = list(srcy.read(path))
    short = [sentence for sentence in sentences if 0 < len(sentence.words) <= MAX_WORDS]
    if n_long := len(sentences) - len(short):
        log.warning("%s: left out %d sentences of over %d words", path, n_long, MAX_WORDS)
    if not short or not all(s.tree or (s.heads and s.deprels) or s.upos or s.xpos for s in short):
        raise SrcyError(f"{path} is not a treebank: every sentence needs tags or a tree")
    if any((s.heads is None) != (s.deprels is None) for s in short):
        raise SrcyError(f"{path} has a sentence with only one of HEAD and DEPREL: give both")
    return short


class HeldOut:
    """Sentences that must not be learned from, whatever their case and punctuation."""

    def __init__(self, paths: Iterable[Path], splitter: Parser) -> None:
        self._keys = {
            key
            for path in paths
            for _, sentence in passages(path, splitter)
            for key in _keys(sentence.words)
        }

    def __contains__(self, words: Sequence[str]) -> bool:
        return not self._keys.isdisjoint(_keys(words))


def _keys(words: Sequence[str]) -> Iterator[str]:
    # Parts are joined without spaces, since tokenizers differ on "don't" and "e-mail".
    parts = _ALPHANUMERIC.findall(" ".join(words).casefold())
    yield "".join(parts or words)
    for start in range(len(parts) - SHARED_RUN + 1):
        yield "".join(parts[start : start + SHARED_RUN])


def fit_to_label(path: Path, splitter: Parser, held_out: HeldOut) -> Iterator[Passage]:
    """The file's sentences but those that are too long, held out, or repeats in running text."""
    seen: set[str] = set()
    counts = dict.fromkeys(["kept", "too long", "held out", "repeated"], 0)
    running_text = is_running_text(path)
    for passage in passages(path, splitter):
        words = passage.sentence.words
        if len(words) > MAX_WORDS:
            counts["too long"] += 1
        elif words in held_out:
            counts["held out"] += 1
        elif running_text and (line := " ".join(words)) in seen:
            counts["repeated"] += 1
        else:
            counts["kept"] += 1
            if running_text:
                seen.add(line)
            yield passage
    log.info("%s: %s", path, ", ".join(f"{count:,} {name}" for name, count in counts.items()))


def sample(found: Iterable[Passage], n_words: int) -> list[Passage]:
    """Random sentences of at least that many words in all, or all of them, in the text's order."""
    rest, chosen = list(found), []
    Random(0).shuffle(rest)
    while rest and n_words > 0:
        chosen.append(rest.pop())
        n_words -= len(chosen[-1].sentence.words)
    return sorted(chosen, key=lambda passage: passage.start)
