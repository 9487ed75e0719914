"""The pipeline component: batching, labels and scores."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from srcy.errors import SrcyError
from srcy.interop.spacy import constituents
from srcy.interop.spacy.chunks import use_universal_chunks
from srcy.interop.spacy.columns import fill_columns, set_entities
from srcy.interop.spacy.layout import Layout
from srcy.interop.spacy.saving import CarriesModel
from srcy.model.vocabulary import NO_TAG
from srcy.parser import Parser, model_of, segmenter_of
from srcy.tree import TOP

_SCORERS = {
    "tagger": {"tags"},
    "morphologizer": {"tags", "morphology"},
    "lemmatizer": {"lemmas"},
    "parser": {"dependencies"},
    "ner": {"entities"},
}
# spaCy counts a batch in documents, which may be books. This many tokens fill srcy's batches.
_BATCH_TOKENS = 16_384


class Component(CarriesModel, Pipe):
    home: Vocab | None = None  # that of the pipeline which made it

    def __init__(
        self, name: str, model: str, layers: list[str] | None, parser: Parser | None = None
    ) -> None:
        self.name = name
        constituents.add_extensions()
        CarriesModel.__init__(self, model, layers, parser)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self._annotate(docs)
            except Exception:
                # The error handler drops what it is given, so it gets only the documents at fault.
                yield from super().pipe(docs)
            else:
                yield from docs

    @property
    def labels(self) -> tuple[str, ...]:
        """The tags, relations, and labels of phrases and entities that it assigns."""
        if (parser := self._parser) is None:  # spaCy asks while it loads a saved pipeline
            return ()
        vocabulary = model_of(parser).vocabulary
        by_layer = {
            "tags": {tag for pair in vocabulary.tag_pairs for tag in pair} - {NO_TAG},
            "dependencies": {*vocabulary.dependencies.labels, "ROOT"} - {"", "root"},
            "constituents": set(vocabulary.phrase_labels) - {TOP},
            "entities": vocabulary.entity_labels,
        }
        found = (label for layer in parser.layers for label in sorted(by_layer.get(layer, ())))
        return tuple(dict.fromkeys(found))

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """What spaCy's own components report, for the layers that this one fills."""
        examples, layers = list(examples), self._loaded().layers
        scores: dict[str, Any] = {}
        for name, needed in _SCORERS.items():
            if needed.intersection(layers):
                scores |= registry.scorers.get(f"spacy.{name}_scorer.v1")()(examples, **options)
        return scores

    def __setstate__(self, error_handler: Callable[..., Any]) -> None:
        self.set_error_handler(error_handler)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.name, self._model, self._layers, self._loaded()
        return Component, arguments, self.get_error_handler()

    def _annotate(self, docs: list[Doc]) -> None:
        parser = self._loaded()
        model = model_of(parser)
        is_sourced = self.home is not None and docs[0].vocab is not self.home
        if (
            is_sourced
            and self.is_unspaced
            and not docs[0].has_annotation("SENT_START", require_complete=True)
        ):
            raise SrcyError(
                "this model needs srcy's tokenizer, which source= does not bring: "
                'add it with nlp.add_pipe("srcy", config={"model": ...})'
            )
        # A phrase could end inside a multiword token, and then no span could hold it.
        expand = "constituents" not in model.layers
        layout = Layout(docs, segmenter_of(parser) if model.tokenizer else None, expand)
        sentences = list(parser.parse_many(layout.sentences))
        fill_columns(layout, sentences)
        if "dependencies" in parser.layers:
            use_universal_chunks(layout.vocab, docs)
        if "entities" in parser.layers:
            set_entities(layout, sentences)
        if "constituents" in parser.layers:
            constituents.store(layout, sentences)


def _batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= size or tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
