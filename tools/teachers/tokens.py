"""The tokens of raw text: a tokenizer's, with its known kinds of fault put right by pattern."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from .sentences import Sentences

_L = r"[^\W\d_]"
_FRENCH_PRONOUN = (
    r"(?:(?:-t)?-(?:ils?|elles?|on)|-(?:je|tu|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en|là|ci))"
)
_FRENCH_WHOLE = r"rendez-vous|(?:celui|celles?|ceux)-(?:ci|là)|au-delà|par-là|(?:lui|elle)-même"
# Each match is one token, or with groups one token for each. Later patterns overrule earlier ones.
_HYPHENATED = rf"\b{_L}+(?:-{_L}+)+\b"
_PATTERNS = {
    "de": [r"[„“”«»‚‘]"],
    "es": [_HYPHENATED, r"[¿¡«»—]"],
    "fr": [
        _HYPHENATED,
        rf"\b({_L}+(?:-{_L}+)??)({_FRENCH_PRONOUN})({_FRENCH_PRONOUN})?(?![\w-])",
        rf"\b(?:{_FRENCH_WHOLE})\b",
        r"\b(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’]",
        r"\b(?:aujourd['’]hui|quelqu['’]une?|l['’]on|c['’]est-à-dire)\b",
    ],
    "it": [
        rf"\b({_L}+['’])({_L}+)",
        r"\b(?:po|mo|e|di|da|fa|va|sta|be)['’](?!\w)",
    ],
    "nl": [
        r"\b\w+['’](?:s|tjes?|ers?|n|r)\b",
        r"(?<!\w)['’](?:s|t|n|k)\b(?!-)",
        _HYPHENATED,
        rf"\b{_L}+-(?=,| en | of )",
    ],
    "pt": [_HYPHENATED],
    "zh": [r"[A-Za-z0-9]+(?:[.,][0-9]+)*%?"],
}
_ADDRESS = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/]|[A-Za-z0-9.+_-]+@[A-Za-z0-9-]+(?:\.[a-z]+)+"
_STOPPED = re.compile(r"((?:[^\W\d_]{1,3}\.-?)*\w+)\.(?!\.)")
_AFTER_THE_LAST_STOP = re.compile(r"\W*")


def mended(
    text: str, spans: Iterable[tuple[int, int]], language: str, sentences: Sentences | None
) -> list[tuple[int, int]]:
    """The tokens of one sentence, given a tokenizer's."""
    spans = list(spans)
    cuts = {edge for span in spans for edge in span}
    for start, end in _forced(text, language, sentences):
        cuts -= set(range(start, end))
        cuts |= {start, end}
    return [(start, end) for start, end in pairwise(sorted(cuts)) if text[start:end].strip()]


def _forced(text: str, language: str, sentences: Sentences | None) -> Iterator[tuple[int, int]]:
    for pattern in [*_PATTERNS.get(language, []), _ADDRESS]:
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
