"""Making text safe to show, and judging its width and direction without a font."""

import re
from unicodedata import bidirectional, category, east_asian_width

# Characters that control a terminal, break a line or reorder text, and those that XML forbids.
# Joiners are safe, and Persian words and emoji need them.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Upper bounds for Helvetica and its look-alikes, in ems.
_EMS = {
    **dict.fromkeys(map(chr, range(128)), 0.59),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZ&w", 0.78),
    **dict.fromkeys("MWm@%", 1.0),
    **dict.fromkeys("Ifijlrt !\"'(),-./:;[\\]`{|}", 0.35),
}
_WIDEST_EMS = 1.25  # an emoji


def visible(text: str) -> str:
    r"""Escape each unsafe character as Python does, such as `\x1b`."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def columns(text: str) -> int:
    """The cells that a terminal gives to a label."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def ems(text: str) -> float:
    """The room to leave for text in a sans-serif font."""
    return sum(_EMS.get(character) or _other_ems(character) for character in text)


def direction(text: str) -> int:
    """1 if the first letter is left-to-right, -1 if it is right-to-left, and 0 if there is no
    letter."""
    kinds = (kind for kind in map(bidirectional, text) if kind in ("L", "R", "AL"))
    return {"L": 1, "": 0}.get(next(kinds, ""), -1)


def _cells(character: str) -> int:
    # The vowels and finals of decomposed Hangul join their syllable's first letter.
    if category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if east_asian_width(character) in "WF" else 1


def _other_ems(character: str) -> float:
    cells = _cells(character)
    if category(character) in ("So", "Cn"):  # emoji, and those newer than Python's tables
        return _WIDEST_EMS
    # The alphabets from Latin to Arabic are narrow. Those of Asia are about as wide as tall.
    return cells * 0.7 if character < "\u0900" and not character.isupper() else min(cells, 1)
