# Some sentences as flat columns. The tokenizer fills a batch, the engine annotates it, and the
# writers read it, all without the GIL. One thread works on it at a time.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from srcy._runtime.vector cimport Text, Vector

# A HEAD cell holds the head itself, and a CONFIDENCE cell an index into `reals`. Any other cell
# holds an id: 0 and up for the model's names, and negative for strings that the batch stores.
cpdef enum Column:
    FORM
    LEMMA
    UPOS
    XPOS
    FEATS
    HEAD
    DEPREL
    DEPS
    MISC
    CONFIDENCE
    ENTITY         # a BIO tag
    PRETERMINAL    # the first that layers.py does not list
    PHRASE         # this and the next are in the phrases, and not over the words
    FUNCTION
    N_COLUMNS

cdef enum:
    NOTHING = -2147483647    # an empty cell, or no string


cdef struct Slice:
    Py_ssize_t start, end


cdef struct Token:
    Slice bytes         # in the batch's
    Slice characters    # in the input, or both -1
    int32_t n_words
    # Only in a row that `is_mended`, where offsets are not enough: a multiword token's text without
    # line breaks and escapes (or NOTHING), and whether a space follows the token in its sentence.
    int32_t form
    bint is_spaced


# A sentence's constituents are in pre-order, and number its words and phrases from 0.
cdef struct Constituent:
    int32_t label, function, start, end, parent
    double confidence    # or NaN


cdef struct Row:
    Slice words, tokens, phrases
    uint32_t has              # a bit for each column
    int32_t surface           # the text that a tokenizer cut it from
    Py_ssize_t offset         # of that text in the input, in characters
    Py_ssize_t byte_offset
    Py_ssize_t item           # its line, or for the Cython interface the number of its text
    bint space_after, new_paragraph, is_mended

    # Only for writers. `before` is raw text to write first. `brackets`, if set, replaces the
    # phrases.
    int32_t doc_id, sent_id, text, before, brackets, remarks
    bint opens_document


@cython.final
cdef class Names:
    # A model's label strings, by column. They never change.
    cdef list strings
    cdef const Text* texts[<int> N_COLUMNS]      # with terminators
    cdef const int32_t* ids[<int> N_COLUMNS]     # by the engine's number
    cdef int32_t counts[<int> N_COLUMNS]
    cdef tuple tagged                            # the phrases' labels with each function tag
    cdef str rules                               # what `unless_english` gives for the head rules
    cdef Vector bytes
    cdef list keep


@cython.final
cdef class Batch:
    cdef readonly Py_ssize_t n_rows, n_words
    cdef Py_ssize_t capacity
    cdef int32_t* columns[<int> PHRASE]
    cdef Vector rows, tokens, phrases, reals, strings, bytes
    cdef Names names
    cdef uint32_t computed    # the columns that the engine has filled
    # The `Sentence` objects that were given as input, by row. At first only their words are copied
    # in.
    cdef readonly dict objects
    # For each document in this batch: the document, the row after its last, and whether it ends
    # here.
    cdef readonly list runs

    cdef void clear(self) noexcept nogil
    cdef Row* add_row(self, Py_ssize_t n_words) except NULL nogil
    cdef int32_t add_string(self, Text text) except 0 nogil
    cdef int32_t add_slice(self, Slice part) except 0 nogil
    cdef int32_t add_real(self, double value) except -1 nogil
    cdef int32_t add_value(self, value) except 0
    # Replaces a row's column with some objects, or removes it for None.
    cdef int fill(self, Row* row, int column, values) except -1
    cdef object string(self, int column, int32_t id)
    cdef list values(self, const Row* row, int column)
    # Three numbers a token: its start and end in the surface, and its number of words.
    cdef list spans(self, const Row* row)

    cdef inline Row* row(self, Py_ssize_t number) noexcept nogil:
        return <Row*> self.rows.data + number

    cdef inline Token* token(self, Py_ssize_t number) noexcept nogil:
        return <Token*> self.tokens.data + number

    cdef inline Constituent* phrase(self, Py_ssize_t number) noexcept nogil:
        return <Constituent*> self.phrases.data + number

    cdef inline Slice place(self, int32_t id) noexcept nogil:
        return (<Slice*> self.strings.data)[~id]

    # The results of these three are valid until a string is added. For NOTHING, `data` is NULL.
    cdef inline Text part(self, Slice part) noexcept nogil:
        return Text(self.bytes.data + part.start, part.end - part.start)

    cdef inline Text text(self, int column, int32_t id) noexcept nogil:
        if id >= 0:
            return self.names.texts[column][id]
        return Text(NULL, 0) if id == NOTHING else self.part(self.place(id))

    cdef inline Text cell(self, int column, Py_ssize_t word) noexcept nogil:
        return self.text(column, self.columns[column][word])

    cdef inline double real(self, int32_t cell) noexcept nogil:
        return (<double*> self.reals.data)[cell]


cdef inline Row* checked_row(Batch batch, Py_ssize_t number) except NULL:
    if not 0 <= number < batch.n_rows:
        raise IndexError(number)
    return batch.row(number)


cdef inline bint has(const Row* row, int column) noexcept nogil:
    return row.has >> column & 1


cdef inline Py_ssize_t length(Slice part) noexcept nogil:
    return part.end - part.start


cdef inline Py_ssize_t count_characters(Text text) noexcept nogil:
    cdef Py_ssize_t count = 0, i
    for i in range(text.size):
        count += text.data[i] & 0xC0 != 0x80
    return count
