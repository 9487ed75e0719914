"""Sentences with trees, from whatever a user has: trees as they are, and the rest parsed."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, groupby, islice
from typing import Any

from srcy._core.batch.batch import Batch
from srcy._core.batch.layers import LAYERS
from srcy.draw.figure import KINDS
from srcy.errors import SrcyError
from srcy.formats.document import Document, Item
from srcy.formats.lines import read_lines
from srcy.formats.paths import format_of
from srcy.formats.policy import Handler
from srcy.jobs.inputs import read_items
from srcy.jobs.language import ModelChoice
from srcy.jobs.record import stamp
from srcy.jobs.run import run
from srcy.jobs.settings import Settings
from srcy.jobs.sources import Input, find_inputs
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser._batcher import Batcher
from srcy.parser.batching import BATCH_SIZE
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.sentence._to_batch import batch_of
from srcy.sentence.entities import entity_tags
from srcy.sentence.figure import kinds_in


class ParsedFiles:
    """The files that `paths` stand for. The model is loaded only if a sentence needs it."""

    def __init__(
        self, paths: Sequence[str], settings: Settings, handle: Handler, threads: int = 1
    ) -> None:
        self.inputs = find_inputs(paths, settings, handle)
        self.handle, self._settings, self._threads = handle, settings, threads
        self._model = cache(settings.load_model)
        self._parser = cache(lambda model, layers: Parser(self._model(model), layers))

    def batches(
        self,
        layers: Sequence[str],
        *,
        any_tree: bool = False,
        also: Sequence[str] = (),
        optional: Sequence[str] = (),
    ) -> Iterator[Batch]:
        """Every document's sentences, in order, with any of the `layers` that they lacked added.

        With `any_tree`, one kind of tree is enough, in a sentence and in the model. `optional`
        layers are left out if the language's model lacks them. A sentence with no tree also gets
        the layers in `also`, if the model has them.
        """
        required = tuple(layer for layer in layers if layer not in optional)

        @cache
        def wanted(model: str, extras: bool) -> tuple[str, ...]:
            known = self._model(model).layers if model else ()
            asked = dict.fromkeys([*layers, *also] if extras else layers)
            return tuple(layer for layer in asked if layer in required or layer in known)

        @cache
        def parser_for(model: str, lacking: tuple[str, ...], has_a_tree: bool) -> Parser:
            model = model or self._settings.first_model
            known = tuple(layer for layer in lacking if layer in self._model(model).layers)
            lacking = known if any_tree and set(known) & set(KINDS) else lacking
            if has_a_tree:  # or a treebank's user would take the model's annotation for its own
                logging.getLogger("srcy").warning(
                    "the input lacks %s: using those of the model %s", " and ".join(lacking), model
                )
            needed = (x for layer in lacking for x in LAYERS[layer].needs)
            return self._parser(model, (*lacking, *needed))

        def needs(item: Item) -> bool | None:
            if not isinstance(part := item[1], Sentence):
                return None if part is None else True
            if any_tree and kinds_in(part, layers):
                return None
            lacking = _lacking(part, layers)
            return bool(set(lacking) & set(required)) if lacking else None

        def plan(batch: Batch, model: str | None) -> Callable[[], Batch]:
            """Sends each of a treebank's sentences to a parser for the layers that it lacks."""
            groups: dict[Parser, list[Sentence]] = {}
            graphs: dict[Parser, list[Sentence]] = {}  # to be made from the sentences' own trees
            for sentence in sentences_of(batch) if batch.objects and model is not None else ():
                has_a_tree = bool(kinds_in(sentence))
                if lacking := _lacking(sentence, layers):
                    lacking = _lacking(sentence, wanted(model, not has_a_tree))
                if "enhanced" in lacking:
                    parser = parser_for(model, ("enhanced",), has_a_tree)
                    graphs.setdefault(parser, []).append(sentence)
                    lacking = tuple(layer for layer in lacking if layer != "enhanced")
                if lacking and not (any_tree and kinds_in(sentence, layers)):
                    groups.setdefault(parser_for(model, lacking, has_a_tree), []).append(sentence)
            work = {parser: batch_of(sentences) for parser, sentences in groups.items()}
            if batch.n_rows and layers and not batch.objects:
                work = {parser_for(model, wanted(model, True), False): batch}
            return partial(_parsed, batch, work, graphs)

        def segmenter(model: str | None) -> Segmenter:
            return segmenter_of(self._parser(model or self._settings.first_model, ()))

        def splitting(document: Document, opening: str) -> Segmenter:
            return segmenter(choice.judge(document, opening))

        choice = ModelChoice(
            self._settings.model, self.handle, lambda model: parser_for(model, required, False)
        )
        items = read_items(self.inputs, self._settings, "annotation", splitting, self.handle)
        items = (item for item in items if not isinstance(item[1], Sentence) or item[1].words)
        if "functions" in layers:
            items = _with_function_tags(items, lambda: parser_for("", ("functions",), True))
        if "entities" in layers:
            items = _with_no_entities(items, any(map(self._shows_entities, self.inputs)))
        batcher = cache(lambda model: Batcher(partial(segmenter, model)))
        yield from run(choice.items(items, needs), batcher, plan, self._threads)

    def _shows_entities(self, input: Input) -> bool:
        is_conllu = (self._settings.source or format_of(input.path)) == "conllu"
        if not (is_conllu and stamp(input.path)):  # a pipe can be read only once
            return False
        with suppress(SrcyError):  # it is reported when the file's turn comes
            lines = read_lines(input.path, self._settings.encoding)
            return any("NER=" in line for line in lines)
        return False

    def sentences(
        self, layers: Sequence[str], **options: Any
    ) -> Iterator[tuple[Document, Sentence]]:
        """As `batches`, a sentence at a time. A document's `whole` is known once the next document
        starts."""
        for batch in self.batches(layers, **options):
            sentences, start = sentences_of(batch), 0
            for document, end, _ in batch.runs:
                yield from ((document, sentence) for sentence in sentences[start:end])
                start = end


def _with_openings(items: Iterable[Item]) -> Iterator[tuple[list[Sentence], Iterable[Item]]]:
    """For each file: its first sentences, and an iterator over all its items."""
    for _, same in groupby(items, lambda item: item[0].source):
        opening = list(islice(same, BATCH_SIZE))
        items = chain(opening, same)  # noqa: B031 - it goes on where the opening ended
        yield [part for _, part in opening if isinstance(part, Sentence)], items


def _with_function_tags(items: Iterable[Item], parser: Callable[[], Parser]) -> Iterator[Item]:
    """Adds function tags to files that lack them. One short tree proves nothing, so a file's
    first batch decides."""
    for opening, group in _with_openings(items):
        trees = (sentence.tree for sentence in opening if sentence.tree)
        lacking = not any(node.functions for tree in trees for node in tree.constituents())
        for item in group:
            if lacking and isinstance(item[1], Sentence) and item[1]._tree:
                annotator_of(parser()).add_functions([item[1]])
            yield item


def _with_no_entities(items: Iterable[Item], in_any_file: bool) -> Iterator[Item]:
    """If any CoNLL-U input has entities, a sentence without `NER=` counts as labelled, with
    none."""
    for opening, group in _with_openings(items):
        has_layer = any(entity_tags(s) or (in_any_file and s.upos) for s in opening)
        for item in group:
            if has_layer and isinstance(item[1], Sentence) and not entity_tags(item[1]):
                item[1].entities = []
            yield item


def _lacking(sentence: Sentence, layers: Sequence[str]) -> tuple[str, ...]:
    # A treebank's short sentence may well have no features.
    morphology = sentence.feats or (sentence.upos and sentence.lemmas)
    present: dict[str, object]
    present = {"tags": sentence.upos, "morphology": morphology, "lemmas": sentence.lemmas}
    present["functions"] = sentence._tree is not None  # see `_with_function_tags`
    present |= {
        "entities": "entities" in layers and entity_tags(sentence),
        "enhanced": sentence.deps,
    }
    present["dependencies"] = "enhanced" in layers and sentence.deps  # new heads would clear them
    return tuple(x for x in layers if not present.get(x) and x not in kinds_in(sentence))


def _parsed(batch: Batch, work: dict[Parser, Batch], graphs: dict[Parser, list[Sentence]]) -> Batch:
    for parser, part in work.items():
        annotator_of(parser).run(part, keep_tags=True)
        if part is not batch:
            sentences_of(part)
    for parser, sentences in graphs.items():
        annotator_of(parser).enhance(sentences)
    return batch
