from libc.math cimport isnan
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from srcy._core.batch.batch cimport FORM, NOTHING, PHRASE, has, length
from srcy._runtime.vector cimport add, add_str, put, since, text_of
from srcy.tree._flat cimport Walk, add_share

from ._to_batch cimport complete

from .checks import error_in

cdef enum:
    FEW_WORDS = 256    # take less time to write than it takes to get the GIL back


cdef class Serializer:
    def __cinit__(self, str root_label not None):
        self.keep = []
        self.root = text_of(root_label, self.keep)

    def __dealloc__(self):
        free(self.out.data)
        free(self.tree.data)

    def take(self, Batch batch not None, bint adds_text):
        """With `adds_text`, a sentence that has no text gets the one that its tokens spell."""
        complete(batch, False, False, None)

    def serialize(self, Batch batch not None, bint adds_text=False, str ending=""):
        self.take(batch, adds_text)
        self.batch, self.out.size = batch, 0
        self.write_rows(0)
        add_str(&self.out, ending)
        return self.out.data[: self.out.size]

    cdef Py_ssize_t write_rows(self, Py_ssize_t first) except -1:
        cdef Batch batch = self.batch
        # Floats and object-only fields are formatted by Python. Hold the GIL throughout if there
        # are any.
        cdef bint has_floats = batch.reals.size or (
            batch.phrases.size and not isnan(batch.phrase(0).confidence)
        )
        if batch.objects or has_floats or batch.n_words < FEW_WORDS:
            return self.loop(first)
        with nogil:
            return self.loop(first)

    cdef Py_ssize_t loop(self, Py_ssize_t first) except -1 nogil:
        cdef Py_ssize_t number
        for number in range(first, self.batch.n_rows):
            add(&self.out, self.batch.text(FORM, self.batch.row(number).before))
            if self.write_row(number):
                return number + 1
        return self.batch.n_rows

    cdef int write_row(self, Py_ssize_t number) except -1 nogil:
        cdef Text brackets
        self.brackets(self.batch.row(number), &brackets)
        if brackets.data == NULL and length(self.batch.row(number).words):
            self.refuse(number)
        add(&self.out, brackets)
        return put(&self.out, b"\n")

    cdef int refuse(self, Py_ssize_t number) except -1 with gil:
        raise error_in(
            self.batch.objects[number],
            "the sentence has no constituency tree to write in brackets: "
            "parse it with the layer `constituents`, or write CoNLL-U",
        )

    cdef int brackets(self, const Row* row, Text* brackets) except -1 nogil:
        cdef Text stored = self.batch.text(FORM, row.brackets)
        cdef Walk walk = Walk(self.root, 0, 0)
        cdef int32_t word
        self.tree.size = 0
        if row.brackets != NOTHING:
            put(&self.tree, b"(")
            add(&self.tree, self.root)
            add(&self.tree, Text(stored.data + min(stored.size, 4), max(stored.size - 4, 0)))
        elif has(row, PHRASE):
            for word in range(length(row.words)):
                add_share(&self.tree, self.batch, row, &walk, word, True)
        brackets[0] = since(&self.tree, 0) if self.tree.size else Text(NULL, 0)
        return 0
