"""Sentences with trees, from whatever a user has: trees as they are, and the rest parsed."""

import logging
from collections.abc import Iterator, Sequence
from functools import cache

from srcy.draw.figure import KINDS
from srcy.formats.policy import Handler
from srcy.jobs.inputs import Reader
from srcy.jobs.language import LanguageCheck
from srcy.jobs.settings import Settings
from srcy.jobs.sources import find_inputs
from srcy.parser import Parser, annotator_of, segmenter_of
from srcy.parser.batching import BATCH_SIZE, in_order, one_by_one, sentence_batches
from srcy.sentence import Sentence
from srcy.sentence.fields import stored_tree
from srcy.sentence.figure import kinds_in


class Corpus:
    """The files that `paths` stand for. The model is loaded only if a sentence needs it."""

    def __init__(
        self, paths: Sequence[str], settings: Settings, handle: Handler, threads: int = 1
    ) -> None:
        self.inputs = find_inputs(paths, settings, handle)
        self.handle, self._settings, self._threads = handle, settings, threads
        self._model = cache(settings.load_model)
        self._parser = cache(lambda layers: Parser(self._model(), layers))

    def sentences(self, layers: Sequence[str], *, any_tree: bool = False) -> Iterator[Sentence]:
        """Every sentence that has words, in order, with those of the `layers` that it lacked.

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
            return self._parser(lacking)

        def planned(batch: list[Sentence]) -> tuple[list[Sentence], dict[Parser, list[Sentence]]]:
            work: dict[Parser, list[Sentence]] = {}
            for sentence in batch:
                lacking = _lacking(sentence, layers)
                if lacking and not (any_tree and kinds_in(sentence, layers)):
                    parser = parser_for(lacking, bool(kinds_in(sentence)))
                    work.setdefault(parser, []).append(sentence)
            for sentences in work.values():
                language().read(sentences)
                language().warn()
            return batch, work

        language = cache(lambda: LanguageCheck(self._model()))
        plans = map(planned, sentence_batches(self._read(), BATCH_SIZE))
        yield from one_by_one(in_order(lambda plan: _parsed(*plan), plans, self._threads))
        if language.cache_info().currsize:  # or the model was never needed
            language().warn(finished=True)

    def _read(self) -> Iterator[Sentence]:
        segmenter = cache(lambda: segmenter_of(self._parser(())))
        items = Reader(self._settings, segmenter, reuse=True).read(self.inputs, self.handle)
        return (item for item in items if isinstance(item, Sentence) and item.words)


def _lacking(sentence: Sentence, layers: Sequence[str]) -> tuple[str, ...]:
    # A treebank's short sentence may well have no features.
    morphology = sentence.feats or (sentence.upos and sentence.lemmas)
    own: dict[str, object]
    own = {"tags": sentence.upos, "morphology": morphology, "lemmas": sentence.lemmas}
    own["functions"] = stored_tree(sentence) is not None  # a tree is searched as it is
    return tuple(x for x in layers if not own.get(x) and x not in kinds_in(sentence))


def _parsed(batch: list[Sentence], work: dict[Parser, list[Sentence]]) -> list[Sentence]:
    for parser, sentences in work.items():
        annotator_of(parser).annotate(sentences, any(s.upos or s.xpos for s in sentences))
    return batch
