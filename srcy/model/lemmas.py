"""Lemma rules: a change of case, then one ending for another. `Cities` to `city` lowers the
word and puts `y` for `ies`. A rule is stored as those three parts, joined by tabs."""

import os
from collections.abc import Callable

_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "keep": str,
    "capital": str.capitalize,
    "upper": str.upper,
}
UNCHANGED = "keep\t\t"


def find_rule(word: str, lemma: str) -> str:
    """The rule that replaces the least. On a tie, `cats` shares its rule with `Cats`."""
    rules = []
    for case, recase in _CASES.items():
        cased = recase(word)
        stem = len(os.path.commonprefix([cased, lemma]))  # noqa: RUF071  (of characters)
        rules.append((case, cased[stem:], lemma[stem:]))
    return "\t".join(min(rules, key=lambda rule: len(rule[2])))


def split_rule(rule: str) -> tuple[Callable[[str], str], str, str]:
    case, old, new = rule.split("\t", 2)
    return _CASES[case], old, new
