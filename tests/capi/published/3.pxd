# What ABI version 3 declares. Compiled modules depend on it, so this file never changes.

from libc.stdint cimport int32_t

cdef enum:
    ABI_VERSION = 3

cdef enum Status:
    OK = 0
    NEEDS_ROOM = 1
    BAD_ARGUMENT = 2
    BAD_OFFSETS = 3
    BAD_UTF8 = 4
    TOO_LONG = 5
    NO_TOKENIZER = 6
    NO_LAYER = 7
    BUSY = 8
    CLOSED = 9
    OUT_OF_MEMORY = 10

cdef enum Inventory:
    UPOS = 0
    XPOS = 1
    DEPRELS = 2
    PHRASE_LABELS = 3
    FEATS = 4
    FUNCTION_TAGS = 5
    ENTITY_TAGS = 6

cdef struct Workspace

cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end

cdef struct Sentence:
    Py_ssize_t item
    Span words
    Span phrases

cdef struct Phrase:
    int32_t label
    int32_t start
    int32_t end
    int32_t parent

cdef struct Output:
    Sentence* sentences
    Py_ssize_t sentence_capacity

    Span* offsets
    Span* forms
    int32_t* upos
    int32_t* xpos
    int32_t* heads
    int32_t* deprels
    Py_ssize_t word_capacity

    char* spellings
    Py_ssize_t spelling_capacity

    Phrase* phrases
    Py_ssize_t phrase_capacity

    Py_ssize_t sentence_count
    Py_ssize_t word_count
    Py_ssize_t spelling_count
    Py_ssize_t phrase_count
    Py_ssize_t bad_item
    Py_ssize_t bad_byte

cdef struct Extras:
    int32_t* feats
    Span* lemmas
    double* confidences

    double* phrase_confidences

    char* lemma_spellings
    Py_ssize_t lemma_spelling_capacity

    Py_ssize_t lemma_spelling_count

cdef enum Role:
    GIVEN_UPOS = 0
    GIVEN_XPOS = 1
    PHRASE_FUNCTIONS = 2
    ENTITIES = 3

cdef struct Array:
    Role role
    int32_t* ids

cdef int abi_version() noexcept nogil

cdef Workspace* workspace_of(object owner) except NULL

cdef Status parse_texts(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out,
) noexcept nogil

cdef Status parse_words(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out,
) noexcept nogil

cdef Status parse_texts_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
) noexcept nogil

cdef Status parse_words_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
) noexcept nogil

cdef Status parse_texts_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil

cdef Status parse_words_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil

cdef const char* name_of(const Workspace* workspace, Inventory inventory, int32_t id) noexcept nogil
cdef int32_t id_of(const Workspace* workspace, Inventory inventory, const char* name) noexcept nogil

cdef const char* status_message(Status status) noexcept nogil
