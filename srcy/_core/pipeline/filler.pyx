from libc.stdint cimport uint8_t

from srcy._core.batch.batch cimport FORM, NOTHING, Slice, Token, count_characters
from srcy._core.tokenizer.layout cimport Mended
from srcy._core.tokenizer.tokenizer cimport (
    MORE_TO_COME,
    NEEDS_ROOM,
    NO_BREAK,
    ONE_SENTENCE,
    OUT_OF_MEMORY,
    PARAGRAPH_BREAK,
    Outcome,
    SentenceSpan,
    TokenSpan,
    WordSpan,
)
from srcy._core.workspace cimport BATCH_SENTENCES, BATCH_WORDS
from srcy._runtime.memory cimport out_of_memory, release, reserve
from srcy._runtime.vector cimport add, extend

cdef enum:
    WINDOW = 1 << 17    # bytes, so that no text needs memory by its size


cdef inline Py_ssize_t characters(Text text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    return count_characters(Text(text.data + start, end - start))


cdef class Filler:
    def __cinit__(self):
        self.batch = Batch.__new__(Batch)
        self.most_items, self.most_words = BATCH_SENTENCES, BATCH_WORDS

    def __dealloc__(self):
        release(&self.buffer)

    cdef void start_text(self, Py_ssize_t item) noexcept nogil:
        self.offset = self.byte_offset = self.in_paragraph = self.has_sentences = 0
        self.item = item
        if self.layout is not None:
            self.layout.at_line_start, self.layout.in_quote = True, False

    cdef Py_ssize_t read(self, Text text, Mode mode) except -1 nogil:
        cdef Py_ssize_t start = 0, window = WINDOW, end = 0
        self.in_paragraph |= mode == ONE_SENTENCE
        while end < text.size:
            end = text.size if mode == ONE_SENTENCE else min(start + window, text.size)
            while end < text.size and text.data[end] & 0xC0 == 0x80:
                end += 1
            self.segment(
                Text(text.data + start, end - start), mode if end == text.size else MORE_TO_COME
            )
            self.add_found(Text(text.data + start, self.found.consumed))
            start += self.found.consumed
            # The unfinished rest is read again, so the next window must be mostly new.
            window = max(<Py_ssize_t> WINDOW, 2 * (end - start))
        return start

    cdef int end_text(self) except -1 nogil:
        self.count(not self.has_sentences, 0)
        if self.has_cut:
            self.cut()
        self.has_cut = False
        return 0

    cdef int count(self, Py_ssize_t n_items, Py_ssize_t n_words) except -1 nogil:
        self.n_items += n_items
        self.n_words += n_words
        if self.n_items >= self.most_items or self.n_words >= self.most_words:
            self.cut()
        return 0

    cdef int cut(self) except -1 nogil:
        self.n_items, self.n_words, self.has_cut = 0, 0, True
        return self.hand_over()

    cdef int hand_over(self) except -1 nogil:
        return 0

    cdef int segment(self, Text text, Mode mode) except -1 nogil:
        cdef Segments* out = &self.found
        cdef Outcome outcome = NEEDS_ROOM
        self.layout.mode = mode
        self.layout.read(text)
        text = self.layout.plain
        # A guess that suits prose. If it falls short, the first call counts what is needed.
        out.sentence_count = text.size // 16 + 16
        out.token_count = out.word_count = text.size // 3 + 64
        out.spelling_count = text.size + text.size // 8 + 64
        while outcome == NEEDS_ROOM:
            out.sentence_capacity, out.token_capacity = out.sentence_count, out.token_count
            out.word_capacity, out.spelling_capacity = out.word_count, out.spelling_count
            out.sentences = <SentenceSpan*> reserve(
                &self.buffer,
                out.sentence_count * sizeof(SentenceSpan) + out.token_count * sizeof(TokenSpan)
                + out.word_count * sizeof(WordSpan) + out.spelling_count,
            )
            out.tokens = <TokenSpan*> (out.sentences + out.sentence_count)
            out.words = <WordSpan*> (out.tokens + out.token_count)
            out.spellings = <uint8_t*> (out.words + out.word_count)
            outcome = self.layout.tokenizer.segment(text.data, text.size, mode, out)
        return out_of_memory() if outcome == OUT_OF_MEMORY else self.layout.restore(out)

    cdef int mend(self, Row* row, Py_ssize_t first_token) except -1 nogil:
        cdef const Mended* mended = <Mended*> self.layout.mended.data + first_token
        cdef Token* token
        cdef Py_ssize_t number
        for number in range(row.tokens.start, row.tokens.end):
            token = self.batch.token(number)
            if mended.end > mended.start:
                token.form, row.is_mended = self.batch.add_string(
                    Text(self.layout.forms.data + mended.start, mended.end - mended.start)
                ), True
            if number + 1 < row.tokens.end and token.is_spaced and not mended.is_spaced:
                token.is_spaced, row.is_mended = False, True
            mended += 1
        return 0

    cdef int add_found(self, Text text) except -1 nogil:
        cdef const TokenSpan* tokens = self.found.tokens
        cdef const WordSpan* words = self.found.words
        cdef const SentenceSpan* sentence
        cdef Py_ssize_t n_tokens, n_words, base, start, at = 0, offset = self.offset, number, i
        cdef bint is_ascii = count_characters(text) == text.size
        cdef Row* row
        cdef Token* added
        for number in range(self.found.sentence_count):
            # A full batch is handed over only now, so that it can include the end of its last text.
            self.count(0, 0)
            sentence = self.found.sentences + number
            n_tokens = self.found.tokens + sentence.token_end - tokens
            n_words = self.found.words + sentence.word_end - words
            row, start = self.batch.add_row(n_words), tokens.start
            base = self.batch.bytes.size - start
            row.surface = row.text = self.batch.add_string(
                Text(text.data + start, tokens[n_tokens - 1].end - start)
            )
            row.tokens.start = self.batch.tokens.size // sizeof(Token)
            row.tokens.end = row.tokens.start + n_tokens
            added = <Token*> extend(&self.batch.tokens, n_tokens * sizeof(Token))
            for i in range(n_tokens):
                start = tokens[i].start
                offset += start - at if is_ascii else characters(text, at, start)
                at, added[i].characters.start = tokens[i].end, offset
                offset += at - start if is_ascii else characters(text, start, at)
                added[i].bytes, added[i].characters.end = Slice(base + start, base + at), offset
                added[i].n_words, added[i].form = tokens[i].word_count, NOTHING
                added[i].is_spaced = i + 1 < n_tokens and tokens[i + 1].start > at
            base = self.batch.bytes.size - words.start
            add(
                &self.batch.bytes,
                Text(self.found.spellings + words.start, words[n_words - 1].end - words.start),
            )
            for i in range(n_words):
                self.batch.columns[<int> FORM][row.words.start + i] = self.batch.add_slice(
                    Slice(base + words[i].start, base + words[i].end)
                )
            if self.layout.edits.size:
                self.mend(row, tokens - self.found.tokens)
            row.offset, row.byte_offset = added.characters.start, self.byte_offset + tokens.start
            row.item, row.new_paragraph = self.item, not self.in_paragraph
            row.space_after = sentence.followed_by != NO_BREAK
            self.in_paragraph, self.has_sentences = sentence.followed_by != PARAGRAPH_BREAK, True
            self.n_items += 1
            self.n_words += n_words
            tokens += n_tokens
            words += n_words
        self.offset = offset + characters(text, at, text.size)
        self.byte_offset += text.size
        return 0
