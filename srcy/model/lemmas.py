"""Lemma rules: a change of case, then a change of spelling, with tabs between their parts.

Most changes are one ending for another: `Cities` to `city` is `lower ies y`. Any other is a run of
edits, each of which keeps some characters and then replaces a piece. One keeps `*`, as many as the
rest leave: `opgebeld` to `op_bellen` is `lower* 2 ge _ * d len`.
"""

import os
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from srcy._core.text.casing import Case, recased

Change = tuple[str, ...]  # the old ending and the new, or three parts for each edit

_CASES = {case.name.lower(): case for case in Case}
_EDITS = "*"
UNCHANGED = "keep\t\t"
_LONGEST = 50  # characters in a word, and in a piece of an edit, whose bytes one byte then counts
_KEPT = re.compile(r"\*|[1-4]?[0-9]")
# From this code point on, a character is a syllable or a word, so even one shared one is
# meaningful.
_SYLLABIC = "\u3040"


def find_rule(word: str, lemma: str, edits: bool = False) -> str:
    """The rule from form to lemma that adds the fewest characters. `cats` and `Cats` get the same
    rule."""
    changes: dict[str, str] = {}
    for name, case in _CASES.items():
        changes.setdefault(recased(word, case), name)
    found = [(name, find_change(cased, lemma, edits)) for cased, name in changes.items()]
    name, change = min(found, key=lambda pair: _added(pair[1]))
    return "\t".join([name + _EDITS * (len(change) > 2), *change])


def find_change(word: str, lemma: str, edits: bool) -> Change:
    """The change from form to lemma. With `edits`, shared parts after the first difference are kept
    too."""
    stem = len(os.path.commonprefix([word, lemma]))  # noqa: RUF071  (of characters)
    old, new = word[stem:], lemma[stem:]
    if not (edits and set(old) & set(new) and max(len(word), len(lemma)) < _LONGEST):
        return old, new
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    shared = [
        (stem + at, stem + to, size)
        for at, to, size in matcher.get_matching_blocks()
        if size > 1 or (size and old[at] >= _SYLLABIC)
    ]
    if not shared or "\t" in word + lemma:
        return old, new
    kept = [(0, 0, stem), *shared]
    longest = max(kept, key=lambda block: block[2])
    parts: list[str] = []
    for block, after in zip(kept, [*shared, (len(word), len(lemma), 0)], strict=True):
        at, to, size = block
        count = "*" if block is longest else str(size)
        parts += [count, word[at + size : after[0]], lemma[to + size : after[1]]]
    return tuple(parts)


def split_rule(rule: str) -> tuple[Case, Change]:
    """A rule's parts. Raises ValueError or KeyError if it is not a valid rule."""
    name, _, rest = rule.partition("\t")
    change = tuple(rest.split("\t", -1 if name.endswith(_EDITS) else 1))
    if not is_change(change):
        raise ValueError("a lemma rule is malformed")
    return _CASES[name.removesuffix(_EDITS)], change


def is_change(parts: Sequence[str]) -> bool:
    return len(parts) == 2 or (
        len(parts) % 3 == 0
        and parts[::3].count("*") == 1
        and all(map(_KEPT.fullmatch, parts[::3]))
        and max(map(len, parts)) <= _LONGEST
    )


def _added(change: Change) -> int:
    return len(change[1]) if len(change) == 2 else sum(map(len, change[2::3]))
