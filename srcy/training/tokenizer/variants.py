"""Extra training lines for abbreviations, of which a treebank has too few."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from srcy.training.tokenizer.recipes import Recipes
from srcy.training.tokenizer.text import Line

_COPIES = 12  # of each token
_LEAST_ENDINGS = 40
_OPENING = 6  # tokens
_LEAST_SEEN = 2  # different tokens of a group


def variant_lines(
    lines: Sequence[Line], recipes: Recipes, random: np.random.Generator
) -> list[Line]:
    """Return altered copies of some lines, in paragraphs of their own."""
    swapped = _swapped(lines, recipes.swaps, random)
    endings = _abbreviated_endings([*lines, *swapped], recipes.words["connective"], random)
    endings += _short_endings(lines, max(len(swapped), _LEAST_ENDINGS), random)
    openings = _plain_openings(lines, recipes.words["capitalized"])
    if not openings:
        return swapped
    pairs = []
    for ending in endings:
        opening = openings[random.integers(len(openings))]
        pairs.append(replace(ending, opens_paragraph=True))
        pairs.append(replace(opening, gaps=[" ", *opening.gaps[1:]], opens_paragraph=False))
    return swapped + pairs


def _swapped(
    lines: Sequence[Line], groups: list[list[str]], random: np.random.Generator
) -> list[Line]:
    """Return copies of lines, each with one token replaced by another of its group."""
    numbers = {form: number for number, group in enumerate(groups) for form in group}
    places: list[list[tuple[Line, int]]] = [[] for _ in groups]
    for line in lines:
        for i, form in enumerate(line.forms[:-1]):
            if form in numbers:
                places[numbers[form]].append((line, i))
    variants = []
    for group, found in zip(groups, places, strict=True):
        if len({line.forms[i] for line, i in found}) < _LEAST_SEEN:
            continue
        for form in group:
            for choice in random.permutation(len(found))[:_COPIES]:
                line, i = found[choice]
                forms = [*line.forms[:i], form, *line.forms[i + 1 :]]
                variants.append(replace(line, forms=forms, opens_paragraph=True))
    return variants


def _abbreviated_endings(
    lines: Sequence[Line], connectives: list[str], random: np.random.Generator
) -> list[Line]:
    """Return lines cut off after an abbreviation, whose stop then ends the sentence as well.

    A title such as "Dr." cannot end one. It is known by the capital that always follows it.
    """
    places: dict[str, list[tuple[Line, int]]] = {}
    for line in lines:
        for i, form in enumerate(line.forms[:-1]):
            if i > 1 and form[-1] == "." != line.forms[i - 1][-1] and form[0].isalpha():
                places.setdefault(form, []).append((line, i))
    endings = []
    for form, found in places.items():
        followers = [line.forms[i + 1] for line, i in found]
        loose = sum(not (word[0].isupper() or word[0].isdigit()) for word in followers)
        initial = len(form) == 2 and form.isupper()
        if not initial and (loose < 0.3 * len(found) or form in connectives):
            continue
        for choice in random.permutation(len(found))[: _COPIES // 2]:
            line, i = found[choice]
            # A lone capital at the end of a sentence is no initial: "vitamin C."
            last, gaps = ([form[0], "."], [""]) if initial else ([form], [])
            endings.append(Line(line.gaps[: i + 1] + gaps, line.forms[:i] + last, {}, True))
    return endings


def _short_endings(lines: Sequence[Line], count: int, random: np.random.Generator) -> list[Line]:
    """Return lines that end with a number or a short word, not an abbreviation: "Go." """
    words = Counter(
        form.capitalize()
        for line in lines
        for form, following in pairwise(line.forms)
        if (2 <= len(form) <= 5 and form.isalpha() and following != ".") or form.isdigit()
    )
    hosts = [line for line in lines if line.forms[-1] == "." and len(line.forms) > 1]
    if not hosts or not words:
        return []
    names = list(words)
    chances = np.sqrt(list(words.values())) / [max(len(name), 2) ** 2 for name in names]
    endings = []
    for choice in random.choice(len(names), count, p=chances / chances.sum()):
        host = hosts[random.integers(len(hosts))]
        kept = len(host.forms) - 2 if random.random() < 0.7 else 0
        gaps = [*host.gaps[:kept], " ", ""]
        endings.append(Line(gaps, [*host.forms[:kept], names[choice], "."], {}, True))
    return endings


def _plain_openings(lines: Sequence[Line], capitalized: list[str]) -> list[Line]:
    """Return the first few tokens of the lines whose first word is otherwise in lower case."""
    inner = Counter(form for line in lines for form in line.forms[1:])
    return [
        Line(line.gaps[:_OPENING], line.forms[:_OPENING], {}, False)
        for line in lines
        if inner[line.forms[0].lower()] > 4 * inner[line.forms[0]] or line.forms[0] in capitalized
    ]
