"""Runs the tokenizer without the GIL, and makes Sentence objects of what it finds."""

cimport cython
from cpython.list cimport PyList_New
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from srcy._core.tokenizer.tokenizer cimport (
    MORE_TO_COME,
    NEEDS_ROOM,
    NO_BREAK,
    ONE_SENTENCE,
    OUT_OF_MEMORY,
    PARAGRAPH_BREAK,
    WHOLE_TEXT,
    Mode,
    Outcome,
    Segments,
    SentenceSpan,
    Tokenizer,
    TokenSpan,
    WordSpan,
)
from srcy._core.tokenizer.units cimport AS_BREAK
from srcy._runtime.untracked cimport untracked

from srcy.sentence.building import from_text


cdef extern from *:
    """
    #ifdef Py_LIMITED_API
    #define srcy_fill(values, index, value) \\
        (Py_INCREF(value), (void) PyList_SetItem(values, index, value))
    #else
    #define srcy_fill(values, index, value) \\
        (Py_INCREF(value), PyList_SET_ITEM(values, index, value))
    #endif
    """
    # Sets an item of a list that PyList_New has just made.
    void fill "srcy_fill"(list values, Py_ssize_t index, object value)

cdef enum:
    KEY_BYTES = 8
    CACHE_BITS = 13
    SMALL_NUMBERS = 1024
    # Bytes that take less time to split than it takes to get the GIL back from a busy thread.
    SHORT_TEXT = 1024

# Sharing an object costs far less than making and freeing one. The last short word to land in
# each slot is kept, under its bytes: no word holds a zero byte. The GIL guards the cache.
cdef uint64_t cached_keys[1 << CACHE_BITS]
cdef list cached_words = [None] * (1 << CACHE_BITS)
cdef list numbers = list(range(SMALL_NUMBERS))
cdef uint64_t key_masks[KEY_BYTES + 1]
for _size in range(KEY_BYTES + 1):
    memset(&key_masks[<int> _size], 0xFF, _size)


@cython.final
cdef class Reader:
    """The sentences of one text that comes in pieces."""

    cdef Tokenizer tokenizer
    cdef list pending
    cdef Py_ssize_t offset      # characters before the pending ones
    cdef Py_ssize_t unfinished  # pending characters that the tokenizer has seen
    cdef Py_ssize_t fresh       # and those that it has not
    cdef bint in_paragraph
    cdef bint line_is_blank     # so far

    def __cinit__(self, Tokenizer tokenizer not None):
        self.tokenizer = tokenizer
        self.pending = []

    def add(self, str piece not None, Py_ssize_t block):
        """Return the finished sentences, after `block` characters or a line that ends some."""
        self.pending.append(piece)
        self.fresh += len(piece)
        # Each try reads the unfinished text again, so wait until it can be worth it.
        if not self.ends_sentences(piece) and self.fresh < max(block, self.unfinished):
            return []
        return self.read("".join(self.pending), MORE_TO_COME)

    def finish(self, str piece not None):
        """Return the rest of the sentences, given the last piece."""
        self.pending.append(piece)
        return self.read("".join(self.pending), WHOLE_TEXT)

    cdef bint ends_sentences(self, str piece) except -1:
        cdef Py_ssize_t start = 0, end
        cdef bint found = False
        while True:
            end = piece.find("\n", start)
            self.line_is_blank = self.line_is_blank and is_blank(piece, start, end)
            if end < 0:
                return found
            found |= self.line_is_blank or self.tokenizer.rules.newlines == AS_BREAK
            self.line_is_blank, start = True, end + 1

    cdef list read(self, str text, Mode mode):
        cdef Segments found
        cdef list sentences
        found.sentences = NULL
        try:
            segment(self.tokenizer, text, mode, &found)
            sentences = self.sentences_of(text, &found)
        finally:
            free(found.sentences)
        self.pending = [text[found.consumed :]]
        self.offset += found.consumed
        self.fresh, self.unfinished = 0, len(text) - found.consumed
        return sentences

    cdef list sentences_of(self, str text, const Segments* found):
        cdef Py_ssize_t token = 0, word = 0, start, i
        cdef const SentenceSpan* sentence
        cdef list sentences = []
        for i in range(found.sentence_count):
            sentence = found.sentences + i
            start = found.tokens[token].start
            sentences.append(from_text(
                text[start : found.tokens[sentence.token_end - 1].end],
                self.offset + start,
                words_of(found.spellings, found.words + word, sentence.word_end - word),
                spans_of(found.tokens + token, sentence.token_end - token),
                sentence.followed_by != NO_BREAK,
                not self.in_paragraph,
            ))
            self.in_paragraph = sentence.followed_by != PARAGRAPH_BREAK
            token, word = sentence.token_end, sentence.word_end
        return sentences


def one_sentence(Tokenizer tokenizer not None, str text not None):
    """Return all of the text as one sentence, or None if it is blank."""
    cdef Reader reader = Reader(tokenizer)
    reader.in_paragraph = True
    sentences = reader.read(text, ONE_SENTENCE)
    return sentences[0] if sentences else None


cdef bint is_blank(str text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_ssize_t i
    for i in range(start, len(text) if end < 0 else end):
        if not text[i].isspace():
            return False
    return True


cdef int segment(Tokenizer tokenizer, str text, Mode mode, Segments* out) except -1:
    # Positions in the text come back in characters. The caller frees out.sentences.
    cdef bytes encoded = text.encode("utf-8", "surrogatepass")
    cdef const uint8_t* data = encoded
    cdef Py_ssize_t size = len(encoded)
    cdef bint is_ascii = size == len(text)
    cdef bint done
    # A guess that suits prose. If it falls short, the first call counts what is needed.
    out.sentence_count = size // 16 + 16
    out.token_count = out.word_count = size // 3 + 64
    out.spelling_count = size + size // 8 + 64
    if size <= SHORT_TEXT:
        done = segment_bytes(tokenizer, data, size, is_ascii, mode, out)
    else:
        with nogil:
            done = segment_bytes(tokenizer, data, size, is_ascii, mode, out)
    if not done:
        raise MemoryError()
    return 0


cdef bint segment_bytes(
    Tokenizer tokenizer, const uint8_t* data, Py_ssize_t size, bint is_ascii, Mode mode,
    Segments* out,
) noexcept nogil:
    cdef Outcome outcome = NEEDS_ROOM
    while outcome == NEEDS_ROOM:
        outcome = tokenizer.segment(data, size, mode, out) if allocate(out) else OUT_OF_MEMORY
    if outcome != OUT_OF_MEMORY and not is_ascii:
        count_characters(data, out)
    return outcome != OUT_OF_MEMORY


cdef bint allocate(Segments* out) noexcept nogil:
    # Lays the four arrays out in one block, with room for the counts and for reading a last key.
    out.sentence_capacity, out.token_capacity = out.sentence_count, out.token_count
    out.word_capacity, out.spelling_capacity = out.word_count, out.spelling_count
    free(out.sentences)
    out.sentences = <SentenceSpan*> malloc(
        out.sentence_count * sizeof(SentenceSpan) + out.token_count * sizeof(TokenSpan)
        + out.word_count * sizeof(WordSpan) + out.spelling_count + KEY_BYTES
    )
    if out.sentences == NULL:
        return False
    out.tokens = <TokenSpan*> (out.sentences + out.sentence_count)
    out.words = <WordSpan*> (out.tokens + out.token_count)
    out.spellings = <uint8_t*> (out.words + out.word_count)
    return True


cdef struct Cursor:
    const uint8_t* data
    Py_ssize_t size
    Py_ssize_t position  # of the first continuation byte that is not yet counted, or size
    Py_ssize_t counted


cdef inline void seek_continuation(Cursor* cursor) noexcept nogil:
    cdef uint64_t eight
    cursor.position += 1
    while cursor.position + 8 <= cursor.size:
        memcpy(&eight, cursor.data + cursor.position, 8)
        if eight & 0x8080808080808080ULL:
            break
        cursor.position += 8
    while cursor.position < cursor.size and cursor.data[cursor.position] & 0xC0 != 0x80:
        cursor.position += 1


cdef inline Py_ssize_t characters_before(Cursor* cursor, Py_ssize_t position) noexcept nogil:
    # Positions must not decrease from call to call.
    while cursor.position < position:
        cursor.counted += 1
        seek_continuation(cursor)
    return position - cursor.counted


cdef void count_characters(const uint8_t* data, Segments* out) noexcept nogil:
    cdef Cursor cursor = Cursor(data, out.consumed, -1, 0)
    cdef Py_ssize_t i
    seek_continuation(&cursor)
    for i in range(out.token_count):
        out.tokens[i].start = characters_before(&cursor, out.tokens[i].start)
        out.tokens[i].end = characters_before(&cursor, out.tokens[i].end)
    out.consumed = characters_before(&cursor, out.consumed)


cdef list words_of(const uint8_t* spellings, const WordSpan* spans, Py_ssize_t count):
    cdef list words = PyList_New(count)
    cdef const char* spelling
    cdef Py_ssize_t size, slot, i
    cdef uint64_t key
    for i in range(count):
        spelling, size = <const char*> spellings + spans[i].start, spans[i].end - spans[i].start
        if size > KEY_BYTES:
            fill(words, i, PyUnicode_DecodeUTF8(spelling, size, "surrogatepass"))
            continue
        memcpy(&key, spelling, KEY_BYTES)
        key &= key_masks[size]
        slot = key * 0x9E3779B97F4A7C15ULL >> 64 - CACHE_BITS
        if cached_keys[slot] != key:
            cached_words[slot] = PyUnicode_DecodeUTF8(spelling, size, "surrogatepass")
            cached_keys[slot] = key
        fill(words, i, cached_words[slot])
    return untracked(words)


cdef inline void fill_number(list values, Py_ssize_t index, Py_ssize_t number) except *:
    fill(values, index, numbers[number] if number < SMALL_NUMBERS else <object> number)


cdef list spans_of(const TokenSpan* tokens, Py_ssize_t count):
    cdef list spans = PyList_New(3 * count)
    cdef Py_ssize_t i
    for i in range(count):
        fill_number(spans, 3 * i, tokens[i].start - tokens[0].start)
        fill_number(spans, 3 * i + 1, tokens[i].end - tokens[0].start)
        fill_number(spans, 3 * i + 2, tokens[i].word_count)
    return untracked(spans)
