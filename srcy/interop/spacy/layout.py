"""Which of spaCy's tokens are words, and where their sentences start."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from spacy.tokens import Doc

from srcy.errors import SrcyError
from srcy.model.arrays import Array
from srcy.parser.segmenter import Segmenter
from srcy.sentence import Sentence
from srcy.sentence.fields import fitting_surface

_READ: list[int | str] = ["ORTH", "SPACY", "IDX", "LENGTH", "SENT_START"]


class Layout:
    """The tokens of a batch of documents, numbered across the batch.

    Whitespace tokens are not words. With `expand`, a token that the segmenter takes for a multiword
    token has all its words.
    """

    def __init__(self, docs: Sequence[Doc], segmenter: Segmenter | None, expand: bool) -> None:
        self.docs = docs
        self.vocab = docs[0].vocab
        # The first token of each document, then the number of tokens.
        self.bounds = [0, *accumulate(map(len, docs))]
        table = np.concatenate([doc.to_array(_READ) for doc in docs])
        self.orths = table[:, 0]
        spaced, self.start_chars, lengths, given = table[:, 1:].astype(np.int64).T
        self.end_chars = self.start_chars + lengths

        keys, kinds = np.unique(self.orths, return_inverse=True)
        spellings = [self.vocab.strings[key] for key in keys.tolist()]
        texts = np.array(spellings, object)[kinds]
        self.is_word = np.array([not text.isspace() for text in spellings], bool)[kinds]

        # spaCy marks a token 1 if it starts a sentence, -1 if it does not, and 0 if nobody knows.
        self.is_start = given == 1
        self.is_start[[first for first, end in pairwise(self.bounds) if first < end]] = True
        open_gaps = (given == 0) & ~self.is_start
        multiwords: dict[int, list[str]] = {}
        if segmenter is not None and (expand or open_gaps.any()):
            with_spaces = np.array([(text, text + " ") for text in spellings], object)
            pieces = with_spaces[kinds, spaced].tolist()
            splits = [segmenter.split("".join(pieces[a:b])) for a, b in pairwise(self.bounds)]
            self._add_starts(self._starts(splits) & open_gaps & self.is_word)
            multiwords = self._multiwords(splits) if expand else {}
        elif open_gaps.any():
            self._require_boundaries()

        counts = self.is_word.astype(np.intp)
        counts[list(multiwords)] = list(map(len, multiwords.values()))
        self.word_tokens = np.repeat(np.arange(len(counts)), counts)  # the token of each word
        words = texts[self.word_tokens].tolist()
        # The words of each multiword token, numbered across the batch.
        self.multiwords: list[range] = []
        firsts = np.searchsorted(self.word_tokens, list(multiwords)).tolist()
        for first, parts in zip(firsts, multiwords.values(), strict=True):
            words[first : first + len(parts)] = parts
            self.multiwords.append(range(first, first + len(parts)))

        # The sentence of each token. One that is all whitespace has no entry in `sentences`.
        self.sentence_of = np.cumsum(self.is_start) - 1
        cuts = np.flatnonzero(np.diff(self.sentence_of[self.word_tokens], prepend=-1, append=-1))
        # The first word of each of `sentences`, then the number of words.
        self.word_bounds: list[int] = cuts.tolist()
        self.sentences: list[list[str]] = [words[a:b] for a, b in pairwise(self.word_bounds)]

    def _starts(self, split: list[list[Sentence]]) -> Array:
        """Whether srcy starts a sentence at each token. A start inside a token is passed over."""
        shifts = np.arange(len(split), dtype=np.int64) << 40  # keep the documents' offsets apart
        starts = [
            shift + at[1]
            for shift, sentences in zip(shifts.tolist(), split, strict=True)
            for at in map(fitting_surface, sentences[1:])
            if at
        ]
        return np.isin(self.start_chars + np.repeat(shifts, np.diff(self.bounds)), starts)

    def _multiwords(self, split: list[list[Sentence]]) -> dict[int, list[str]]:
        """The words of each token that covers the same characters as one of srcy's with several."""
        found: dict[int, list[str]] = {}
        places = list(zip(self.start_chars.tolist(), self.end_chars.tolist(), strict=True))
        for sentences, (first, end) in zip(split, pairwise(self.bounds), strict=True):
            tokens = (token for sentence in sentences for token in sentence.tokens)
            by_place = {(t.start, t.end): t.words for t in tokens if len(t.words) > 1}
            found |= {
                at: by_place[places[at]] for at in range(first, end) if places[at] in by_place
            }
        return found

    def _add_starts(self, found: Array) -> None:
        # A start that was given on whitespace stands for the one at the next word.
        words_before = np.cumsum(self.is_word) - self.is_word
        self.is_start |= found & ~np.isin(words_before, words_before[self.is_start])

    def _require_boundaries(self) -> None:
        if not all(doc.has_annotation("SENT_START") for doc in self.docs):
            raise SrcyError(
                "this model has no tokenizer, so it cannot find sentences: "
                'put nlp.add_pipe("sentencizer") before it'
            )
