"""Copies of French sentences that address `tu`, a word that Sequoia and FQB never have."""

import copy
import re
from collections.abc import Iterable, Iterator

from srcy import Sentence

_OWN = {"je": "tu", "j'": "tu", "-je": "-tu", "me": "te", "m'": "t'", "moi": "toi"}
_POSSESSIVE = {"mon": "ton", "ma": "ta", "mes": "tes"}
_SUBJECT = re.compile("(-)?(?:t-)?(?:il|elle|on)")
_IMPERSONAL = ("y", "faut", "existe", "agit")
_REFLEXIVE = {"se": "te", "s'": "t'"}
_IRREGULAR = {"suis": "es", "est": "es", "ai": "as", "vais": "vas", "puis": "peux"}
# The first that matches turns a first or third person singular into the second.
_ENDINGS = [("(?<=[ae]u)t$", "x"), ("ai$", "as"), ("ît$", "is"), ("(?<!e)t$", "s")]


def second_person_copies(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Of those in the first person singular, or with a subject `il`, `elle` or `on`."""
    for sentence in sentences:
        changes = dict(_first_person(sentence)) or dict(_third_person(sentence))
        # Before `tu`, the word of "qu'il" would have its vowel back.
        if changes and not any(
            new == "tu" and sentence.words[at - 1].endswith("'") for at, new in changes.items()
        ):
            yield _changed(sentence, changes)


def _conjugated(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    for ending, new in _ENDINGS:
        if re.search(ending, verb):
            return re.sub(ending, new, verb)
    return verb if verb.endswith(("s", "x")) else f"{verb}s"


def _has(sentence: Sentence, at: int, *features: str) -> bool:
    return sentence.feats is not None and set(features) <= set(sentence.feats[at].split("|"))


def _first_person(sentence: Sentence) -> Iterator[tuple[int, str]]:
    for at, word in enumerate(map(str.lower, sentence.words)):
        if word in _POSSESSIVE:
            yield at, _POSSESSIVE[word]
        elif _has(sentence, at, "Person=1", "Number=Sing", "VerbForm=Fin"):
            yield at, _conjugated(word)
        elif _has(sentence, at, "Person=1") and word in _OWN:
            yield at, _OWN[word]


def _third_person(sentence: Sentence) -> Iterator[tuple[int, str]]:
    assert sentence.heads and sentence.deprels
    words = [word.lower() for word in sentence.words]
    for at, label in enumerate(sentence.deprels):
        if label.startswith("nsubj") and (found := _SUBJECT.fullmatch(words[at])):
            head = sentence.heads[at] - 1
            clause = head, *sentence.children(head)
            # FQB has the `il` of "il y a" as a subject. Conjoined verbs may or may not share one.
            if any(words[n] in _IMPERSONAL or sentence.deprels[n] == "conj" for n in clause):
                continue
            yield at, f"{found[1] or ''}tu"
            for other in clause:
                agrees = other == head or sentence.deprels[other].startswith(("aux", "cop"))
                if agrees and _has(sentence, other, "VerbForm=Fin"):
                    yield other, _conjugated(words[other])
                elif _has(sentence, other, "Reflex=Yes") and words[other] in _REFLEXIVE:
                    yield other, _REFLEXIVE[words[other]]


def _changed(sentence: Sentence, changes: dict[int, str]) -> Sentence:
    assert sentence.feats and sentence.lemmas and sentence.upos and sentence.text
    changed = copy.copy(sentence)
    changed.words, changed.lemmas, changed.feats = (
        [*sentence.words],
        [*sentence.lemmas],
        [*sentence.feats],
    )
    changed.misc = None
    for at, new in changes.items():
        changed.words[at] = new.capitalize() if sentence.words[at][0].isupper() else new
        changed.feats[at] = re.sub("Person=[13]", "Person=2", changed.feats[at])
        if sentence.upos[at] == "PRON":
            changed.lemmas[at] = "toi"
            changed.feats[at] = re.sub(r"Gender=\w+\|", "", changed.feats[at])
    pieces, at, end = [], 0, 0
    for token in sentence.tokens:
        new = changed.words[at] if at in changes else token.text
        space = " " * (token.text.endswith("'") and not new.endswith("'"))
        pieces += [sentence.text[end : token.start], new, space]
        at, end = at + len(token.words), token.end
    changed.text = "".join(pieces)
    return changed
