"""Telling formats apart by a line, for files whose names are silent or wrong."""

import re

_SIGNS = {
    "conllu": re.compile(r"#\s*(sent_id|text|newdoc|newpar)\b|[0-9]+([-.][0-9]+)?(\t[^\t]*){7}"),
    "brackets": re.compile(r"\s*(\(\s*+[^\s()]*+\s*+(\(|$)|\([^\s()]+ [^\s()]+\)\s*$|\*x\*)"),
    "jsonl": re.compile(r'\s*\{\s*"'),
}
_NAMES = {"conllu": "CoNLL-U", "brackets": "bracketed trees", "jsonl": "JSON lines"}


def format_of_line(line: str) -> str | None:
    """Return the format that a file with this opening line is in, or None."""
    return next((name for name, sign in _SIGNS.items() if sign.match(line)), None)


def wrong_format(line: str, expected: str) -> str | None:
    """Return the cause for an error if `line` belongs to a format other than `expected`."""
    found = format_of_line(line)
    if found is None or found == expected:
        return None
    return (
        f"this looks like {_NAMES[found]}, not {_NAMES[expected]}: give the format as {found} "
        f"(--from {found}), or change the file's extension"
    )


def excerpt(text: str) -> str:
    """Quote the start of `text` for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")
