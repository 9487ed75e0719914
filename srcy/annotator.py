"""Runs the engine on one batch of sentences, and turns its numbers into their layers."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np

from srcy._core.engine import Engine
from srcy._core.workspace import Workspace
from srcy.blas_threads import one_blas_thread
from srcy.grammar.binarize import unbinarize
from srcy.model.arrays import Array, Ids
from srcy.model.assembly import assemble
from srcy.model.lemmas import apply_rule, split_rule
from srcy.model.model import Model
from srcy.model.vocabulary import NO_TAG, tag_key
from srcy.sentence import Sentence

# A bracket needs a label over each word, even from a model that was given no tags.
_UNKNOWN_PRETERMINAL = "XX"


class Annotator:
    """Reads the model's buffers in place, so it follows a trainer. Threads can share it."""

    def __init__(self, model: Model, layers: Collection[str], *, tables: bool = True) -> None:
        self._model = model
        self._layers = frozenset(layers)
        self._tables = tables
        self._built: tuple[int, Engine] | None = None
        self._idle: list[Workspace] = []

        vocabulary = model.vocabulary
        upos, xpos = zip(*vocabulary.tag_pairs, strict=True)
        self._upos = _names(upos) if set(upos) != {NO_TAG} else None
        self._xpos = _names(xpos) if set(xpos) != {NO_TAG} else None
        self._preterminals = _names(
            [
                x if x != NO_TAG else u if u != NO_TAG else _UNKNOWN_PRETERMINAL
                for u, x in vocabulary.tag_pairs
            ]
        )
        self._feats = _names(vocabulary.feats.labels)
        self._rules = [split_rule(rule) for rule in vocabulary.lemma_rules.labels]
        self._known_lemmas = [vocabulary.lemmas.get(tag_key(*p), {}) for p in vocabulary.tag_pairs]

    def engine(self) -> Engine:
        """The engine, with tables of the weights as they are now."""
        version = self._model.parameters.version
        if self._built is None or self._built[0] != version:
            self._built = None  # frees the old tables before the new are made
            with one_blas_thread:
                engine = assemble(self._model, self._layers, tables=self._tables)
            self._built = version, engine
        return self._built[1]

    def annotate(self, sentences: Sequence[Sentence], *, keep_tags: bool = False) -> None:
        """Replace the layers of these sentences. With `keep_tags`, their own tags stand."""
        sentences = [sentence for sentence in sentences if sentence.words]
        if not sentences:
            return
        engine = self.engine()
        given = self._given_tags(sentences) if keep_tags else ()
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace()
        with one_blas_thread:
            tags, feats, rules = engine.parse(workspace, [s.words for s in sentences], *given)

        ends = list(itertools.accumulate(len(sentence.words) for sentence in sentences))
        spans = list(zip(sentences, map(slice, [0, *ends], ends), strict=True))
        if "tags" in self._layers:
            for name, names in (("upos", self._upos), ("xpos", self._xpos)):
                if names is not None:
                    (_fill_gaps if keep_tags else _fill)(spans, name, names[tags].tolist())
        if feats is not None:
            _fill(spans, "feats", self._feats[feats].tolist())
        if rules is not None:
            _fill(spans, "lemmas", self._lemmas(sentences, tags, rules))
        if "dependencies" in self._layers:
            self._fill_arcs(spans, workspace)
        if "constituents" in self._layers:
            self._fill_trees(spans, workspace, tags, keep_tags)
        self._idle.append(workspace)

    def _given_tags(self, sentences: Sequence[Sentence]) -> tuple[Ids, Array]:
        """For each token, its row in a matrix of the model's tags that agree with the caller's."""
        rows = {(NO_TAG, NO_TAG): -1}
        sets = []
        for sentence in sentences:
            blank = [NO_TAG] * len(sentence.words)
            for pair in zip(sentence.upos or blank, sentence.xpos or blank, strict=True):
                sets.append(rows.setdefault(pair, len(rows) - 1))
        allowed = np.array([self._model.vocabulary.matching_tags(*pair) for pair in rows], np.uint8)
        return np.array(sets, np.int32), allowed[1:]

    def _lemmas(self, sentences: Sequence[Sentence], tags: Ids, rules: Ids) -> list[str]:
        words = (normalize("NFC", word) for sentence in sentences for word in sentence.words)
        known, parts = self._known_lemmas, self._rules
        return [
            known[tag].get(word) or apply_rule(word, *parts[rule])
            for word, tag, rule in zip(words, tags.tolist(), rules.tolist(), strict=True)
        ]

    def _fill_arcs(self, spans: list[tuple[Sentence, slice]], workspace: Workspace) -> None:
        heads, deprels = workspace.dependencies.arcs(self._model.vocabulary.dependency_labels)
        for sentence, span in spans:
            sentence.heads = heads[span]
            sentence.deprels = deprels[span]
            sentence.confidences = None
            sentence._clear_deps()

    def _fill_trees(
        self, spans: list[tuple[Sentence, slice]], workspace: Workspace, tags: Ids, keep_tags: bool
    ) -> None:
        actions = self._model.vocabulary.constituents.pairs
        preterminals = self._preterminals[tags].tolist()
        for index, (sentence, span) in enumerate(spans):
            own = sentence.xpos if keep_tags else None
            steps = workspace.constituents.history(index, actions)
            sentence.tree = unbinarize(steps, sentence.words, _merge(own, preterminals[span]))


def _names(names: Sequence[str]) -> Array:
    return np.array(names, dtype=object)


def _merge(given: list[str] | None, predicted: list[str]) -> list[str]:
    if given is None:
        return predicted
    return [new if old == NO_TAG else old for old, new in zip(given, predicted, strict=True)]


def _fill(spans: list[tuple[Sentence, slice]], name: str, values: list[Any]) -> None:
    for sentence, span in spans:
        setattr(sentence, name, values[span])


def _fill_gaps(spans: list[tuple[Sentence, slice]], name: str, values: list[str]) -> None:
    for sentence, span in spans:
        setattr(sentence, name, _merge(getattr(sentence, name), values[span]))
