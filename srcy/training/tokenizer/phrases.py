"""Extra training lines made from a language's patterns and the treebank's own sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from srcy.sentence import Sentence
from srcy.training.tokenizer.recipes import Recipes
from srcy.training.tokenizer.text import Line, token_tags

_SLOT = re.compile(r"\{(\^?)(\w+)\}")
_TOKEN = re.compile(r"( ?)([^ ·]+)")
_NOTATION = re.compile(r"[·¦{}]")
_COUNTED_PER = 10_000  # sentences
_CONTEXT = 6  # tokens
_LONGEST = 20  # tokens of a sentence that fills a slot
_LEAST_EVIDENCE = 3  # matches of `needs`
_USUAL_OPENING = 3  # sentences
_MOST_OPENINGS = 30  # with one first word


def phrase_lines(
    sentences: Sequence[Sentence],
    lines: Sequence[Line],
    recipes: Recipes,
    random: np.random.Generator,
) -> list[Line]:
    """Return paragraphs for each kind of phrase that fits the treebank's conventions."""
    tagged = [
        (line, [tags[0] for tags in token_tags(sentence)])
        for sentence, line in zip(sentences, lines, strict=True)
        if sentence.upos and not _NOTATION.search("".join(line.forms))
        if not any(" " in form for form in line.forms)
    ]
    hosts = defaultdict(list)
    for line, tags in tagged:
        for i, tag in enumerate(tags[:-1]):
            if line.gaps[i] and line.forms[i].isalnum():
                hosts[tag].append((line, i))
    fillers = _treebank_fillers(tagged, recipes.words) | recipes.words
    treebank = "\n".join(_marked(line) for line, _ in tagged)
    made = []
    for phrase in recipes.phrases:
        if phrase.needs and len(re.findall(phrase.needs, treebank)) < _LEAST_EVIDENCE:
            continue
        places = hosts[phrase.replaces] if phrase.replaces else None
        for _ in range(phrase.count * len(tagged) // _COUNTED_PER if places != [] else 0):
            pattern = phrase.patterns[random.integers(len(phrase.patterns))]
            if places:
                pattern = _in_place(pattern, *places[random.integers(len(places))])
            try:
                made += _paragraph(_filled(pattern, fillers, random))
            except KeyError:  # the treebank or the language has nothing for a slot
                continue
    return made


def _marked(line: Line, start: int = 0, end: int | None = None) -> str:
    """Write some tokens in the patterns' notation, each with the gap before it."""
    pairs = zip(line.gaps[start:end], line.forms[start:end], strict=True)
    return "".join([(gap or "·") + form for gap, form in pairs])


def _treebank_fillers(
    tagged: list[tuple[Line, list[str]]], marks: dict[str, list[str]]
) -> dict[str, list[str]]:
    inner = Counter(form for line, _ in tagged for form in line.forms[1:])
    words = defaultdict(set)
    fillers = defaultdict(list)
    for line, tags in tagged:
        for form, tag in zip(line.forms, tags, strict=True):
            is_name = form.istitle() and not inner[form.lower()]
            usual = len(form) > 2 and (is_name if tag == "PROPN" else form.islower())
            if form.isalpha() and (usual or _is_caseless(form)):
                words[tag].add(form)
        first, last = line.forms[0], line.forms[-1]
        caseless = _is_caseless(first)
        if not (first.istitle() or caseless) or last not in marks["stop"] or len(line.forms) < 3:
            continue
        # This word has a capital only when it starts a sentence.
        if caseless or inner[first.lower()] > 2 * inner[first] or tags[0] == "PRON":
            fillers["opening"].append(_marked(line, 0, _CONTEXT)[1:])
        plain = all(form.isalnum() or form in marks["comma"] for form in line.forms[:-1])
        if plain and len(line.forms) <= _LONGEST:
            name = "question" if last in marks["question_mark"] else "statement"
            fillers[name].append(_marked(line, 0, -1)[1:])
    # A word that often opens a sentence shows that one opens; a rare one may as well be a name.
    by_first = defaultdict(list)
    for opening in fillers.get("opening", []):
        by_first[re.split("[ ·]", opening)[0]].append(opening)
    for found in by_first.values():
        if len(found) >= _USUAL_OPENING:
            fillers["usual_opening"] += found[:_MOST_OPENINGS]
    return dict(fillers) | {tag: sorted(found) for tag, found in words.items()}


def _is_caseless(form: str) -> bool:
    return form.isalpha() and form.lower() == form.upper()


def _in_place(pattern: str, line: Line, i: int) -> str:
    before = _marked(line, 0, i)
    after = "" if "¦" in pattern else _marked(line, i + 1, i + 1 + _CONTEXT)
    return f"{before} {pattern}{after}"


def _filled(pattern: str, fillers: dict[str, list[str]], random: np.random.Generator) -> str:
    def fill(slot: re.Match[str]) -> str:
        if not (choices := fillers.get(slot[2])):
            raise KeyError(slot[2])
        text = _filled(choices[random.integers(len(choices))], fillers, random)
        return text[:1].upper() + text[1:] if slot[1] else text

    return _SLOT.sub(fill, pattern)


def _paragraph(marked: str) -> list[Line]:
    lines: list[Line] = []
    for part in marked.replace(" ¦", "¦ ").split("¦"):
        gaps, forms = zip(*_TOKEN.findall(part), strict=True)
        lines.append(Line(list(gaps), list(forms), {}, not lines))
    return lines
