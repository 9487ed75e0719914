"""The sentences that the tokenizer learns from. They stay whole in memory, so there is a limit."""

from itertools import pairwise

from srcy.sentence import Sentence

MAX_WORDS = 1_500_000
_RUN = 64  # sentences that stay together, so that most keep their neighbours
_STOPS = frozenset(".!?")


def holds_several(sentence: Sentence) -> bool:
    """Whether the "sentence" holds several: it has a stop followed by a capital."""
    words = sentence.words
    return not _STOPS.isdisjoint(words[1:-1]) and any(
        stop in _STOPS and word[:1].isupper() for stop, word in pairwise(words[1:])
    )


class TextSample:
    """All the sentences or, past the limit, every second run of them, then every fourth..."""

    def __init__(self) -> None:
        self._kept: dict[int, Sentence] = {}  # by their number among those seen
        self.n_seen = self._n_words = 0
        self._stride = 1

    @property
    def sentences(self) -> list[Sentence]:
        return list(self._kept.values())

    def add(self, sentence: Sentence) -> None:
        if self.n_seen // _RUN % self._stride == 0:
            self._kept[self.n_seen] = sentence
            self._n_words += len(sentence.words)
        self.n_seen += 1
        if self._n_words > MAX_WORDS and len(self._kept) > _RUN:
            self._stride *= 2
            self._keep({n: s for n, s in self._kept.items() if n // _RUN % self._stride == 0})

    def drop_several(self, first: int) -> None:
        """Drop the sentences, from that number on, that hold several."""
        self._keep({n: s for n, s in self._kept.items() if n < first or not holds_several(s)})

    def _keep(self, kept: dict[int, Sentence]) -> None:
        self._kept, self._n_words = kept, sum(len(sentence.words) for sentence in kept.values())
