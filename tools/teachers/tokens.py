"""The tokens of raw text, by patterns. A small treebank has too few examples of most kinds.

Each match of one of a recipe's `tokens` is one token, or with groups one token for each. Case does
not count, and later patterns overrule earlier ones.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex as re
from languages.recipes import Recipe

from .sentences import Sentences

_PART = r"(?:\d+(?:[.,:/]\d+)+|\w)+"
_TOKEN = re.compile(
    rf"[@#]?{_PART}(?:[-‑&]{_PART}|(?<=\pL)['’]\pL+|\.[a-z]{{2,4}}\b)*"
    r"|[!?]*\.{2,}|[!?]+|--|``|''|,,|[:;]-?[()]\B|(?!\s)\X"
)
_ADDRESS = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]|[A-Za-z0-9.+_-]+@[A-Za-z0-9-]+(?:\.[a-z]+)+"
_SPACED = r"\b(\pL\.)\s(\pL\.)"  # such as "d. h."
_STOPPED = re.compile(r"\b((?:[^\W\d_]{1,3}\.-?)*\w+)\.(?!\.)")
_AFTER_THE_LAST_STOP = re.compile(r"\W*")


def by_pattern(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
    """For a script with spaces and capitals. A word keeps its hyphens and apostrophes."""
    return ([token.span() for token in _TOKEN.finditer(text)] for text in texts)


def mended(
    text: str, spans: Iterable[tuple[int, int]], recipe: Recipe, sentences: Sentences | None
) -> list[tuple[int, int]]:
    """The tokens of one sentence, given a first cut."""
    spans = list(spans)
    cuts = {edge for span in spans for edge in span}
    for start, end in _forced(text, recipe, sentences):
        cuts -= set(range(start, end))
        cuts |= {start, end}
    return [(start, end) for start, end in pairwise(sorted(cuts)) if text[start:end].strip()]


def _forced(text: str, recipe: Recipe, sentences: Sentences | None) -> Iterator[tuple[int, int]]:
    for pattern in [*recipe.tokens, _SPACED, _ADDRESS]:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            groups = [i for i in range(1, match.re.groups + 1) if match[i]]
            yield from map(match.span, groups or [0])
    if sentences:
        for match in _STOPPED.finditer(text):
            if text[match.end() : match.end() + 1].isalnum():
                continue
            is_last = _AFTER_THE_LAST_STOP.fullmatch(text, match.end())
            if not is_last and sentences.is_abbreviation(match[1]):
                yield match.span()
            elif is_last:
                yield match.end() - 1, match.end()
