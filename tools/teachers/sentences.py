"""Sentence boundaries in edited text, by its punctuation.

A treebank has too few abbreviations and too little dialogue to teach these. So the abbreviations
are learned from the text itself, much as Punkt does (Kiss and Strunk, 2006).
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

# A word with any stops inside it, then a stop if it has one, and how the next word begins.
_WORD = re.compile(r"(?<![\w.-])([^\W\d_]+(?:\.-?[^\W\d_]{1,3})*)(\.(?!\.))?(?=[ \u00a0]?(\S?\.?))")
_SPACE = r"[ \u00a0\u202f]"
_END = re.compile(
    rf"""([.!?…]+)(?:["”“’'»«)\]]|{_SPACE}[!?]+|(?<=[.!?…]){_SPACE}»(?=\s))*+\s+"""
    rf"""(?=(?:[-–—"“„«»‘'‚(\[¿¡]+{_SPACE}?)*(\w\.|\w+))"""
)
_LAST_WORD = re.compile(r"[\w.-]+$")
_IN_BRACKETS = re.compile(r"\S\s*\([^)]*$")
_OPENING, _CLOSING = "「『《〈（(“【", "」』》〉）)”】"
_EAST_ASIAN_END = re.compile(rf'[。！？!?]+|(?<=[가-힣)])\.+(?=[\s"”])|[{_OPENING}{_CLOSING}"]')
# What follows a Japanese or Korean quotation that is part of a longer sentence.
_QUOTATIVE = re.compile(r"\s*(?:と|って|など|の|を|が|は|[、，,]|라고|하고|고\s|라며|며\s|이?라는)")
_LONGEST_ABBREVIATION = 5
_LEAST_COUNT = 3
# These end sentences too often for the counts to find them.
_ET_CETERA = ("etc", "ecc", "enz", "usw", "др")
# A word that is written this often without its capital is no name.
_COMMON = 150


class Sentences:
    """For languages with capital letters."""

    def __init__(self, texts: Iterable[str], known: Iterable[str], ordinals: bool) -> None:
        """`known` lists abbreviations. `ordinals` is whether "3." can mean "third"."""
        self.ordinals = ordinals
        self.counts: Counter[str] = Counter()
        stopped: Counter[str] = Counter()
        went_on: Counter[str] = Counter()
        for text in texts:
            for word, stop, following in _WORD.findall(text):
                self.counts[word] += 1
                if stop:
                    stopped[word] += 1
                    # As in "z. B.", a letter with a stop goes on, whatever its case.
                    goes_on = following[:1].islower() or following[:1].isdigit() or following == ","
                    went_on[word] += goes_on or (len(word) == 1 and following[1:] == ".")
        self.abbreviations = {word.removesuffix(".") for word in known} | {*_ET_CETERA}
        self.abbreviations |= {
            word
            for word, count in stopped.items()
            if len(word) <= _LONGEST_ABBREVIATION
            and count >= max(_LEAST_COUNT, 0.6 * self.counts[word])
            and went_on[word] >= max(_LEAST_COUNT, 0.3 * count)
        }

    def is_abbreviation(self, word: str) -> bool:
        """Whether a stop after the word belongs to it, unless it ends the sentence."""
        if word.isdigit():
            return self.ordinals and len(word) <= 2
        initial = len(word) == 1 and word.isupper()
        dotted = re.fullmatch(r"(?:[^\W\d_]{1,3}\.-?)+[^\W\d_]{1,2}", word)
        return bool(initial or dotted or word in self.abbreviations)

    def spans(self, paragraph: str) -> Iterator[tuple[int, int]]:
        start = 0
        for end in _END.finditer(paragraph):
            if self._ends(paragraph[start : end.start()], end[1], end[0], end[2]):
                yield start, end.start() + len(end[0].rstrip())
                start = end.end()
        yield start, len(paragraph.rstrip())

    def _ends(self, before: str, marks: str, closing: str, following: str) -> bool:
        is_only_a_number = not re.search(r"[^\W\d_]{2}", before)
        if is_only_a_number or (")" not in closing and _IN_BRACKETS.search(before[-100:])):
            return False
        last = found[0] if (found := _LAST_WORD.search(before[-30:])) else ""
        if marks == "." and len(last) == 1 and following[1:] == ".":  # as in "d. h."
            return False
        if marks in ("...", "…") or (marks == "." and self.is_abbreviation(last)):
            is_title = last.istitle() and len(last) > 1
            in_lower_case = self.counts[following.lower()]
            is_no_name = in_lower_case >= max(_COMMON, self.counts[following])
            return following.istitle() and following.isalpha() and is_no_name and not is_title
        return following[0].isupper() or (following[0].isdigit() and len(last) > 4)


def east_asian_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    """A mark inside a title or a quotation ends no sentence."""
    balanced = paragraph.count('"') % 2 == 0 and all(
        paragraph.count(a) == paragraph.count(b) for a, b in zip(_OPENING, _CLOSING, strict=True)
    )
    start = depth = 0
    quoted, stopped_at = False, -1
    for mark in _EAST_ASIAN_END.finditer(paragraph):
        ends = False
        if mark[0] in _OPENING or (mark[0] == '"' and not quoted):
            depth += balanced
        elif mark[0] in _CLOSING or mark[0] == '"':
            depth -= balanced
            ends = stopped_at == mark.start() and mark[0] in '」』”"'
        else:
            ends, stopped_at = True, mark.end()
        quoted ^= mark[0] == '"'
        rest = paragraph[mark.end() :]
        goes_on = mark[0] != "。" and _QUOTATIVE.match(rest)
        if ends and depth <= 0 and rest.strip() and not goes_on and rest[0] not in f"{_CLOSING}。":
            yield start, mark.end()
            start = len(paragraph) - len(rest.lstrip())
    yield start, len(paragraph.rstrip())
