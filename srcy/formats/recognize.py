"""Telling a treebank or JSON from running text, by how it opens."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

_SIGNS = {
    "conllu": re.compile(
        r"[0-9]+([-.][0-9]+)?(\t[^\t\n]*){7}|#\s*(global\.columns|sent_id|newdoc id)\s*="
    ),
    "brackets": re.compile(r"\s*(\(\s*+[^\s()a-z]*+\s*+(\(|$)|\([A-Z]{1,4} [^\s()]+\)$|\*x\*)"),
    "jsonl": re.compile(r'\s*(\[\s*)?\{\s*("|$)|\[\s*$'),
}
_NAMES = {"conllu": "CoNLL-U", "brackets": "bracketed trees", "jsonl": "JSON lines"}
# The first line that is neither blank nor a comment. A CoNLL-U Plus file declares itself.
_OPENING = re.compile(r"^(?!#(?!\s*global\.columns))[^\S\n]*\S.*\n", re.MULTILINE)
_MOST = 1 << 16  # characters that are looked at


def recognized(pieces: Iterable[str]) -> tuple[str, Iterator[str]]:
    """Returns the format that the first lines show (or else "text"), and an iterator over all the
    pieces."""
    pieces, text = iter(pieces), ""
    for piece in pieces:
        text += piece
        if len(text) > _MOST or _OPENING.search(text):
            break
    line = _OPENING.search(f"{text[:_MOST]}\n")
    return (line and _format_of(line[0])) or "text", chain([text], pieces)


def wrong_format(line: str, expected: str) -> str | None:
    """Return the cause for an error if `line` belongs to a format other than `expected`."""
    found = _format_of(line)
    return None if found in (None, expected) else looks_like(str(found), expected)


def looks_like(found: str, expected: str) -> str:
    return (
        f"this looks like {_NAMES[found]}, not {_NAMES.get(expected, expected)}: name its format "
        f"with --from {found} or --from {expected}, or change the file's extension"
    )


def _format_of(line: str) -> str | None:
    return next((name for name, sign in _SIGNS.items() if sign.match(line)), None)
