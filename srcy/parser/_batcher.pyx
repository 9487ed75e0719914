"""From a caller's texts and sentences to batches."""

cimport cython
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdlib cimport free
from libc.string cimport memmove

from srcy._core.batch.batch cimport Batch
from srcy._core.pipeline.filler cimport Filler
from srcy._core.tokenizer.layout cimport Layout
from srcy._core.tokenizer.tokenizer cimport MORE_TO_COME, ONE_SENTENCE, WHOLE_TEXT, Mode
from srcy._runtime.untracked cimport untracked
from srcy._runtime.vector cimport Text, Vector, add_str, since
from srcy.sentence._to_batch cimport add_sentence

cdef enum:
    BLOCK = 1 << 16
    # Shorter text is split with the GIL held: getting it back from a busy thread would take longer.
    SHORT_TEXT = 1024


@cython.final
cdef class Batcher(Filler):
    """`segmenter` may also be a function that gives one, which is called only if there is text."""

    cdef object segmenter, document
    cdef list done
    cdef Vector pending
    cdef Py_ssize_t unfinished    # pending bytes that the tokenizer has seen
    cdef Py_ssize_t run_start

    def __init__(self, segmenter, most_items=None, most_words=None):
        self.segmenter, self.done = segmenter, []
        self.most_items = min(most_items or self.most_items, 1 << 30)
        self.most_words = most_words or self.most_words

    def __dealloc__(self):
        free(self.pending.data)

    def batches(self, items):
        """Yields every batch that the items complete, even if reading them fails.

        A later call can continue a text. Items are as `formats.document.Item`, but the document may
        be None.
        """
        failure = None
        try:
            for document, item in items:
                self.add(document, item)
                while self.done:
                    yield self.done.pop(0)
        except Exception as error:
            failure = error
        self.tokenize(MORE_TO_COME)
        self.cut()
        while self.done:
            yield self.done.pop(0)
        if failure is not None:
            raise failure

    cdef int add(self, document, item) except -1:
        if document is not self.document:
            self.end_run(False)
            self.document = document
        if isinstance(item, str):
            add_str(&self.pending, item)
            # Each attempt reads the unfinished text again, so wait until it has doubled, to stay
            # linear.
            if self.pending.size - self.unfinished >= max(<Py_ssize_t> BLOCK, self.unfinished):
                self.tokenize(MORE_TO_COME)
        elif type(item) is tuple:
            self.start_text(item[0])
            add_str(&self.pending, item[1])
            self.tokenize(ONE_SENTENCE)
        elif item is not None:
            self.count(1, add_sentence(self.batch, item))
        else:
            self.tokenize(WHOLE_TEXT)
            self.batch.runs.append((document, self.batch.n_rows, True))
            self.run_start = self.batch.n_rows
            if document is None:
                self.end_text()
            else:
                # A record's fields count too, so that a batch holds a few megabytes of them.
                self.count(0, 0)
                self.count(1, len(document.fields or "") >> 8)
            self.end_run(False)
        return 0

    cdef int end_run(self, bint goes_on) except -1:
        if self.batch.n_rows > self.run_start:
            self.batch.runs.append((self.document, self.batch.n_rows, False))
        self.run_start = self.batch.n_rows
        if not goes_on:
            self.pending.size = self.unfinished = 0
            self.start_text(0)
        return 0

    cdef int tokenize(self, Mode mode) except -1:
        cdef Text text = since(&self.pending, 0)
        cdef Py_ssize_t done
        if text.size == 0:
            return 0
        self.pending.size = 0
        if self.layout is None:
            segmenter = self.segmenter() if callable(self.segmenter) else self.segmenter
            self.layout = Layout(segmenter.tokenizer)
        if text.size <= SHORT_TEXT:
            done = self.read(text, mode)
        else:
            with nogil:
                done = self.read(text, mode)
        if mode == MORE_TO_COME:
            memmove(self.pending.data, text.data + done, text.size - done)
            self.pending.size = text.size - done
        self.unfinished = self.pending.size
        return 0 if mode == WHOLE_TEXT else self.count(0, 0)

    cdef int hand_over(self) except -1 nogil:
        with gil:
            self.end_run(True)
            if self.batch.runs:
                self.done.append(self.batch)
                self.batch, self.run_start = Batch.__new__(Batch), 0
        return 0


def plain_copy(words, Py_ssize_t most_characters=PY_SSIZE_T_MAX):
    """A copy of a list that holds only plain strings of up to that length, or else None."""
    if type(words) is not list:
        return None
    cdef list copy = (<list> words)[:]
    for word in copy:
        if type(word) is not str or len(<str> word) > most_characters:
            return None
    return untracked(copy)


def longest(list words not None):
    """The most characters in a word."""
    cdef Py_ssize_t most = 0
    for word in words:
        most = max(most, len(<str?> word))
    return most
