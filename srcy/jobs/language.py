"""Notices an input that is mostly not in the model's language, by the model's own vocabulary."""

import logging
from collections import Counter
from collections.abc import Iterable
from itertools import compress

from srcy._core.batch.batch import Batch
from srcy.model.model import Model

_PASSAGE_LETTERS = 1000
_LONGEST_WORD = 12  # a URL or a gene's sequence counts for no more letters than this
# In treebanks of eleven languages, a passage has 13 to 60 of its own language's 100 commonest
# words, and up to 9 of an unrelated one's.
_COMMONEST, _FEW = 100, 12
_LEAST_VOCABULARY = 1000
# The passages that it takes to give a verdict at the end of the input, and before that.
_ENOUGH, _PLENTY = 2, 50
_GAP = 8


class LanguageCheck:
    """Judges passages, and skips ever more between them: after n sentences, n / _GAP more.

    A passage is foreign if under half of its letters are in words that the model knows, and it has
    few of the model's commonest words. Either alone would fault Korean, or a list of nouns.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._open = len(model.vocabulary.words) >= _LEAST_VOCABULARY
        self._passage: list[str] = []
        self._letters = self._seen = self._first = 0  # `_first` is the passage's first sentence
        # The "passages" judged, the "sentences" that they stand for, and the "foreign" of those.
        self.tally: Counter[str] = Counter()

    def read(self, batch: Batch) -> None:
        """Add the next sentences of the input to the tally."""
        start, self._seen = self._seen, self._seen + batch.n_rows
        at = max(start, self._first)
        while self._open and at < self._seen:
            words = [word for word in batch.words(at - start) if word[:1].isalpha()]
            self._passage += words
            self._letters += _letters(words)
            at += 1
            if self._letters >= _PASSAGE_LETTERS:
                at += at // _GAP
                weight, foreign = at - self._first, self._is_foreign(self._passage)
                self.tally.update(passages=1, sentences=weight, foreign=weight * foreign)
                self._passage, self._letters, self._first = [], 0, at

    def warn(self, *, finished: bool = False) -> None:
        """Log the warning, if it is due and has not been given."""
        tally, least = self.tally, _ENOUGH if finished else _PLENTY
        if self._open and tally["passages"] >= least and 2 * tally["foreign"] > tally["sentences"]:
            self._open = False
            language = self._model.config.language
            logging.getLogger("srcy").warning(
                "most of the input does not look like the model's language%s: choose another "
                "with --model, from those that `srcy models` lists",
                f" ({language})" if language else "",
            )

    def _is_foreign(self, words: list[str]) -> bool:
        # Ids count from 1, in order of frequency, and are the same for any case.
        ids = self._model.lexicon.ids(words)[:, 0].tolist()
        common = {id for id in ids if 0 < id <= _COMMONEST}
        return len(common) < _FEW and 2 * _letters(compress(words, ids)) < self._letters


def _letters(words: Iterable[str]) -> int:
    return sum([len(word[:_LONGEST_WORD]) for word in words])
