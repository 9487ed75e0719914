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
# A candidate's score is the chance of its change, times one of these: if it is a lemma of this
# UPOS in the treebank or the text; if the list has it with this UPOS, or with none; or otherwise.
_ATTESTED, _LISTED, _WORD, _UNKNOWN = 1, 0.3, 0.1, 0.003
# The list's own lemma for the form scores this, and a multiple of that chance. The list has only
# one for a form, so it can lose to a usual change that gives an attested lemma.
_PAIRED, _PAIRED_CHANCE = 0.4, 5
_UNSEEN_CHANGE, _LISTED_CHANGE = 0.001, 0.01  # the chances of those that the treebank lacks
_LEAST_SCORE = 0.0015
_BACK_OFF = 2  # the weight, in words, of what is usual for the UPOS whatever its features
_UNINFLECTED = 0.9  # the share of a tag's words that are their own lemmas, if any new one is
_LEAST_SHARE = 0.3  # of the evidence for a listed lemma's UPOS
_ENOUGH = 5  # words, to show what is usual
_ENDING = 4  # characters

Key = tuple[str, str]  # UPOS and FEATS
Endings = defaultdict[str, set[str]]  # what each can become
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
        self._endings = defaultdict[str, Endings](lambda: defaultdict(set))  # by UPOS
        self._listed_endings = defaultdict[str, Endings](lambda: defaultdict(set))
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
            if len(change) == 2:
                self._endings[upos][change[0]].add(change[1])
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
            counts = next((seen[x] for x in of_lemma if seen[x].total() >= _ENOUGH), Counter[str]())
            self._upos[lemma] |= {
                u for u, n in counts.items() if n >= _LEAST_SHARE * counts.total()
            }
        for upos in OPEN:
            lemmas = (x for x in self._attested[upos] & forms.keys() if self._upos[x] == {upos})
            changes = Counter(find_change(f, x.lower(), False) for x in lemmas for f in forms[x])
            for old, new in (change for change, count in changes.items() if count >= 2):
                self._listed_endings[upos][old].add(new)

    def _can_be(self, lemma: str, upos: str) -> bool:
        listed = self._upos.get(lemma)
        return upos in listed if listed else lemma in self._attested[upos]

    def _cased(self, word: str, upos: str) -> str:
        if upos == "PROPN":
            return word
        return word.capitalize() if upos in self._capitalized else word.lower()

    def _lemma(self, form: str, upos: str, feats: str) -> str:
        low = form.lower()
        if upos != "PROPN" and (known := self._gold.get((low, upos, feats))):
            return known.most_common(1)[0][0]
        if upos not in OPEN and (known := self._gold.get((low, upos))):
            return known.most_common(1)[0][0]
        if upos not in OPEN:
            return self.lemma(form, "VERB", feats) if upos == "AUX" else NO_LEMMA
        if not form.replace("-", "").isalpha() or (form.isupper() and len(form) > 1):
            return NO_LEMMA
        cased = form if upos in self._capitalized and form[0].isupper() else self._cased(form, upos)
        paired = {lemma for lemma in self._pairs.get(low, ()) if self._can_be(lemma, upos)}
        paired |= {*self._gold.get((low, upos), ())} if upos != "PROPN" else set()
        as_listed = {
            x for x in _changed(cased, self._listed_endings[upos]) if self._can_be(x, upos)
        }
        candidates = paired | as_listed | {cased, *_changed(cased, self._endings[upos])}
        of_tag, of_upos = self._changes[upos, feats], self._changes[upos]

        def score(lemma: str) -> float:
            change = find_change(low, lemma.lower(), True)
            usual = _BACK_OFF * of_upos[change] / (self._n_changes(upos) or 1)
            chance = (of_tag[change] + usual) / (of_tag.total() + _BACK_OFF)
            if lemma == cased and of_tag.total() >= _ENOUGH and not of_tag[change]:
                return 0  # a finite verb, say, is not its own lemma
            listed = self._upos.get(lemma)
            evidence = _UNKNOWN if listed is None else _LISTED if upos in listed else _WORD
            evidence = _ATTESTED if lemma in self._attested[upos] else evidence
            # "Köpfen" is listed as a lemma, but with a plural's tags it is a form of "Kopf".
            if lemma in paired and (lemma.lower() != low or chance > 0.5):
                return _PAIRED + _PAIRED_CHANCE * chance
            least = _LISTED_CHANGE if lemma in as_listed and lemma != cased else _UNSEEN_CHANGE
            return (chance + least) * evidence * (0.5 if paired and lemma == cased else 1)

        best, lemma = max((score(lemma), lemma) for lemma in candidates)
        return lemma if best >= _LEAST_SCORE else NO_LEMMA

    @functools.cache  # noqa: B019 - there is one of these in a run
    def _n_changes(self, upos: str) -> int:
        return self._changes[upos].total()


def _changed(word: str, endings: Endings) -> Iterator[str]:
    for cut in range(1, len(word) + 1):
        yield from (word[:cut] + new for new in endings.get(word[cut:], ()))


def _shapes(lemma: str, forms: set[str]) -> list[tuple]:
    """What describes its paradigm, from the most telling to the least."""
    size, capital = min(len(forms), 6), lemma[0].isupper()
    return [(lemma[-n:], size, capital) for n in range(_ENDING, 0, -1)]
