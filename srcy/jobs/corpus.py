"""Sentences with trees, from whatever a user has: trees as they are, and the rest parsed."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, groupby, islice

from srcy._core.batch.batch import Batch
from srcy.draw.figure import KINDS
from srcy.formats.document import Document, Item
from srcy.formats.policy import Handler
from srcy.jobs.inputs import read_items
from srcy.jobs.language import LanguageCheck
from srcy.jobs.run import run
from srcy.jobs.settings import Settings
from srcy.jobs.sources import find_inputs
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser._batcher import Batcher
from srcy.parser.batching import BATCH_SIZE
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.sentence._to_batch import batch_of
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

    def batches(self, layers: Sequence[str], *, any_tree: bool = False) -> Iterator[Batch]:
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

        def plan(batch: Batch) -> Callable[[], Batch]:
            """Sentences of a treebank go to a parser for what each one lacks."""
            groups: dict[Parser, list[Sentence]] = {}
            for sentence in sentences_of(batch) if batch.objects else ():
                lacking = _lacking(sentence, layers)
                if lacking and not (any_tree and kinds_in(sentence, layers)):
                    parser = parser_for(lacking, bool(kinds_in(sentence)))
                    groups.setdefault(parser, []).append(sentence)
            work = {parser: batch_of(sentences) for parser, sentences in groups.items()}
            if batch.n_rows and layers and not batch.objects:
                work = {parser_for(tuple(layers), False): batch}
            for own in work.values():
                language().read(own)
                language().warn()
            return partial(_parsed, batch, work)

        language = cache(lambda: LanguageCheck(self._model()))
        segmenter = cache(lambda: segmenter_of(self._parser(())))
        items = read_items(self.inputs, self._settings, "annotation", segmenter, self.handle)
        items = (item for item in items if not isinstance(item[1], Sentence) or item[1].words)
        if "functions" in layers:
            items = _with_function_tags(items, lambda: parser_for(_TAGGED, True))
        yield from run(items, Batcher(segmenter), plan, self._threads)
        if language.cache_info().currsize:  # or the model was never needed
            language().warn(finished=True)

    def sentences(
        self, layers: Sequence[str], *, any_tree: bool = False
    ) -> Iterator[tuple[Document, Sentence]]:
        """The same one by one. Once another document's comes, the last is known to be `whole`."""
        for batch in self.batches(layers, any_tree=any_tree):
            sentences, start = sentences_of(batch), 0
            for document, end, _ in batch.runs:
                yield from ((document, sentence) for sentence in sentences[start:end])
                start = end


def _with_function_tags(items: Iterable[Item], parser: Callable[[], Parser]) -> Iterator[Item]:
    """A short tree may well have none, so a file lacks them only if all its first trees do."""
    for _, same in groupby(items, lambda item: item[0].source):
        opening = list(islice(same, BATCH_SIZE))
        trees = (s.tree for _, s in opening if isinstance(s, Sentence) and s.tree)
        lacking = not any(node.functions for tree in trees for node in tree.constituents())
        for item in chain(opening, same):
            if lacking and isinstance(item[1], Sentence) and stored_tree(item[1]):
                annotator_of(parser()).add_functions([item[1]])
            yield item


def _lacking(sentence: Sentence, layers: Sequence[str]) -> tuple[str, ...]:
    # A treebank's short sentence may well have no features.
    morphology = sentence.feats or (sentence.upos and sentence.lemmas)
    own: dict[str, object]
    own = {"tags": sentence.upos, "morphology": morphology, "lemmas": sentence.lemmas}
    own["functions"] = stored_tree(sentence) is not None  # see `_with_function_tags`
    return tuple(x for x in layers if not own.get(x) and x not in kinds_in(sentence))


def _parsed(batch: Batch, work: dict[Parser, Batch]) -> Batch:
    for parser, own in work.items():
        annotator_of(parser).run(own, keep_tags=True)
        if own is not batch:
            sentences_of(own)
    return batch
