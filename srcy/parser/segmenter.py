"""Cuts running text into sentences, tokens and words."""

from collections.abc import Iterable, Iterator
from typing import Any

from srcy._core.tokenizer.tokenizer import Tokenizer
from srcy.model.tokenizer import TokenizerModel
from srcy.parser._splitting import Reader, one_sentence
from srcy.sentence import Sentence

_BLOCK = 1 << 16  # characters


class Segmenter:
    """A trained tokenizer and sentence splitter. It is immutable, so threads can share it.

    A blank line ends a sentence, and the model's `newlines` says when one line break does. Offsets
    count characters.
    """

    __slots__ = ("_model", "tokenizer")

    def __init__(self, model: TokenizerModel) -> None:
        self._model = model
        self.tokenizer = Tokenizer(model.arrays, model.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self._model,)

    def split(self, text: str) -> list[Sentence]:
        """Return the sentences of `text`."""
        return list(self.lazily(text))

    def lazily(self, text: str) -> Iterable[Sentence]:
        """The same, but a long text's sentences are not all in memory at once."""
        return self.stream([text]) if len(text) > _BLOCK else Reader(self.tokenizer).finish(text)

    def sentence(self, line: str) -> Sentence | None:
        """Return all of `line` as one sentence, or None if it has no visible character."""
        return one_sentence(self.tokenizer, line)

    def stream(self, pieces: Iterable[str]) -> Iterator[Sentence]:
        """Yield what `split` returns for the pieces run together, in constant memory.

        A paragraph's sentences come out once the blank line after it has been read, or sooner.
        """
        if isinstance(pieces, str):
            raise TypeError("stream takes pieces of text, such as lines: call split on one str")
        reader = Reader(self.tokenizer)
        for piece in pieces:
            if len(piece) <= _BLOCK:
                yield from reader.add(piece, _BLOCK)
            else:
                for start in range(0, len(piece), _BLOCK):
                    yield from reader.add(piece[start : start + _BLOCK], _BLOCK)
        yield from reader.finish("")
