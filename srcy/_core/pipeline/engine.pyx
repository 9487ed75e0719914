"""One pass from words to every layer that was asked for."""

cimport cython
from libc.stdint cimport INT32_MAX

from srcy._core.linalg.linear cimport row_size
from srcy._core.text.lexicon cimport borrow
from srcy._core.workspace cimport EMBEDDED, MORPHOLOGIZED, PARSED, TAGGED

import numpy as np


cdef int load(Workspace work, list sentences) except -1:
    # This list keeps the words alive even if another thread empties the caller's.
    cdef list words = [], sentence
    cdef Py_ssize_t i, n_tokens
    ends = []
    for sentence in sentences:
        if not sentence:
            raise ValueError("a sentence has at least one word")
        words += sentence
        ends.append(len(words))
    n_tokens = len(words)
    if not 0 < n_tokens < INT32_MAX // 32:
        raise ValueError(f"cannot parse {n_tokens} words in one batch")
    work.open(len(ends), n_tokens)
    for i in range(len(ends)):
        work.starts[i + 1] = ends[i]
    for i in range(n_tokens):
        borrow(<str?> words[i], &work.words[i + 1], words)
    work.spellings = words
    return 0


@cython.final
cdef class Engine:
    def __init__(
        self,
        Embedder embedder not None,
        EncoderLayer encoder,
        Tagger tagger not None,
        Morphologizer morphologizer,
        Embedder parser_embedder,
        Decoder dependencies,
        Decoder constituents,
        Unbinarizer unbinarizer not None,
    ):
        self.embedder = embedder
        self.encoder = encoder
        self.tagger = tagger
        self.morphologizer = morphologizer
        self.parser_embedder = parser_embedder
        self.dependencies = dependencies
        self.constituents = constituents
        self.unbinarizer = unbinarizer

    cdef int run(self, Workspace work) except -1 nogil:
        work.sort()
        self.embedder.embed(work)
        work.report(EMBEDDED, work.n_tokens)
        if self.encoder is not None:
            self.encoder.encode(work)
        self.tagger.run(work)
        work.report(TAGGED, 0)
        if self.morphologizer is not None:
            self.morphologizer.run(work)
            work.report(MORPHOLOGIZED, 0)
        if self.parser_embedder is not None:
            self.parser_embedder.embed(work)
        if self.dependencies is not None:
            self.dependencies.decode(work, work.dependencies, work.arc_constraints)
        if self.constituents is not None:
            self.constituents.decode(work, work.constituents, work.span_constraints)
            self.unbinarizer.run(work.constituents, work.phrases)
        return work.report(PARSED, 0)

    def parse(self, Workspace work not None, list sentences not None):
        """Parses lists of words, and leaves the results in the workspace as class numbers."""
        load(work, sentences)
        with nogil:
            self.run(work)


def encoded(Embedder embedder not None, EncoderLayer encoder not None, list sentences not None):
    """The encoder's output rows for all the words, as bytes and in no stated order."""
    cdef Workspace work = Workspace()
    load(work, sentences)
    work.sort()
    embedder.embed(work)
    encoder.encode(work)
    while encoder.above is not None:
        encoder = encoder.above
    size = work.n_tokens * row_size(embedder.form, 2 * encoder.forwards.width)
    return np.frombuffer(work.vectors[:size], np.uint8).reshape(work.n_tokens, -1)
