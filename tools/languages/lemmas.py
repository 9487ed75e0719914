"""Lemmas for model-labelled text, which the teacher does not give, and a model's lexicon.

A word that the treebank has keeps its lemma there. For any other, the candidates come from the
treebank's changes of spelling and from a list. Each is weighed by how usual its change is for the
word's tags, and by what shows that it is a word: the treebank, the list or the text itself.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from srcy import Sentence
from srcy._core.text.plain import plain
from srcy.model.lemmas import find_change

from .lemma_lists import Entries

OPEN = ("ADJ", "ADV", "NOUN", "PROPN", "VERB")
NO_LEMMA = "_"
# How much likelier a candidate is: if the list gives it for this form; if it is a lemma of this
# UPOS in the treebank or the text; if the list has it with this UPOS, or with none; or otherwise.
_PAIRED, _ATTESTED, _LISTED, _WORD, _UNKNOWN = 3000, 1, 0.3, 0.1, 0.003
_UNSEEN_CHANGE = 0.001
_LEAST_SCORE = 0.0015
_BACK_OFF = 2  # the weight, in words, of what is usual for the UPOS whatever its features
_UNINFLECTED = 0.9  # the share of a tag's words that are their own lemmas, if any new one is
_LEAST_SHARE = 0.3  # of the evidence for a listed lemma's UPOS
_ENDING = 4  # characters

Key = tuple[str, str]  # UPOS and FEATS
Word = tuple[str, str, str]  # form, UPOS and FEATS


def words_of(sentence: Sentence) -> Iterator[Word]:
    feats = sentence.feats or ["_"] * len(sentence.words)
    return zip(map(plain, sentence.words), sentence.upos or (), feats, strict=False)


class Lemmas:
    def __init__(
        self, treebank: Iterable[Sentence], text: Iterable[Sentence], listed: Entries
    ) -> None:
        self._gold: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._changes: defaultdict[Key | str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._attested: defaultdict[str, set[str]] = defaultdict(set)  # by UPOS
        self._capitalized = {"PROPN"}  # the UPOS whose lemmas are
        self._learn(treebank)
        self._words = Counter(word for sentence in text for word in words_of(sentence))
        for form, upos, feats in self._words:
            changes = self._changes[upos, feats]
            if upos in OPEN and changes["", ""] > _UNINFLECTED * (changes.total() + 0.5):
                self._attested[upos].add(self._cased(form, upos))
        self._pairs: defaultdict[str, set[str]] = defaultdict(set)  # by form, in lower case
        self._upos: defaultdict[str, set[str]] = defaultdict(set)  # by listed lemma
        self._add_list(listed)
        self.lemma = functools.cache(self._lemma)

    def add(self, sentence: Sentence) -> None:
        sentence.lemmas = [self.lemma(*word) for word in words_of(sentence)]

    def lexicon(self, frequencies: Mapping[str, float], limit: int) -> str:
        """The setting's file, from the listed lemmas of the `limit` most frequent forms.

        Forms that no usual change takes to their lemma are given with it.
        """
        lines = set()
        forms = sorted(self._pairs.keys() & frequencies.keys(), key=lambda f: (-frequencies[f], f))
        for form in forms[:limit]:
            for lemma in self._pairs[form]:
                for upos in self._upos[lemma].intersection(OPEN):
                    lines.add(f"{lemma}\t{upos}\n")
                    if self._is_irregular(form, lemma, upos):
                        lines.add(f"{form}\t{lemma}\t{upos}\n")
        return "".join(sorted(lines))

    def _is_irregular(self, form: str, lemma: str, upos: str) -> bool:
        """Such an entry overrules the network, so it must leave no doubt."""
        rivals = {x for word in (form, lemma.lower()) for x in self._pairs[word] - {lemma}}
        return (
            self._upos[lemma] == {upos} != {"PROPN"}
            and not any(upos in self._upos[rival] for rival in rivals)
            and self._changes[upos][find_change(form, lemma.lower(), True)] < 2
        )

    def _learn(self, treebank: Iterable[Sentence]) -> None:
        for sentence in treebank:
            for word, lemma in zip(words_of(sentence), sentence.lemmas or (), strict=False):
                if lemma != NO_LEMMA:
                    self._gold[word[0].lower(), *word[1:]][lemma] += 1
        for (form, upos, feats), lemmas in list(self._gold.items()):
            self._gold[form, upos].update(lemmas)
            lemma = lemmas.most_common(1)[0][0]
            self._attested[upos].add(lemma)
            change = find_change(form, lemma.lower(), True)
            self._changes[upos, feats][change] += 1
            self._changes[upos][change] += 1
        self._capitalized |= {
            upos
            for upos, lemmas in self._attested.items()
            if 2 * sum(lemma[0].isupper() for lemma in lemmas) > len(lemmas)
        }

    def _add_list(self, listed: Entries) -> None:
        forms: defaultdict[str, set[str]] = defaultdict(set)  # of each lemma with no UPOS
        for form, lemma, upos in listed:
            if " " not in form and " " not in lemma:
                self._pairs[form.lower()].add(lemma)
                self._pairs[lemma.lower()].add(lemma)
                self._upos[lemma].update([upos] if upos else [])
                if not upos and form != lemma:
                    forms[lemma].add(form.lower())
        # Lemmas that end and inflect alike share a UPOS, which those in the text show.
        shapes = {lemma: _shapes(lemma, some) for lemma, some in forms.items()}
        seen: defaultdict[tuple, Counter[str]] = defaultdict(Counter)
        for upos in OPEN:
            for lemma in self._attested[upos] & shapes.keys():
                for shape in shapes[lemma]:
                    seen[shape][upos] += 1
        for lemma, of_lemma in shapes.items():
            counts = next((seen[x] for x in of_lemma if seen[x].total() >= 5), Counter[str]())
            self._upos[lemma] |= {
                u for u, n in counts.items() if n >= _LEAST_SHARE * counts.total()
            }

    def _can_be(self, lemma: str, upos: str) -> bool:
        return upos in self._upos[lemma] or (
            not self._upos[lemma] and lemma in self._attested[upos]
        )

    def _cased(self, word: str, upos: str) -> str:
        if upos == "PROPN":
            return word
        return word.capitalize() if upos in self._capitalized else word.lower()

    def _lemma(self, form: str, upos: str, feats: str) -> str:
        low = form.lower()
        if upos != "PROPN" and (known := self._gold.get((low, upos, feats))):
            return known.most_common(1)[0][0]
        if upos != "PROPN" and upos not in OPEN:
            known = self._gold.get((low, upos))
            listed = self._pairs.get(low, set()) & self._attested[upos] if upos == "AUX" else ()
            return known.most_common(1)[0][0] if known else min(listed, default=NO_LEMMA)
        if not form.replace("-", "").isalpha() or (form.isupper() and len(form) > 1):
            return NO_LEMMA
        cased = form if upos in self._capitalized and form[0].isupper() else self._cased(form, upos)
        paired = {lemma for lemma in self._pairs.get(low, ()) if self._can_be(lemma, upos)}
        paired |= {*self._gold.get((low, upos), ())} if upos != "PROPN" else set()
        candidates = paired | {cased, *self._by_ending(cased, upos)}
        of_tag, of_upos = self._changes[upos, feats], self._changes[upos]

        def score(lemma: str) -> float:
            change = find_change(low, lemma.lower(), True)
            usual = _BACK_OFF * of_upos[change] / (self._n_changes(upos) or 1)
            chance = (of_tag[change] + usual) / (of_tag.total() + _BACK_OFF)
            listed = self._upos.get(lemma)
            evidence = _UNKNOWN if listed is None else _LISTED if upos in listed else _WORD
            evidence = _ATTESTED if lemma in self._attested[upos] else evidence
            # "Köpfen" is listed as a lemma, but with a plural's tags it is a form of "Kopf".
            is_paired = lemma in paired and (lemma.lower() != low or chance > 0.5)
            return (chance + _UNSEEN_CHANGE) * (_PAIRED if is_paired else evidence)

        best, lemma = max((score(lemma), lemma) for lemma in candidates)
        return lemma if best >= _LEAST_SCORE else NO_LEMMA

    @functools.cache  # noqa: B019 - there is one of these in a run
    def _n_changes(self, upos: str) -> int:
        return self._changes[upos].total()

    @functools.cache  # noqa: B019
    def _endings(self, upos: str) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for change in self._changes[upos]:
            if len(change) == 2:
                endings[change[0]].append(change[1])
        return endings

    def _by_ending(self, word: str, upos: str) -> Iterator[str]:
        endings = self._endings(upos)
        for cut in range(2, len(word) + 1):
            yield from (word[:cut] + new for new in endings.get(word[cut:], ()))


def _shapes(lemma: str, forms: set[str]) -> list[tuple]:
    """What describes its paradigm, from the most telling to the least."""
    size, capital = min(len(forms), 6), lemma[0].isupper()
    return [(lemma[-n:], size, capital) for n in range(_ENDING, 0, -1)]
