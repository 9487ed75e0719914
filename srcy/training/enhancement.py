"""Learns enhanced dependencies: which of the rules' arcs to accept, and the labels' markers.

A treebank's DEPS teaches both. Without any, the rules decide, a relativizer is a word with
`PronType=Rel`, and a marker is its lemma.
"""

from array import array
from collections import Counter, defaultdict

import numpy as np

from srcy._core.enhanced.enhancer import LAYOUT, Enhancer
from srcy.grammar.dependencies import enhanced_arcs
from srcy.model.arrays import Array
from srcy.model.enhancement import N_WEIGHTS, Enhancement, is_label
from srcy.sentence import Sentence
from srcy.sentence._to_batch import batch_with_trees
from srcy.training.linear import fit

_STEPS_A_UNIT = 16  # of the int8 weights
_RULE_WEIGHT = 2.0
_KIND_WEIGHTS = LAYOUT["kind weights"]
_NO_WEIGHTS = np.zeros(N_WEIGHTS, np.int8)


class Lessons:
    """Collects training examples from sentences. The `Enhancer` calls `accepts` and
    `see_markers`."""

    def __init__(self) -> None:
        self.features, self.answers = array("I"), array("b")
        self.labels = defaultdict[int, Counter[str]](Counter)
        self.n_sentences = 0
        self._sentence = Sentence([])

    def add(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self.n_sentences += 1
        Enhancer(_NO_WEIGHTS, [], [], self).enhance(batch_with_trees([sentence]))

    def accepts(self, head: int, word: int, label: str, features: list[int]) -> bool:
        if self._sentence.deps:
            answer = any(_agree(label, gold) for gold in self._gold_labels(head, word))
        elif label == "ref":
            answer = bool(self._sentence.feats and "Rel" in self._pronoun_types(word))
        else:
            return bool(features[0] % _KIND_WEIGHTS)
        self.features.extend(features)
        self.answers.append(answer)
        return answer

    def see_markers(self, word: int, key: int, markers: list[int]) -> None:
        sentence = self._sentence
        assert sentence.heads and sentence.deprels and sentence.lemmas
        relation, parts = sentence.deprels[word - 1], [sentence.lemmas[i - 1] for i in markers]
        if not sentence.deps and sentence.deprels[markers[0] - 1] != "advmod":
            marker = "_".join(parts).lower() if all(map(str.isalpha, parts)) else ""
            self.labels[key][f"{relation}:{marker}".removesuffix(":")] += 1
        for label in self._gold_labels(sentence.heads[word - 1], word):
            if f"{label}:".startswith(f"{relation}:"):
                # A further part is the morphological case, which the marker does not tell.
                self.labels[key][":".join(label.split(":")[: relation.count(":") + 2])] += 1

    def _gold_labels(self, head: int, word: int) -> list[str]:
        cell = self._sentence.deps[word - 1] if self._sentence.deps else "_"
        return [label for parent, label in enhanced_arcs(cell) if parent == head]

    def _pronoun_types(self, word: int) -> list[str]:
        assert self._sentence.feats
        return self._sentence.feats[word - 1].partition("PronType=")[2].split("|")[0].split(",")


class Graphs:
    """Examples from the gold sentences that have DEPS, and from those that do not."""

    def __init__(self) -> None:
        self.given, self.derived = Lessons(), Lessons()

    def add(self, sentence: Sentence) -> None:
        if sentence.upos and sentence.lemmas:
            if sentence.deps:
                self.given.add(sentence)
            elif not self.given.n_sentences:
                self.derived.add(sentence)

    def enhancement(self, parent: Enhancement | None, seed: int) -> Enhancement | None:
        """Trains the classifier, starting from the `parent`'s weights if there is one."""
        lessons = self.given if self.given.n_sentences or parent else self.derived
        if not lessons.n_sentences:
            return parent
        weights = np.zeros(N_WEIGHTS, np.float32)
        weights[0::_KIND_WEIGHTS], weights[1::_KIND_WEIGHTS] = -_RULE_WEIGHT, _RULE_WEIGHT
        labels = {key: seen.most_common(1)[0][0] for key, seen in lessons.labels.items()}
        if parent:
            weights[:] = parent.arrays["weights"] / _STEPS_A_UNIT
            labels = dict(zip(parent.keys, parent.labels, strict=True)) | labels
        features = np.array(lessons.features, np.uint32).reshape(-1, LAYOUT["features"])
        padded = np.pad(weights, (0, (1 << N_WEIGHTS.bit_length()) - N_WEIGHTS))
        answers, random = np.array(lessons.answers, bool), np.random.default_rng(seed)
        fit(padded, features, answers, random, epochs=8, rate=0.2, dropout=0.1)
        labels = {key: label for key, label in labels.items() if is_label(label)}
        arrays: dict[str, Array] = {
            "weights": np.rint(padded[:N_WEIGHTS] * _STEPS_A_UNIT).clip(-127, 127).astype(np.int8),
            "keys": np.array(list(labels), np.uint64).view(np.int64),
        }
        return Enhancement(arrays, list(labels.values()))


def _agree(proposed: str, gold: str) -> bool:
    """A proposal has no marker yet, and only a subject's subtype is in question."""
    if "subj" in proposed:
        return proposed == gold
    return proposed.partition(":")[0] == gold.partition(":")[0]
