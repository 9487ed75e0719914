"""Sentences with trees, from whatever a user has: trees as they are, and the rest parsed."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice

from srcy.draw.figure import KINDS
from srcy.formats.document import Item
from srcy.formats.policy import Handler
from srcy.jobs.inputs import read_items, size_of
from srcy.jobs.language import LanguageCheck
from srcy.jobs.settings import Settings
from srcy.jobs.sources import find_inputs
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser.batching import BATCH_SIZE, in_order, one_by_one, sized_batches
from srcy.sentence import Sentence
from srcy.sentence.fields import stored_tree
from srcy.sentence.figure import kinds_in

_TAGGED = ("functions",)


class Corpus:
    """The files that `paths` stand for. The model is loaded only if a sentence needs it."""

    def __init__(
        self, paths: Sequence[str], settings: Settings, handle: Handler, threads: int = 1
    ) -> None:
        self.inputs = find_inputs(paths, settings, handle)
        self.handle, self._settings, self._threads = handle, settings, threads
        self._model = cache(settings.load_model)
        self._parser = cache(lambda layers: Parser(self._model(), layers))

    def items(self, layers: Sequence[str], *, any_tree: bool = False) -> Iterator[Item]:
        """Every document's sentences, in order, with those of the `layers` that they lacked.

        With `any_tree`, one of the kinds of tree is enough, in a sentence and in the model.
        """

        @cache
        def parser_for(lacking: tuple[str, ...], has_a_tree: bool) -> Parser:
            known = tuple(layer for layer in lacking if layer in self._model().layers)
            lacking = known if any_tree and set(known) & set(KINDS) else lacking
            if has_a_tree:  # or a treebank's user would take the model's annotation for its own
                logging.getLogger("srcy").warning(
                    "the input lacks %s: using those of the model %s",
                    *(" and ".join(lacking), self._settings.model),
                )
            return self._parser(("constituents", *lacking) if lacking == _TAGGED else lacking)

        def planned(batch: list[Item]) -> tuple[list[Item], dict[Parser, list[Sentence]]]:
            work: dict[Parser, list[Sentence]] = {}
            for sentence in filter(None, (sentence for _, sentence in batch)):
                lacking = _lacking(sentence, layers)
                if lacking and not (any_tree and kinds_in(sentence, layers)):
                    parser = parser_for(lacking, bool(kinds_in(sentence)))
                    work.setdefault(parser, []).append(sentence)
            for sentences in work.values():
                language().read(sentences)
                language().warn()
            return batch, work

        language = cache(lambda: LanguageCheck(self._model()))
        segmenter = cache(lambda: segmenter_of(self._parser(())))
        items = read_items(self.inputs, self._settings, "annotation", segmenter, self.handle)
        items = (item for item in items if item[1] is None or item[1].words)
        if "functions" in layers:
            items = _with_function_tags(items, lambda: parser_for(_TAGGED, True))
        plans = map(planned, sized_batches(items, size_of))
        yield from one_by_one(in_order(lambda plan: _parsed(*plan), plans, self._threads))
        if language.cache_info().currsize:  # or the model was never needed
            language().warn(finished=True)

    def sentences(self, layers: Sequence[str], *, any_tree: bool = False) -> Iterator[Sentence]:
        return (sentence for _, sentence in self.items(layers, any_tree=any_tree) if sentence)


def _with_function_tags(items: Iterable[Item], parser: Callable[[], Parser]) -> Iterator[Item]:
    """A short tree may well have none, so a file lacks them only if all its first trees do."""
    for _, run in groupby(items, lambda item: item[0].source):
        opening = list(islice(run, BATCH_SIZE))
        trees = (s.tree for _, s in opening if s and s.tree)
        lacking = not any(node.functions for tree in trees for node in tree.constituents())
        for item in chain(opening, run):
            if lacking and item[1] and stored_tree(item[1]):
                annotator_of(parser()).add_functions([item[1]])
            yield item


def _lacking(sentence: Sentence, layers: Sequence[str]) -> tuple[str, ...]:
    # A treebank's short sentence may well have no features.
    morphology = sentence.feats or (sentence.upos and sentence.lemmas)
    own: dict[str, object]
    own = {"tags": sentence.upos, "morphology": morphology, "lemmas": sentence.lemmas}
    own["functions"] = stored_tree(sentence) is not None  # see `_with_function_tags`
    return tuple(x for x in layers if not own.get(x) and x not in kinds_in(sentence))


def _parsed(batch: list[Item], work: dict[Parser, list[Sentence]]) -> list[Item]:
    for parser, sentences in work.items():
        annotator_of(parser).annotate(sentences, any(s.upos or s.xpos for s in sentences))
    return batch
