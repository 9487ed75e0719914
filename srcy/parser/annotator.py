"""Runs the engine on one batch of sentences, and turns its numbers into their layers."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property

import numpy as np

from srcy._core.linalg.threads import one_blas_thread
from srcy._core.pipeline.engine import Engine
from srcy._core.pipeline.readout import Readout
from srcy._core.pipeline.results import Results
from srcy._core.workspace import Workspace
from srcy.grammar.head_rules import unless_english
from srcy.model.arrays import Array, Ids
from srcy.model.assembly import Assembly
from srcy.model.lemmatizer import lemmatizer_of
from srcy.model.model import Model
from srcy.model.vocabulary import NO_TAG, Vocabulary
from srcy.parser.batching import BATCH_SIZE, BATCH_WORDS, sentence_batches, stop_if_abandoned
from srcy.parser.constraints import add_labels, compiled
from srcy.parser.given import Given
from srcy.sentence import Sentence
from srcy.sentence.fields import flat_tree, forget_old_arcs

# A bracket needs a label over each word, even from a model that was given no tags.
_UNKNOWN_PRETERMINAL = "XX"
_CONSTRAINED_BEAM = 16


class Annotator:
    """Reads the model's buffers in place, so it follows a trainer. Threads can share it."""

    def __init__(self, model: Model, layers: Collection[str], *, tables: bool = True) -> None:
        self._model = model
        self._layers = frozenset(layers)
        self._tables = tables
        self._built: tuple[int, Assembly, Engine] | None = None
        self._blas_limit = one_blas_thread if model.precision == "float32" else nullcontext()
        self._idle: list[tuple[Workspace, Readout]] = []
        self._lemmatizer = lemmatizer_of(model) if "lemmas" in self._layers else None
        self._results = _results(model.vocabulary, self._layers)
        self._head_rules = unless_english(model.vocabulary.head_rules)

    def engine(self) -> Engine:
        """The engine, with tables of the weights as they are now."""
        version = self._model.parameters.version
        if self._built is None or self._built[0] != version:
            self._built = None  # frees the old tables before the new are made
            with self._blas_limit:
                assembly = Assembly(self._model, self._layers, tables=self._tables)
            self._built = version, assembly, assembly.engine(self._layers)
        return self._built[2]

    def readout(self) -> Readout:
        """One thread's stages for the lemmas and the confidence."""
        parsers = self._layers & {"dependencies", "constituents"}
        wanted = parsers if "confidence" in self._layers else ()
        return Readout(
            self._lemmatizer, {name: self._model.calibration.get(name) for name in wanted}
        )

    def sharing_tables(self, layers: Collection[str]) -> "Annotator":
        """An annotator for some of this one's layers, with or without the optional ones."""
        other = Annotator(self._model, layers, tables=self._tables)
        if self._built:
            version, assembly, _ = self._built
            other._built = version, assembly, assembly.engine(layers)
        return other

    def derivations(self, words: list[str], layer: str, width: int) -> Workspace:
        """A workspace with the best derivations that a beam of that width finds."""
        workspace = Workspace()
        workspace.observer, workspace.interval = lambda *_: None, 1 << 14  # lets Ctrl-C through
        assert self._built is not None
        with self._blas_limit:
            self._built[1].engine([layer], width, k_best=True).parse(workspace, [words])
        return workspace

    def annotate(
        self,
        sentences: Sequence[Sentence],
        keep_tags: bool = False,
        given: Sequence[Given] | None = None,
    ) -> dict[str, Array]:
        """Replace the layers of these sentences. With `keep_tags`, their own tags stand.

        `given` has each one's spans and arcs.
        Under the layer "confidence", returns each parser's surprisals about its arcs or phrases.
        """
        if given is None:
            return self._run(self.engine(), [s for s in sentences if s.words], keep_tags, ())
        pairs = list(zip(sentences, given, strict=True))
        if bound := [(sentence, own) for sentence, own in pairs if own.arcs or own.spans]:
            sentences, given = zip(*bound, strict=True)
            self._run(self._searching_engine, list(sentences), keep_tags, given)
        return self.annotate([s for s, own in pairs if not (own.arcs or own.spans)], keep_tags)

    @cached_property
    def _searching_engine(self) -> Engine:
        """A constraint often calls for an action before the words that it is about are in sight."""
        self.engine()
        assert self._built is not None
        return self._built[1].engine(self._layers, _CONSTRAINED_BEAM)

    def _run(
        self, engine: Engine, sentences: list[Sentence], keep_tags: bool, given: Sequence[Given]
    ) -> dict[str, Array]:
        if not sentences:
            return {}
        words = [sentence.words for sentence in sentences]
        tag_sets, allowed = self._given_tags(sentences) if keep_tags else (None, None)
        constraints = compiled(given, self._model.vocabulary, self._layers)
        try:
            workspace, readout = self._idle.pop()
        except IndexError:
            workspace, readout = Workspace(), self.readout()
        if huge := sum(map(len, words)) > 2 * BATCH_WORDS:
            # Any call back into Python also lets Ctrl-C through.
            workspace.observer, workspace.interval = lambda *_: stop_if_abandoned(), 1024
        with self._blas_limit:
            engine.parse(workspace, words, tag_sets, allowed, constraints, readout)
        if "dependencies" in self._layers:
            forget_old_arcs(sentences)
        self._results.fill(workspace, readout, sentences, keep_tags)
        if self._head_rules and "constituents" in self._layers:
            for sentence in sentences:
                flat_tree(sentence).rules = self._head_rules
        for sentence, own in zip(sentences, given, strict=False):
            add_labels(sentence, own, self._layers)
        self.add_functions(sentences)
        surprisals = readout.surprisals()
        if not huge:  # or its memory would stay for good
            self._idle.append((workspace, readout))
        return surprisals

    def add_functions(self, sentences: Iterable[Sentence]) -> None:
        """Under the layer "functions", relabel trees that this parser has just made."""
        if "functions" in self._layers and self._model.functions:
            self._model.functions.relabel([flat_tree(sentence) for sentence in sentences])

    def in_batches(
        self, groups: list[list[Sentence]], batch_size: int = BATCH_SIZE
    ) -> list[list[Sentence]]:
        """`annotate` for groups of any size: one long text can be many batches."""
        for batch in sentence_batches((s for group in groups for s in group), batch_size):
            stop_if_abandoned()
            self.annotate(batch)
        return groups

    def _given_tags(self, sentences: list[Sentence]) -> tuple[Ids, Array]:
        """For each token, its row in a matrix of the model's tags that agree with the caller's."""
        rows = {(NO_TAG, NO_TAG): -1}
        sets = []
        for sentence in sentences:
            blank = [NO_TAG] * len(sentence.words)
            for pair in zip(sentence.upos or blank, sentence.xpos or blank, strict=True):
                sets.append(rows.setdefault(pair, len(rows) - 1))
        allowed = np.array([self._model.vocabulary.matching_tags(*pair) for pair in rows], np.uint8)
        return np.array(sets, np.int32), allowed[1:]


def _results(vocabulary: Vocabulary, layers: Collection[str]) -> Results:
    # The tagger's choices count from 1.
    pairs = [(NO_TAG, NO_TAG), *vocabulary.tag_pairs]
    upos, xpos = (
        names if "tags" in layers and set(names) != {NO_TAG} else None
        for names in zip(*pairs, strict=True)
    )
    return Results(
        upos=upos,
        xpos=xpos,
        preterminals=tuple(
            x if x != NO_TAG else u if u != NO_TAG else _UNKNOWN_PRETERMINAL for u, x in pairs
        ),
        feats=tuple(vocabulary.feats.labels) if "morphology" in layers else None,
        deprels=tuple(vocabulary.dependency_labels) if "dependencies" in layers else None,
        phrase_labels=vocabulary.phrase_labels if "constituents" in layers else None,
    )
