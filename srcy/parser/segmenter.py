"""Cuts running text into sentences, tokens and words."""

import re
from collections.abc import Iterable, Iterator

from srcy._core.text.lexicon import Lexicon
from srcy._core.tokenizer.tokenizer import Tokenizer
from srcy.model.tokenizer import TokenizerModel
from srcy.parser._batcher import Batcher
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of

_PIECE = 1 << 14  # characters
_BLANK_LINE = re.compile(r"(?:\A|\n)[^\S\n]*+\n")


def pieces_of(text: str) -> Iterable[str]:
    """A long text in parts, so that its sentences need not all be in memory at once."""
    if len(text) <= _PIECE:
        return (text,)
    return (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))


class Segmenter:
    """A trained tokenizer and sentence splitter. It is immutable, so threads can share it.

    A blank line ends a sentence, and the model's `newlines` says when one line break does. Offsets
    count characters.
    """

    __slots__ = ("_model", "tokenizer")

    def __init__(self, model: TokenizerModel, lexicon: Lexicon | None = None) -> None:
        """The `lexicon` tells a word that a line's end has split from one with a hyphen."""
        self._model = model
        self.tokenizer = Tokenizer(model.arrays, model.settings, lexicon)

    def split(self, text: str) -> list[Sentence]:
        """Return the sentences of `text`."""
        return list(_sentences(Batcher(self), [text, None]))

    def sentence(self, line: str) -> Sentence | None:
        """Return all of `line` as one sentence, or None if it has no visible character."""
        return next(_sentences(Batcher(self), [(0, line)]), None)

    def stream(self, pieces: Iterable[str]) -> Iterator[Sentence]:
        """Yield what `split` returns for the pieces run together, in constant memory.

        A paragraph's sentences come out once the blank line after it has been read, or sooner.
        """
        if isinstance(pieces, str):
            raise TypeError("stream takes pieces of text, such as lines: call split on one str")
        batcher, waiting, size = Batcher(self), list[str](), 0
        by_line = self._model.settings.get("newlines") == "sentence"
        for piece in pieces:
            waiting += pieces_of(piece)
            size += len(piece)
            if size > 4 * _PIECE or ("\n" in piece and (by_line or _BLANK_LINE.search(piece))):
                yield from _sentences(batcher, waiting)
                waiting, size = [], 0
        yield from _sentences(batcher, [*waiting, None])


def _sentences(batcher: Batcher, items: Iterable[object]) -> Iterator[Sentence]:
    for batch in batcher.batches([(None, item) for item in items]):
        yield from sentences_of(batch)
