"""Runs the engine on batches, for Python, the commands and the server alike."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property

from srcy._core.batch.batch import Batch, Column, Names
from srcy._core.linalg.threads import one_blas_thread
from srcy._core.pipeline.engine import Engine
from srcy._core.pipeline.worker import Worker
from srcy._core.workspace import Workspace
from srcy.grammar.actions import ArcStandard
from srcy.grammar.head_rules import unless_english
from srcy.model.arrays import Array
from srcy.model.assembly import Assembly
from srcy.model.lemmatizer import lemmatizer_of
from srcy.model.model import Model
from srcy.model.vocabulary import NO_TAG
from srcy.parser.batching import BATCH_WORDS, stop_if_abandoned
from srcy.parser.constraints import add_labels, compiled
from srcy.parser.given import Given
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.sentence._to_batch import add_tags, batch_of, batch_with_trees
from srcy.sentence.checks import checked_heads
from srcy.sentence.entities import forget_entities
from srcy.sentence.fields import flat_tree, forget_old_arcs

# A bracket needs a label over each word, even from a model that was given no tags.
_UNKNOWN_PRETERMINAL = "XX"
_CONSTRAINED_BEAM = 16


class Annotator:
    """Runs a model on batches. It sees a trainer's updates to the weights. Threads can share it."""

    def __init__(self, model: Model, layers: Collection[str], *, tables: bool = True) -> None:
        self._model = model
        self._layers = frozenset(layers)
        self._tables = tables
        self._built: tuple[int, Assembly, Engine] | None = None
        self._blas_limit = one_blas_thread if model.precision == "float32" else nullcontext()
        self._idle: list[Worker] = []
        self._names = _names(model, self._layers)

    def engine(self) -> Engine:
        """The engine, with tables of the weights as they are now."""
        version = self._model.parameters.version
        if self._built is None or self._built[0] != version:
            self._built = None  # frees the old tables before the new are made
            with self._blas_limit:
                assembly = Assembly(self._model, self._layers, tables=self._tables)
            self._built = version, assembly, assembly.engine(self._layers)
        return self._built[2]

    def worker(self) -> Worker:
        model, layers = self._model, self._layers
        parsers = layers & {"dependencies", "constituents"} if "confidence" in layers else ()
        return Worker(
            self._names,
            model.vocabulary,
            lemmatizer_of(model) if "lemmas" in layers else None,
            {name: model.calibration.get(name) for name in parsers},
            model.functions.classifier if "functions" in layers and model.functions else None,
            model.enhancement.enhancer() if "enhanced" in layers and model.enhancement else None,
            model.config.guidelines and "dependencies" in layers,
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

    def surprisals(self, sentences: Sequence[Sentence], layer: str) -> Array:
        """Annotates the sentences, and returns the surprisals behind that layer's confidence."""
        worker, batch = self.worker(), batch_of(sentences)
        with self._blas_limit:
            worker.parse(self.engine(), (batch,), (None, None), True)
        sentences_of(batch)
        return worker.surprisals(layer)

    def run(self, *batches: Batch, keep_tags: bool = False, given: Sequence[Given] = ()) -> None:
        """Annotate the batches together. With `keep_tags`, their sentences' own tags stand."""
        if not (self._layers and (n_words := sum([batch.n_words for batch in batches]))):
            return
        for batch in batches:
            if keep_tags:
                add_tags(batch)
            if batch.objects and "dependencies" in self._layers:
                forget_old_arcs(batch.objects.values())
            if batch.objects and "entities" in self._layers:
                forget_entities(batch.objects.values())
        engine = self._searching_engine if given else self.engine()
        constraints = compiled(given, self._model.vocabulary, self._layers)
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self.worker()
        if (huge := n_words > 2 * BATCH_WORDS) or given or self._model.beam > 1:
            # Any call back into Python also lets Ctrl-C through.
            worker.work.observer, worker.work.interval = lambda *_: stop_if_abandoned(), 1024
        with self._blas_limit:
            # Given labels must be in a tree before it gets its function tags.
            worker.parse(engine, batches, constraints, not given)
        if not huge:  # or its memory would stay for good
            self._idle.append(worker)

    def annotate(
        self, sentences: Sequence[Sentence], keep_tags: bool = False, given: Sequence[Given] = ()
    ) -> None:
        """Replace the layers of these sentences, as one batch. `given` has each one's spans and
        arcs, if any has.
        """
        pairs = list(zip(sentences, given, strict=False))
        if bound := [(sentence, known) for sentence, known in pairs if known.arcs or known.spans]:
            constrained, given = zip(*bound, strict=True)
            self.run(batch := batch_of(constrained), keep_tags=keep_tags, given=given)
            for sentence, known in zip(sentences_of(batch), given, strict=True):
                add_labels(sentence, known, self._layers)
            self.add_functions(constrained)
            self.enhance(constrained)
            sentences = [sentence for sentence, known in pairs if not (known.arcs or known.spans)]
        self.run(batch := batch_of(sentences), keep_tags=keep_tags)
        sentences_of(batch)

    @cached_property
    def _searching_engine(self) -> Engine:
        """An engine with a beam, as a constraint can need an action before its words are in the
        features."""
        self.engine()
        assert self._built is not None
        return self._built[1].engine(self._layers, _CONSTRAINED_BEAM)

    def add_functions(self, sentences: Iterable[Sentence]) -> None:
        """Under the layer "functions", relabel trees that have no function tags yet."""
        if "functions" in self._layers and self._model.functions:
            self._model.functions.relabel([flat_tree(sentence) for sentence in sentences])

    def enhance(self, sentences: Iterable[Sentence]) -> None:
        """Under the layer "enhanced", fill DEPS from the sentences' own trees, tags and lemmas."""
        if "enhanced" in self._layers and self._model.enhancement:
            sentences = [sentence for sentence in sentences if sentence.words]
            for sentence in sentences:
                checked_heads(sentence)
            graphs = self._model.enhancement.enhancer().enhance(batch_with_trees(sentences))
            for sentence, deps in zip(sentences, graphs, strict=True):
                sentence.deps = deps


def _names(model: Model, layers: Collection[str]) -> Names:
    vocabulary, pairs = model.vocabulary, model.vocabulary.tag_pairs
    names: dict[Column, Sequence[str | None]] = {}
    for column, tags in zip((Column.UPOS, Column.XPOS), zip(*pairs, strict=True), strict=True):
        if "tags" in layers and set(tags) != {NO_TAG}:
            names[column] = tags
    if "morphology" in layers:
        names[Column.FEATS] = vocabulary.feats.labels
    if "lemmas" in layers:
        names[Column.LEMMA] = lemmatizer_of(model).stored
    if "dependencies" in layers:
        moves = ArcStandard.SHIFT, ArcStandard.SWAP
        on_arcs = {label for kind, label in vocabulary.dependencies.pairs if kind not in moves}
        names[Column.DEPREL] = [x if x in on_arcs else None for x in vocabulary.dependency_labels]
    if "constituents" in layers:
        names[Column.PHRASE] = vocabulary.phrase_labels
        names[Column.PRETERMINAL] = [
            x if x != NO_TAG else u if u != NO_TAG else _UNKNOWN_PRETERMINAL for u, x in pairs
        ]
    if "entities" in layers:
        names[Column.ENTITY] = vocabulary.entities.labels
    if "functions" in layers and model.functions:
        names[Column.FUNCTION] = model.functions.settings["classes"]
    return Names(names, unless_english(vocabulary.head_rules))
