# Running text to sentences, tokens and words. A Tokenizer never changes after it is made, so any
# number of threads can use one.

cimport cython
from libc.stdint cimport int32_t, uint8_t

from srcy._core.text.lexicon cimport Lexicon
from srcy._core.tokenizer.exceptions cimport Exceptions
from srcy._core.tokenizer.multiwords cimport Multiwords
from srcy._core.tokenizer.sentences cimport SentenceSplitter
from srcy._core.tokenizer.units cimport Ending, Rules, Unit
from srcy._core.tokenizer.unspaced cimport WordSegmenter

cdef enum:
    MAX_SENTENCE_TOKENS = 1000  # running text with no sentence end is split here

cdef enum Mode:
    WHOLE_TEXT
    MORE_TO_COME  # stop before the first sentence that more text could change
    ONE_SENTENCE

cdef enum Outcome:
    SEGMENTED
    NEEDS_ROOM  # the counts give the capacities that the same call needs
    OUT_OF_MEMORY

cdef enum Break:
    NO_BREAK    # the next sentence follows with no space
    SPACE_BREAK
    PARAGRAPH_BREAK  # a blank line, or the end of the text

cdef struct TokenSpan:
    Py_ssize_t start  # bytes of the text
    Py_ssize_t end
    int32_t word_count

cdef struct WordSpan:
    Py_ssize_t start  # bytes of Segments.spellings
    Py_ssize_t end

cdef struct SentenceSpan:
    Py_ssize_t token_end  # a sentence starts where the one before it ends
    Py_ssize_t word_end
    Break followed_by

# The caller sets the four arrays and their capacities. A call sets the counts, and writes
# nothing past a capacity. Words have bytes of their own because `de le` is not in the text.
cdef struct Segments:
    SentenceSpan* sentences
    TokenSpan* tokens
    WordSpan* words
    uint8_t* spellings
    Py_ssize_t sentence_capacity, token_capacity, word_capacity, spelling_capacity
    Py_ssize_t sentence_count, token_count, word_count, spelling_count
    Py_ssize_t consumed  # bytes done with; under MORE_TO_COME the next call starts with the rest


@cython.final
cdef class Tokenizer:
    cdef Rules rules
    cdef const uint8_t[::1] joinable  # by gap_class: whether the model is asked at all
    cdef const float[::1] joins
    cdef WordSegmenter segmenter  # or None. It takes the place of `joins`
    cdef Multiwords multiwords
    cdef Exceptions exceptions  # or None
    cdef SentenceSplitter splitter
    cdef Lexicon lexicon  # or None. For `layout`

    # Takes linear time, and one allocation of at most 300 kB. Invalid UTF-8 is read safely.
    # However a text is cut into calls under MORE_TO_COME, the result is that of one call.
    cdef Outcome segment(
        self, const uint8_t* text, Py_ssize_t size, Mode mode, Segments* out
    ) noexcept nogil

    cdef Py_ssize_t write_sentences(
        self, const uint8_t* text, Py_ssize_t offset, const Unit* tokens, Py_ssize_t count,
        Py_ssize_t markers_end, Ending ending, Segments* out,
    ) noexcept nogil
    cdef void write_tokens(
        self, const uint8_t* text, Py_ssize_t offset, const Unit* first, const Unit* end,
        Segments* out,
    ) noexcept nogil
