"""Turns training sentences into running text in which the right cuts are known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.examples import KINDS
from srcy.sentence import Sentence
from srcy.sentence.fields import opens_paragraph, space_follows

_SENTENCES_A_PARAGRAPH = 8
_JUMBLE = 8  # sentences: the standard deviation of a move


@dataclass(frozen=True, slots=True)
class Line:
    """One sentence. Each token is `gaps[i] + forms[i]`, and a gap is a space or nothing."""

    gaps: list[str]
    forms: list[str]
    multiwords: dict[int, list[str]]
    opens_paragraph: bool


@dataclass(frozen=True)
class GoldText:
    """UTF-8 text, with the byte offsets at which its tokens and sentences start."""

    data: bytes
    token_starts: NDArray[np.int64]
    sentence_starts: NDArray[np.int64]

    def joined(self, units: NDArray[Any]) -> NDArray[np.bool_]:
        """Return whether each of the text's units goes on with the token of the one before."""
        real = units["kind"] != KINDS["edge"]
        inside: NDArray[np.bool_] = real & np.roll(real, 1)
        return inside & ~np.isin(units["start"], self.token_starts)


def has_text(sentence: Sentence) -> bool:
    tokens = sentence.tokens if sentence.text else []
    return bool(tokens) and all(token.start is not None and token.text.strip() for token in tokens)


def token_tags(sentence: Sentence) -> list[list[str]]:
    """Return the UPOS of each token's words, or `_`."""
    tags = iter(sentence.upos or repeat("_"))
    return [list(islice(tags, len(token.words))) for token in sentence.tokens]


def written_lines(sentences: Iterable[Sentence]) -> list[Line]:
    """Return a line for each sentence. All must pass `has_text`."""
    lines: list[Line] = []
    gap = " "
    for sentence in sentences:
        tokens = sentence.tokens
        gaps = [gap, *("" if a.end == b.start else " " for a, b in pairwise(tokens))]
        multiwords = {i: token.words for i, token in enumerate(tokens) if len(token.words) > 1}
        forms = [" ".join(token.text.split()) for token in tokens]
        lines.append(Line(gaps, forms, multiwords, opens_paragraph(sentence)))
        gap = " " if space_follows(sentence) else ""
    return lines


def careless_lines(
    lines: Iterable[Line], stops: list[str], random: np.random.Generator
) -> list[Line]:
    """Return the lines in new paragraphs, some without their last stop or their capitals.

    Sentence ends that nothing marks are the hard ones, and treebanks have few of them.
    """
    result = []
    for line in lines:
        gaps, forms = line.gaps, line.forms
        stop, case, paragraph = random.random(3)
        if stop < 0.3 and len(forms) > 1 and forms[-1] in stops:
            gaps, forms = gaps[:-1], forms[:-1]
        if case < 0.1:
            forms = [form.lower() for form in forms]
        result.append(Line(gaps, forms, {}, paragraph < 1 / _SENTENCES_A_PARAGRAPH))
    return result


def jumbled(lines: Sequence[Line], random: np.random.Generator) -> list[Line]:
    """Return the lines, each moved a little, so that it has new neighbours on a like subject."""
    order = np.argsort(np.arange(len(lines)) + random.normal(0, _JUMBLE, len(lines)))
    spaced = sum(line.gaps[0] == " " for line in lines) > len(lines) / 2
    return [replace(lines[i], gaps=[" " if spaced else "", *lines[i].gaps[1:]]) for i in order]


def run_together(lines: list[Line]) -> list[Line]:
    """Drop the paragraph breaks if nearly every sentence has one, and so none has a neighbour."""
    if sum(line.opens_paragraph for line in lines) < 0.8 * len(lines):
        return lines
    return [replace(line, opens_paragraph=False) for line in lines]


def lay_out(lines: Sequence[Line]) -> GoldText:
    pieces: list[str] = []
    for line in lines:
        gaps = ["\n\n", *line.gaps[1:]] if line.opens_paragraph else line.gaps
        pieces += chain.from_iterable(zip(gaps, line.forms, strict=True))
    sizes = (len(piece) if piece.isascii() else len(_encode(piece)) for piece in pieces)
    token_starts = np.fromiter(accumulate(sizes), np.int64, len(pieces))[::2]
    firsts = np.cumsum([0, *(len(line.forms) for line in lines)])[:-1]
    return GoldText(_encode("".join(pieces)), token_starts, token_starts[firsts])


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
