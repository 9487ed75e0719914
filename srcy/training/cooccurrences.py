"""Counts what gold sentences have, to learn which combinations never occur.

A combination is barred if it never occurs and its expected count is at least 0.5.
"""

import operator
from collections import Counter, defaultdict
from dataclasses import replace

from srcy._core.text.casing import Case, recased
from srcy.model.lemma_lexicon import LemmaLexicon, unpacked
from srcy.model.restrictions import KINDS, Pairs, Restrictions
from srcy.model.vocabulary import NO_TAG, Vocabulary
from srcy.sentence import Sentence

# These thresholds were chosen on dev data.
_LEAST_EXPECTED = 0.5
# A tag or a label is functional, or closed, if at most this share of its uses have a lemma seen
# once.
_FUNCTIONAL, _CLOSED = 0.04, 0.0002
# Between open classes, such as amod and NOUN, a new pair is as often the tagger's fault as the
# parser's. So a pair is barred only if one of these places in it is functional.
_FUNCTIONAL_PLACES = {"tag": (0, 1), "leaf_tag": (0,), "head_tag": (1,), "dependent": (0,)}
_PENN_VERBS = frozenset(["MD", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])


class Cooccurrences:
    """Counts whole contexts, which is quick, and takes them apart into pairs only at the end."""

    def __init__(self) -> None:
        self._words: Counter[tuple[str, str, str, str]] = Counter()  # UPOS, label, lemma, form
        self._feats: Counter[tuple[str, str]] = Counter()
        # A word's label and UPOS, whether it is left of its head, and its dependents' labels.
        self._families: Counter[tuple[str, str, bool, tuple[str, ...]]] = Counter()

    def add(self, sentence: Sentence) -> None:
        """Counts a sentence, which must have a dependency tree."""
        heads, labels = sentence.heads or [], sentence.deprels or []
        upos = sentence.upos or [NO_TAG] * len(heads)
        self._feats.update(zip(upos, sentence.feats or (), strict=False))
        self._words.update(zip(upos, labels, sentence.lemmas or (), sentence.words, strict=False))
        below: list[list[str]] = [[] for _ in range(len(heads) + 1)]
        for head, label in zip(heads, labels, strict=True):
            below[head].append(label)
        left = map(operator.lt, range(1, len(heads) + 1), heads)
        self._families.update(zip(labels, upos, left, map(tuple, below[1:]), strict=True))

    def pairs(self) -> dict[str, Counter[tuple[str, str]]]:
        """How often each pair of each kind has occurred."""
        pairs: dict[str, Counter[tuple[str, str]]] = {kind: Counter() for kind in KINDS}
        for (upos, feats), count in self._feats.items():
            for feature in feats.split("|"):
                pairs["feature"][upos, feature] += count
        for (label, upos, left, labels), count in self._families.items():
            pairs["tag"][label, upos] += count
            pairs["side"][label, "left" if left else "right"] += count
            if not labels:
                pairs["leaf_tag"][label, upos] += count
            below = Counter(labels)
            for one, number in below.items():
                pairs["head_tag"][one, upos] += count * number
                pairs["dependent"][label, one] += count * number
                for other in below:
                    if other != one or number > 1:
                        pairs["sibling"][one, other] += count
        return pairs

    def restrictions(
        self, inherited: Restrictions | None = None, lexicon: LemmaLexicon | None = None
    ) -> Restrictions:
        """With `inherited`, for fine-tuning: the parent's restrictions that the new sentences do
        not break."""
        seen = self.pairs()
        if inherited is not None:
            return Restrictions(
                {kind: pairs - seen[kind].keys() for kind, pairs in inherited.never.items()},
                self._widened(inherited.tag_words, 0),
                self._widened(inherited.label_words, 1),
            )
        functional = {
            name
            for column in (0, 1)
            for name, uses in self._lemmas(column).items()
            if _novelty(uses) <= _FUNCTIONAL
        }
        never = {kind: _never(kind, seen) for kind in KINDS}
        for kind, places in _FUNCTIONAL_PLACES.items():
            never[kind] = frozenset(
                p for p in never[kind] if any(p[i] in functional for i in places)
            )
        never = {kind: pairs for kind, pairs in never.items() if pairs}
        return Restrictions(never, self._closed(0, lexicon), self._closed(1, lexicon))

    def _lemmas(self, column: int) -> dict[str, Counter[str]]:
        """For each UPOS (column 0) or label (1), how often each lemma had it."""
        lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        for key, count in self._words.items():
            lemmas[key[column]][key[2]] += count
        return lemmas

    def _closed(self, column: int, lexicon: LemmaLexicon | None) -> dict[str, list[str]]:
        """Each closed class's words: the forms of its lemmas, in the corpus or the lexicon."""
        forms: dict[str, set[str]] = defaultdict(set)
        for key in self._words:
            forms[key[2]].add(recased(key[3], Case.LOWER))
        for entries in lexicon.irregular.values() if lexicon else ():
            for form, _, lemma in (entry.partition("\t") for entry in unpacked(entries)):
                forms[lemma].add(form)
        closed = {}
        for name, uses in sorted(self._lemmas(column).items()):
            if uses.keys() == {NO_TAG} and any(key[2] != NO_TAG for key in self._words):
                # It occurs only on words with no lemma. A parser gives every word a lemma, so no
                # word may have it.
                closed[name] = list[str]()
            elif name != NO_TAG and _novelty(uses) <= _CLOSED and not _are_marks(uses):
                closed[name] = sorted(set[str]().union(*(forms[lemma] for lemma in uses)))
        return closed

    def _widened(self, closed: dict[str, list[str]], column: int) -> dict[str, list[str]]:
        words = {name: set(forms) for name, forms in closed.items()}
        for key in self._words:
            words.get(key[column], set()).add(recased(key[3], Case.LOWER))
        return {name: sorted(forms) for name, forms in words.items()}


def with_verb_phrases(restrictions: Restrictions, vocabulary: Vocabulary) -> Restrictions:
    """In a treebank of Penn's kind, a clause's verb is in its VP and never directly under its S."""
    verbs = _PENN_VERBS.intersection(xpos for _, xpos in vocabulary.tag_pairs)
    if not verbs or not {"S", "VP"}.issubset(vocabulary.phrase_labels):
        return restrictions
    barred = frozenset(("S", tag) for tag in verbs)
    return replace(restrictions, never=restrictions.never | {"child": barred})


def _are_marks(uses: Counter[str]) -> bool:
    """A treebank has only its publishers' dashes and quotes, so marks are never a closed class."""
    return 2 * sum(n for lemma, n in uses.items() if any(map(str.isalpha, lemma))) < uses.total()


def _novelty(uses: Counter[str]) -> float:
    """Good and Turing's estimate of how often the next use brings a new lemma, erring high."""
    return (1 + sum(count == 1 for count in uses.values())) / uses.total()


def _never(kind: str, pairs: dict[str, Counter[tuple[str, str]]]) -> Pairs:
    seen, firsts, seconds = pairs[kind], Counter[str](), Counter[str]()
    for (a, b), count in seen.items():
        firsts[a] += count
        seconds[b] += count
    # A label that is always a leaf is in none of these pairs: what counts is how often it came.
    if kind in ("dependent", "leaf_tag"):
        firsts = Counter()
        for (label, _), count in pairs["side"].items():
            firsts[label] += count
    least = _LEAST_EXPECTED * firsts.total()
    return frozenset(
        (a, b)
        for a, one in firsts.items()
        for b, other in seconds.items()
        if one * other >= least and (a, b) not in seen and NO_TAG not in (a, b)
    )
