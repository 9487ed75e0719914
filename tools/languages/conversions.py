"""Brings a treebank's systematic departures from today's UD guidelines into line, in place."""

from srcy import Sentence
from srcy.grammar.labels import ACTS_AS

_NOMINAL = ("NOUN", "PROPN", "PRON")
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "nmod", "vocative", "dislocated", "expl")
# UD lists Japanese auxiliaries under UniDic's spellings.
_AUXILIARIES = {
    "する": "為る",
    "なさる": "為さる",
    "いたす": "致す",
    "くださる": "下さる",
    "いただく": "頂く",
    "いい": "良い",
    "よい": "良い",
    "ほしい": "欲しい",
    "やすい": "易い",
    "にくい": "難い",
    "がたい": "難い",
    "みたく": "みたい",
}


def universal(sentence: Sentence) -> None:
    """A predicate has one subject, and any before it is outer. Only a predicate has obliques."""
    upos, heads, labels = sentence.upos, sentence.heads, sentence.deprels
    assert upos and heads and labels
    kinds = [label.partition(":")[0] for label in labels]
    predicates = set()
    for at in reversed(range(len(heads))):
        if kinds[at] in ("nsubj", "csubj") and not labels[at].endswith(":outer"):
            if heads[at] in predicates and kinds[at] == "nsubj":  # few languages have csubj:outer
                labels[at] = "nsubj:outer"
            predicates.add(heads[at])
    predicates |= {head for head, kind in zip(heads, kinds, strict=True) if kind == "cop"}
    for at, head in enumerate(heads):
        is_nominal = upos[head - 1] in _NOMINAL and kinds[head - 1] in _ARGUMENTS
        if kinds[at] == "obl" and is_nominal and head not in predicates:
            labels[at] = "nmod"


def spanish(sentence: Sentence) -> None:
    """The "ir" of "va a llover" is a verb, and a fixed expression says which UPOS it acts as."""
    upos, heads, labels = sentence.upos, sentence.heads, sentence.deprels
    assert upos and heads and labels
    for at, lemma in enumerate(sentence.lemmas or ()):
        if upos[at] == "AUX" and lemma in ("ir", "tener"):
            upos[at], main = "VERB", heads[at] - 1
            if labels[at] == "aux" and at < main:
                for other, head in enumerate(heads):
                    is_outside = other < at or (other > main and labels[other] == "punct")
                    if head == main + 1 and is_outside:
                        heads[other] = at + 1
                heads[at], labels[at] = heads[main], labels[main]
                heads[main], labels[main] = at + 1, "xcomp"
            elif labels[at] in ("aux", "cop"):
                labels[at] = "dep"
    feats = sentence.feats or ["_"] * len(heads)
    for at in {head - 1 for head, label in zip(heads, labels, strict=True) if label == "fixed"}:
        if (tag := ACTS_AS.get(labels[at], upos[at])) != upos[at] and "ExtPos" not in feats[at]:
            features = {*feats[at].split("|"), f"ExtPos={tag}"} - {"_"}
            feats[at] = "|".join(sorted(features, key=str.lower))
            sentence.feats = feats
    universal(sentence)


def russian(sentence: Sentence) -> None:
    """GSD has XPOS of its own, where Taiga has none, or else copies of UPOS."""
    sentence.xpos = None
    upos, feats = sentence.upos, sentence.feats
    for at, tag in enumerate(upos or ()):
        if feats and tag in ("PRON", "DET"):
            feats[at] = feats[at].replace("Polarity=Neg", "PronType=Neg")
    universal(sentence)


def japanese(sentence: Sentence) -> None:
    assert sentence.upos and sentence.lemmas
    pairs = zip(sentence.upos, sentence.lemmas, strict=True)
    sentence.lemmas = [
        _AUXILIARIES.get(lemma, lemma) if upos == "AUX" else lemma for upos, lemma in pairs
    ]
    universal(sentence)


def korean(sentence: Sentence) -> None:
    upos, heads, labels = sentence.upos, sentence.heads, sentence.deprels
    assert upos and heads and labels
    for at, (tag, head, label) in enumerate(zip(upos, heads, labels, strict=True)):
        if label == "det:poss":
            labels[at] = "nmod:poss"
        elif label == "advmod" and tag in (*_NOMINAL, "NUM"):
            labels[at] = "obl"
        elif label == "appos" and at < head:
            labels[at] = "nmod"
        elif label == "mark" and tag == "NOUN":
            upos[at] = "SCONJ"
        elif label in ("aux", "cop"):
            # With its endings, a lemma is none of UD's auxiliaries. These two are rare, as the
            # treebank has nearly all of its auxiliaries as flat verbs.
            upos[at], labels[at] = "VERB", "flat" if head <= at else "dep"
    universal(sentence)
