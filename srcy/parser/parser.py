"""The Python interface to a model."""

import operator
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from srcy._core.batch.batch import Batch
from srcy._core.batch.layers import LAYERS
from srcy.errors import InputError, SettingError, SrcyError
from srcy.formats.policy import OnError, error_handler
from srcy.model import container, file
from srcy.model.model import OPTIONAL_LAYERS, Model, unmet_needs, with_beam
from srcy.model.settings import MAX_BEAM
from srcy.model.vocabulary import NO_TAG
from srcy.parser._batcher import Batcher
from srcy.parser.annotator import Annotator
from srcy.parser.batching import BATCH_SIZE, in_order, one_by_one
from srcy.parser.given import Arcs, Given, Spans
from srcy.parser.inputs import copied_sentence, copied_sentences
from srcy.parser.k_best import k_best
from srcy.parser.segmenter import Segmenter, pieces_of
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of

_Item = TypeVar("_Item")


class _Options(TypedDict, total=False):
    threads: int
    batch_size: int
    on_error: OnError


class Parser:
    """Made by `srcy.load` or `srcy.train`. It never changes, so threads can share it.

    Examples:
        >>> srcy.load("en-fast", layers=["tags"])
        <Parser fast: tags>
    """

    __slots__ = ("_annotator", "_layers", "_model", "_segmenter")

    def __init__(self, model: Model, layers: Iterable[str] | None = None) -> None:
        if not isinstance(model, Model):
            raise TypeError("get a Parser from srcy.load(name_or_path) or srcy.train(...)")
        self._model = model
        self._layers = _chosen_layers(model, layers)
        self._annotator = Annotator(model, self._layers)
        if self._layers:
            self._annotator.engine()
        self._segmenter = Segmenter(model.tokenizer, model.lexicon) if model.tokenizer else None

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers that this parser computes."""
        return self._layers

    def __call__(self, text: str) -> list[Sentence]:
        """Split running text into sentences and words, and parse them.

        Args:
            text: Of any length.

        Returns:
            Its sentences.

        Raises:
            SrcyError: The model has no tokenizer.

        Examples:
            >>> parser("Dogs bark. Cats don't.")
            [<Sentence 'Dogs bark .'>, <Sentence "Cats do n't .">]
        """
        if not isinstance(text, str):
            raise TypeError(
                f"a parser takes a str, not a {type(text).__name__}: call parser.parse(words) "
                "for one sentence's words, or parser.pipe(texts) for many texts"
            )
        sentences = []
        for batch in Batcher(segmenter_of(self)).batches([(None, text), (None, None)]):
            self._annotator.run(batch)
            sentences += sentences_of(batch)
        return sentences

    @overload
    def pipe(
        self,
        texts: Iterable[str],
        *,
        as_tuples: Literal[False] = False,
        **options: Unpack[_Options],
    ) -> Iterator[list[Sentence]]: ...

    @overload
    def pipe(
        self,
        texts: Iterable[tuple[str, _Item]],
        *,
        as_tuples: Literal[True],
        **options: Unpack[_Options],
    ) -> Iterator[tuple[list[Sentence], _Item]]: ...

    def pipe(
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        threads: int = 1,
        batch_size: int = BATCH_SIZE,
        on_error: OnError = "stop",
    ) -> Iterator[Any]:
        """Parse many texts lazily, which is much quicker than a loop of single calls.

        Args:
            texts: Strings.
            as_tuples: Take pairs of a text and any context, and give each context back beside the
                text's sentences.
            threads: How many parse at once. The results are the same for any number.
            batch_size: The most sentences that are parsed together.
            on_error: "stop", "skip", or a function that is given each error and so skips it.

        Returns:
            A list of sentences for each text, in order. A skipped text's is empty.

        Raises:
            SrcyError: The model has no tokenizer, or an item is not a str.

        Examples:
            >>> [len(found) for found in parser.pipe(["Go. Stop.", ""])]
            [2, 0]
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts: call parser(text) for one")
        if as_tuples:
            contexts: deque[Any] = deque()
            options: _Options = {"threads": threads, "batch_size": batch_size, "on_error": on_error}
            parsed = self.pipe(_texts(texts, contexts), **options)
            return ((sentences, contexts.popleft()) for sentences in parsed)
        handle = error_handler(on_error)

        def items() -> Iterator[tuple[None, str | None]]:
            for number, text in enumerate(texts, 1):
                if isinstance(text, str):
                    for piece in pieces_of(text):
                        yield None, piece
                else:
                    handle(InputError(f"it is {type(text).__name__}, not str", f"text {number}"))
                yield None, None

        batches = Batcher(segmenter_of(self), batch_size).batches(items())
        return one_by_one(_by_text(self._parsed(batches, False, threads, batch_size)))

    def parse(
        self,
        words: Sequence[str] | Sentence,
        *,
        upos: Sequence[str] | None = None,
        xpos: Sequence[str] | None = None,
        spans: Spans | None = None,
        arcs: Arcs | None = None,
    ) -> Sentence:
        """Parse one sentence over exactly these words.

        Args:
            words: Strings, or a `Sentence`, whose other layers are kept.
            upos: Tags that stand, but for any that is "_".
            xpos: Likewise.
            spans: Slices of the words, as `(start, end)` or `(start, end, label)`. Each will be a
                phrase, and in the dependency tree only its head will have arcs outside it.
            arcs: For a word's position, from 0, its head as in `Sentence.heads`, or a pair of
                its head and its label.

        Returns:
            A new sentence.

        Raises:
            SrcyError: The sentence is past a limit, the tags do not fit it, or no tree can have
                all the spans and arcs.

        Examples:
            >>> parser.parse(["Dogs", "bark"]).heads
            [2, 0]
            >>> parser.parse(["Dogs", "bark"], arcs={1: (1, "dep")}).deprels
            ['root', 'dep']
        """
        sentence = copied_sentence(words)
        constraints = []
        if spans is not None or arcs is not None:
            constraints = [Given(sentence.words, spans, arcs)]
        if upos is None and xpos is None:
            self._annotator.annotate([sentence], given=constraints)
            return sentence
        old_upos, old_xpos = sentence.upos, sentence.xpos
        given = Sentence(sentence.words, upos=upos, xpos=xpos)
        sentence.upos, sentence.xpos = given.upos, given.xpos
        self._annotator.annotate([sentence], keep_tags=True, given=constraints)
        sentence.upos = _filled(sentence.upos, old_upos)
        sentence.xpos = _filled(sentence.xpos, old_xpos)
        return sentence

    def k_best(
        self, words: Sequence[str] | Sentence, k: int, layer: str = "dependencies"
    ) -> list[tuple[Sentence, float]]:
        """Find the most probable distinct trees of one sentence, by beam search.

        Args:
            words: As for `parse`, up to 1,000.
            k: How many, up to 10,000. There are fewer if the search finds no more.
            layer: "dependencies" or "constituents". The sentences differ only in that one.

        Returns:
            Sentences, the best first, each with the log-probability of its tree's best derivation.

        Raises:
            SrcyError: The parser does not compute that layer, or a number is past its limit.

        Examples:
            >>> [found.heads for found, _ in parser.k_best(["Dogs", "bark"], 1)]
            [[2, 0]]
        """
        if layer not in ("dependencies", "constituents") or layer not in self._layers:
            raise SettingError(
                f"k_best needs dependencies or constituents among the parser's layers, and was "
                f"given {layer!r}: this parser computes {', '.join(self._layers)}"
            )
        if not 1 <= operator.index(k) <= MAX_BEAM:
            raise SettingError(f"k must be from 1 to {MAX_BEAM:,}, not {k}")
        return k_best(self._annotator, self._model, copied_sentence(words), k, layer)

    def parse_many(
        self,
        sentences: Iterable[Sequence[str] | Sentence],
        *,
        keep_tags: bool = False,
        threads: int = 1,
        batch_size: int = BATCH_SIZE,
        on_error: OnError = "stop",
    ) -> Iterator[Sentence]:
        """Parse many sentences lazily, which is much quicker than a loop of single calls.

        Args:
            sentences: Each as for `parse`.
            keep_tags: Whether their own tags stand.
            threads: How many parse at once. The results are the same for any number.
            batch_size: The most sentences that are parsed together.
            on_error: "stop", "skip", or a function that is given each error and so skips it.

        Returns:
            A new sentence for each that is not skipped, in order.

        Raises:
            SrcyError: An item is not a sentence, or is past a limit.

        Examples:
            >>> [s.heads for s in parser.parse_many([["Go"], ["Dogs", "bark"]])]
            [[0], [2, 0]]
        """
        if isinstance(sentences, str | Sentence):
            raise TypeError(
                "parse_many takes many sentences: call parser.parse(words) for one, "
                "or parser(text) for running text"
            )

        items = (
            (None, sentence) for sentence in copied_sentences(sentences, error_handler(on_error))
        )
        batches = Batcher(None, batch_size).batches(items)
        return one_by_one(map(sentences_of, self._parsed(batches, keep_tags, threads, batch_size)))

    def _parsed(
        self, batches: Iterable[Batch], keep_tags: bool, threads: int, batch_size: int
    ) -> Iterator[Batch]:
        if threads < 1 or batch_size < 1:
            raise SettingError("threads and batch_size must be at least 1")

        def annotated(batch: Batch) -> Batch:
            self._annotator.run(batch, keep_tags=keep_tags)
            return batch

        return in_order(annotated, batches, threads)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole model, whichever layers this parser computes.

        Args:
            path: The file, which is replaced only once all is written.

        Raises:
            OSError: It cannot be written.

        Examples:
            >>> parser.save("copy.srcy")
        """
        container.write(path, file.to_bytes(self._model))

    def __repr__(self) -> str:
        return f"<Parser {self._model.config.preset}: {', '.join(self._layers)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (file.to_bytes(self._model), self._layers, self._model.beam)


def with_layers(parser: Parser, layers: Iterable[str] | None) -> Parser:
    """A parser for other layers, which shares this one's tables if they hold all that it needs."""
    chosen = _chosen_layers(parser._model, layers)
    if set(chosen) <= {*parser.layers, *OPTIONAL_LAYERS}:
        annotator = parser._annotator.sharing_tables(chosen)
    else:
        annotator = Annotator(parser._model, chosen)
    other = Parser.__new__(Parser)
    for name in Parser.__slots__:
        setattr(other, name, getattr(parser, name))
    other._layers, other._annotator = chosen, annotator
    return other


def model_of(parser: Parser) -> Model:
    return parser._model


def annotator_of(parser: Parser) -> Annotator:
    return parser._annotator


def segmenter_of(parser: Parser) -> Segmenter:
    if parser._segmenter is None:
        raise SrcyError(
            "this model has no tokenizer, so it cannot read running text: give it words, "
            "with --from tokens or parser.parse(words)"
        )
    return parser._segmenter


def _by_text(batches: Iterable[Batch]) -> Iterator[list[list[Sentence]]]:
    """For each batch, the sentences of the texts that end in it."""
    found: list[Sentence] = []
    for batch in batches:
        sentences, texts, start = sentences_of(batch), [], 0
        for _, end, closes in batch.runs:
            found += sentences[start:end]
            start = end
            if closes:
                texts.append(found)
                found = []
        del sentences, batch
        yield texts


def _texts(pairs: Iterable[Any], contexts: deque[Any]) -> Iterator[str]:
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(
                f"with as_tuples, item {number} should be a pair of a text and a context"
            )
        contexts.append(pair[1])
        yield pair[0]


def _filled(tags: list[str] | None, old: list[str] | None) -> list[str] | None:
    """Given tags pass through unless they were recomputed."""
    if tags is None or old is None:
        return tags or old
    return [was if tag == NO_TAG else tag for tag, was in zip(tags, old, strict=True)]


def _chosen_layers(model: Model, layers: Iterable[str] | None) -> tuple[str, ...]:
    if layers is None:
        return model.layers
    if isinstance(layers, str):
        raise TypeError(f"layers is a list: write layers={layers.split(',')}")
    wanted = list(layers)
    available = (*model.layers, *model.optional_layers)
    for layer in wanted:
        if layer not in available:
            fault = "this model has no layer" if layer in LAYERS else "there is no layer"
            raise SettingError(f"{fault} {layer!r}: choose from {', '.join(available)}")
    for layer in wanted:
        if needs := unmet_needs(layer, wanted):
            choices = (
                " or ".join(x for x in need.split(" or ") if x in available) for need in needs
            )
            raise SettingError(f"{LAYERS[layer].reason}: add the layer {' and '.join(choices)}")
    return tuple(layer for layer in available if layer in wanted)


def _unpickle(data: bytes, layers: tuple[str, ...], beam: int = 1) -> Parser:
    return Parser(with_beam(file.from_bytes(data), beam), layers)
