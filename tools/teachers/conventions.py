"""Settles the places where EWT and GUM label the same thing in two ways. EWT's way stands."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from srcy import Sentence

_LEMMAS = {("people", "NNS"): "people", ("whom", "WP"): "whom"}
# GUM tags these as `:` between clauses.
_LIKE_COMMAS = (";", "...", "…", "--", "—", "–")
# With these tags, a word's features follow from its form, except for the ones below.
_FIXED_FEATS = {("ADV", "RB"), ("DET", "DT"), ("DET", "PDT"), ("PRON", "EX"), ("PROPN", "NNP")}
_OF_THE_CONTEXT = ("ExtPos", "Typo", "Style", "Foreign")
_ASKS_OR_RELATES = re.compile("PronType=(Int|Rel)")


def settle(ewt: Sequence[Sentence], gum: Sequence[Sentence]) -> None:
    """Change both treebanks in place."""
    for sentence in (*ewt, *gum):
        _settle_words(sentence)
    usual: defaultdict[tuple[str, str, str], Counter[frozenset[str]]] = defaultdict(Counter)
    for sentence in ewt:
        for key, feats in zip(_keys(sentence), sentence.feats or (), strict=False):
            usual[key][_features(feats, contextual=False)] += 1
    for sentence in gum:
        for i, key in enumerate(_keys(sentence) if sentence.feats else ()):
            sentence.feats[i] = _as_in_ewt(key, sentence.feats[i], usual.get(key))


def _keys(sentence: Sentence) -> list[tuple[str, str, str]]:
    forms = (word.lower() for word in sentence.words)
    return list(zip(forms, sentence.upos or (), sentence.xpos or (), strict=False))


def _features(feats: str, contextual: bool) -> frozenset[str]:
    features = set(feats.split("|")) - {"_"}
    return frozenset(f for f in features if f.startswith(_OF_THE_CONTEXT) == contextual)


def _as_in_ewt(key: tuple[str, str, str], feats: str, usual: Counter[frozenset[str]] | None) -> str:
    form, upos, xpos = key
    features = _features(feats, contextual=False)
    if (upos, xpos) in _FIXED_FEATS and usual and not _ASKS_OR_RELATES.search(feats):
        ((features, _),) = usual.most_common(1)
    elif (upos, xpos) in _FIXED_FEATS:
        features -= {"Degree=Pos", "Abbr=Yes"}
    elif form in ("you", "your", "yours"):
        features -= {"Number=Sing", "Number=Plur"}
    elif "Mood=Imp" in features:
        features -= {"Person=2"}
    return "|".join(sorted(features | _features(feats, contextual=True), key=str.lower)) or "_"


def _settle_words(sentence: Sentence) -> None:
    words, lemmas, upos, xpos = sentence.words, sentence.lemmas, sentence.upos, sentence.xpos
    feats, heads, deprels = sentence.feats, sentence.heads, sentence.deprels
    if not (lemmas and upos and xpos and feats and heads and deprels):
        return
    for i, word in enumerate(words):
        form = word.lower()
        lemmas[i] = _LEMMAS.get((form, xpos[i]), lemmas[i])
        opens_name = xpos[i] == "NNP" and deprels[i] in ("amod", "compound") and heads[i] > i
        if opens_name and (form == "new" or (form == "united" and upos[i] == "VERB")):
            lemmas[i], upos[i], feats[i], deprels[i] = form.title(), "ADJ", "Degree=Pos", "amod"
        elif form == "guys" and deprels[i] == "appos" and words[heads[i] - 1].lower() == "you":
            deprels[i] = "nmod:unmarked"
        elif word in _LIKE_COMMAS and xpos[i] == ":":
            lemmas[i], xpos[i] = word, "." if i == len(words) - 1 else ","
