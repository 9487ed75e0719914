"""From a corpus's examples to the arrays of one training step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from srcy._core.transitions.state import States
from srcy.grammar.entities import OUTSIDE
from srcy.model.arrays import Array, Ids
from srcy.model.config import Config
from srcy.model.lemmas import find_rule
from srcy.model.model import Model
from srcy.model.vocabulary import Classes
from srcy.training.corpus import Corpus, Example
from srcy.training.inventories import has_lemma
from srcy.training.kernels.rollout import pointers

PARSERS = ("dependencies", "constituents")


@dataclass
class Transitions:
    """The oracle's states for the sentences of a batch that have one kind of tree."""

    tokens: Ids  # the batch's number for each token number in the features
    features: Ids  # [states, slots]
    legal: Array  # [states] a bit for each legal type
    gold: Ids  # [states]
    lengths: Ids  # states in each sentence
    n_words: Ids
    pointers: Ids  # [words] the targets of the pointing loss


@dataclass
class Minibatch:
    lengths: Ids
    forms: Ids  # [tokens] rows of Minibatcher.ids
    allowed_tags: Array  # [tokens, tags]
    feats: Ids  # [tokens], -1 where unknown
    lemmas: Ids
    entities: Ids  # rows of Minibatcher.entity_tags
    transitions: dict[str, Transitions]


class Minibatcher:
    def __init__(self, corpus: Corpus, model: Model) -> None:
        self.model = model
        vocabulary = model.vocabulary
        self.ids = model.lexicon.ids(list(corpus.forms))  # [forms, 8 + subwords]
        # A word is dropped to the unknown word more often the rarer it is.
        totals = np.bincount(
            self.ids[corpus.joined("forms"), 0], minlength=len(vocabulary.words) + 1
        )
        rate = model.config.word_dropout
        self.drop_rates = (0.5 / (0.5 + totals[self.ids[:, 0]]) + rate) * (rate > 0)

        self._allowed = np.array([vocabulary.matching_tags(*pair) for pair in corpus.tags])
        upos = {name: number for number, name in enumerate(vocabulary.upos)}
        feats = [(upos.get(name, -1), value) for name, value in corpus.feats]
        edits = model.config.lemma_edits
        rules = [
            (upos.get(name, -1), find_rule(form, lemma, edits) if has_lemma(form, lemma) else "")
            for name, _, form, lemma in corpus.lemmas
        ]
        self._classes = {
            "feats": _class_numbers(vocabulary.feats, feats),
            "lemmas": _class_numbers(vocabulary.lemma_rules, rules),
            "dependencies": _class_numbers(vocabulary.dependencies, list(corpus.dependencies)),
            "constituents": _class_numbers(vocabulary.constituents, list(corpus.constituents)),
        }
        self._classes["entities"] = np.arange(len(corpus.entities), dtype=np.int32)
        # [the corpus's tags, the model's] whether they agree
        self.entity_tags = np.array(
            [
                [_agree(tag, label) for label in vocabulary.entities.labels]
                for tag in corpus.entities
            ]
        )
        self.systems = {name: model.system(name) for name in PARSERS if name in model.networks}

    def batch(self, examples: Sequence[Example]) -> Minibatch:
        lengths = np.array([len(example.forms) for example in examples], np.int32)
        transitions = {
            name: self._transitions(name, examples, lengths)
            for name in self.systems
            if any(getattr(example, name) is not None for example in examples)
        }
        return Minibatch(
            lengths,
            np.concatenate([example.forms for example in examples]),
            self._allowed[np.concatenate([example.tags for example in examples])],
            self._word_labels("feats", examples, lengths),
            self._word_labels("lemmas", examples, lengths),
            self._word_labels("entities", examples, lengths),
            transitions,
        )

    def _gold(self, column: str, examples: Sequence[Example], lengths: Ids) -> tuple[Ids, Array]:
        """The column's classes end to end, and a flag for each token that it covers."""
        parts = [getattr(example, column) for example in examples]
        ids = np.concatenate([np.empty(0, np.int32), *(p for p in parts if p is not None)])
        return self._classes[column][ids], np.repeat([p is not None for p in parts], lengths)

    def _word_labels(self, column: str, examples: Sequence[Example], lengths: Ids) -> Ids:
        gold, covered = self._gold(column, examples, lengths)
        labels = np.full(len(covered), -1, np.int32)
        labels[covered] = gold
        return labels

    def _transitions(self, name: str, examples: Sequence[Example], lengths: Ids) -> Transitions:
        gold, covered = self._gold(name, examples, lengths)
        having = [example for example in examples if getattr(example, name) is not None]
        n_words = [len(example.forms) for example in having]
        states = States(n_words)
        features, legal = self.model.extractor(name).replay(self.systems[name], states, gold)
        return Transitions(
            tokens=np.flatnonzero(np.concatenate([[True], covered])).astype(np.int32),
            features=features,
            legal=legal,
            gold=gold,
            lengths=np.array([len(getattr(example, name)) for example in having], np.int32),
            n_words=np.array(n_words, np.int32),
            pointers=pointers(self.systems[name], states),
        )


def _agree(gold: str, tag: str) -> bool:
    """Whether a corpus's entity tag allows a model's. A plain "O" means outside any entity of any
    label."""
    outside, *labels = gold.split()
    return gold == tag or (outside == OUTSIDE and bool(labels) and tag[2:] not in labels)


def _class_numbers(classes: Classes, pairs: Sequence[tuple[int, str]]) -> Ids:
    return np.array([classes.index.get(pair, -1) for pair in pairs], np.int32)


def plan_epoch(
    examples: Sequence[Example], config: Config, random: np.random.Generator
) -> list[list[Example]]:
    """Shuffled batches of whole sentences. An example of weight 2.5 comes two or three times."""
    weights = np.array([example.weight for example in examples])
    repeats = (weights + random.random(len(weights))).astype(np.int64)
    order = random.permutation(np.repeat(np.arange(len(examples)), repeats))
    if not len(order):
        return []
    sizes = np.array([_SIZES[config.batch_unit](example) for example in examples])
    # An LSTM runs to the end of a batch's longest sentence, so similar lengths go together.
    if config.encoder_layers or config.scorer == "lstm":
        order = order[np.argsort(sizes[order] * random.uniform(1, 2, len(order)), kind="stable")]
    ends = np.cumsum(sizes[order])
    count = min(max(math.ceil(ends[-1] / config.batch_size), config.min_batches), max(ends[-1], 1))
    cuts = np.searchsorted(ends, ends[-1] * np.arange(1, count) / count, "right")
    groups = np.split(order, np.unique(cuts))
    batches = [[examples[i] for i in group.tolist()] for group in groups if len(group)]
    return [batches[i] for i in random.permutation(len(batches))]


def n_states(example: Example) -> int:
    return sum(
        len(steps) for steps in (example.dependencies, example.constituents) if steps is not None
    )


_SIZES: dict[str, Callable[[Example], int]] = {
    "words": lambda example: len(example.forms),
    "states": n_states,
    "sentences": lambda example: 1,
}
