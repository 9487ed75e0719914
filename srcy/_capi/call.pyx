cimport cython
from libc.string cimport memcpy

from srcy._core.batch cimport batch as columns
from srcy._core.batch.batch cimport Constituent, Row, Token
from srcy._core.tokenizer.layout cimport Layout
from srcy._core.tokenizer.tokenizer cimport WHOLE_TEXT, Tokenizer
from srcy._runtime.vector cimport Text
from srcy.capi cimport ENTITIES, GIVEN_UPOS, PHRASE_FUNCTIONS, Phrase, Sentence


cdef inline bint wants_word_layers(const Request* request) noexcept nogil:
    cdef const Output* out = request.out
    cdef const Extras* extras = request.extras
    return (
        out.upos != NULL or out.xpos != NULL or out.heads != NULL or out.deprels != NULL
        or extras.feats != NULL or extras.lemmas != NULL or extras.confidences != NULL
        or request.arrays[<int> ENTITIES] != NULL
    )


cdef Span copied(Text text, char* spellings, Py_ssize_t* count, Py_ssize_t capacity) noexcept nogil:
    if spellings != NULL and count[0] + text.size <= capacity:
        memcpy(spellings + count[0], text.data, text.size)
    count[0] += text.size
    return Span(count[0] - text.size, count[0])


@cython.final
cdef class Call(Filler):
    def __init__(self, Tokenizer tokenizer, Engine engine not None, Worker worker not None):
        self.engine, self.worker = engine, worker
        self.batch.names = worker.names
        worker.normalizer.composer.prepare()
        if tokenizer is not None:
            self.layout = Layout(tokenizer)
            self.layout.composer.prepare()

    cdef int answer(self, const Request* request) except -1 nogil:
        cdef Py_ssize_t item
        cdef Span text
        self.request = request[0]
        self.n_items = self.n_words = self.has_cut = 0
        self.batch.clear()
        for item in range(request.span_count if request.is_text else 0):
            self.start_text(item)
            text = request.spans[item]
            self.byte_offset = text.start
            self.read(Text(request.data + text.start, text.end - text.start), WHOLE_TEXT)
            self.end_text()
        for item in range(request.sentence_count):
            self.add_words(item)
        return self.cut()

    cdef int add_words(self, Py_ssize_t item) except -1 nogil:
        cdef Py_ssize_t first = self.request.sentence_ends[item - 1] if item else 0, i
        cdef Py_ssize_t count = self.request.sentence_ends[item] - first
        cdef const Span* words = self.request.spans + first
        cdef Row* row = self.batch.add_row(count)
        cdef int32_t blank = self.batch.add_string(Text(<const uint8_t*> b"_", 1))
        cdef const int32_t* tags
        cdef int column
        row.item = item
        for i in range(count):
            self.batch.columns[<int> columns.FORM][row.words.start + i] = self.batch.add_string(
                Text(self.request.data + words[i].start, words[i].end - words[i].start)
            )
        for column in range(<int> columns.UPOS, <int> columns.XPOS + 1):
            tags = self.request.arrays[<int> GIVEN_UPOS + column - <int> columns.UPOS]
            row.has |= (tags != NULL) << column
            for i in range(count if tags != NULL else 0):
                self.batch.columns[column][row.words.start + i] = (
                    blank if tags[first + i] < 0 else tags[first + i]
                )
        return self.count(1, count)

    cdef int hand_over(self) except -1 nogil:
        cdef Output* out = self.request.out
        cdef Extras* extras = self.request.extras
        cdef void* batch = <void*> self.batch
        cdef Py_ssize_t word
        self.copy_words()
        cdef bint writes = wants_word_layers(&self.request) and not self.overflowed()
        # Phrases and lemmas are made even when there is no room, as nothing else can count them.
        if writes or wants_lemmas(extras) or out.phrases != NULL:
            self.worker.run(
                self.engine, &batch, 1,
                ~(1 << <int> columns.DEPS | (not wants_lemmas(extras)) << <int> columns.LEMMA) & ~(
                    (self.request.arrays[<int> PHRASE_FUNCTIONS] == NULL) << <int> columns.FUNCTION
                ),
            )
        if writes and self.batch.n_words:
            self.copy_column(out.upos, columns.UPOS)
            self.copy_column(out.xpos, columns.XPOS)
            self.copy_column(out.heads, columns.HEAD)
            self.copy_column(out.deprels, columns.DEPREL)
            self.copy_column(extras.feats, columns.FEATS)
            self.copy_column(self.request.arrays[<int> ENTITIES], columns.ENTITY)
            for word in range(self.batch.n_words if extras.confidences != NULL else 0):
                extras.confidences[out.word_count - self.batch.n_words + word] = self.batch.real(
                    self.batch.columns[<int> columns.CONFIDENCE][word]
                )
        if wants_lemmas(extras):
            self.copy_lemmas(writes)
        if out.phrases != NULL:
            self.copy_phrases()
        self.batch.clear()
        return 0

    cdef bint overflowed(self) noexcept nogil:
        cdef const Output* out = self.request.out
        cdef const Extras* extras = self.request.extras
        cdef bint wants_words = (
            wants_word_layers(&self.request) or out.offsets != NULL or out.forms != NULL
        )
        return (
            (out.sentences != NULL and out.sentence_count > out.sentence_capacity)
            or (wants_words and out.word_count > out.word_capacity)
            or (out.spellings != NULL and out.spelling_count > out.spelling_capacity)
            or out.phrase_count > out.phrase_capacity
            or (
                extras.lemma_spellings != NULL
                and extras.lemma_spelling_count > extras.lemma_spelling_capacity
            )
        )

    cdef void copy_words(self) noexcept nogil:
        cdef Output* out = self.request.out
        cdef Py_ssize_t number, word, left, base
        cdef const Row* row
        cdef const Token* token
        cdef Span form, offsets
        for number in range(self.batch.n_rows):
            row, left = self.batch.row(number), 0
            token = self.batch.token(row.tokens.start)
            if out.sentences != NULL and out.sentence_count < out.sentence_capacity:
                out.sentences[out.sentence_count] = Sentence(
                    row.item, Span(out.word_count, out.word_count + columns.length(row.words)),
                    Span(0, 0),
                )
            out.sentence_count += 1
            for word in range(row.words.start, row.words.end):
                if not self.request.is_text:
                    offsets = self.request.spans[out.word_count]
                elif left == 0:
                    base = row.byte_offset - self.batch.place(row.surface).start
                    offsets = Span(base + token.bytes.start, base + token.bytes.end)
                    left, token = token.n_words, token + 1
                left -= 1
                form = copied(
                    self.batch.cell(columns.FORM, word), out.spellings, &out.spelling_count,
                    out.spelling_capacity,
                )
                if out.offsets != NULL and out.word_count < out.word_capacity:
                    out.offsets[out.word_count] = offsets
                if out.forms != NULL and out.word_count < out.word_capacity:
                    out.forms[out.word_count] = form
                out.word_count += 1

    cdef void copy_column(self, int32_t* array, int column) noexcept nogil:
        cdef Py_ssize_t count = self.batch.n_words
        if array != NULL:
            array += self.request.out.word_count - count
            memcpy(array, self.batch.columns[column], count * sizeof(int32_t))

    cdef void copy_lemmas(self, bint has_room) noexcept nogil:
        cdef Extras* extras = self.request.extras
        cdef Py_ssize_t word
        cdef Span span
        for word in range(self.batch.n_words):
            span = copied(
                self.batch.cell(columns.LEMMA, word), extras.lemma_spellings,
                &extras.lemma_spelling_count, extras.lemma_spelling_capacity,
            )
            if has_room and extras.lemmas != NULL:
                extras.lemmas[self.request.out.word_count - self.batch.n_words + word] = span

    cdef void copy_phrases(self) noexcept nogil:
        cdef Output* out = self.request.out
        cdef double* confidences = self.request.extras.phrase_confidences
        cdef int32_t* functions = self.request.arrays[<int> PHRASE_FUNCTIONS]
        cdef Py_ssize_t place = out.sentence_count - self.batch.n_rows, first, number, item
        cdef const Constituent* phrase
        for number in range(self.batch.n_rows):
            first = out.phrase_count
            for item in range(
                self.batch.row(number).phrases.start, self.batch.row(number).phrases.end
            ):
                phrase = self.batch.phrase(item)
                if out.phrase_count < out.phrase_capacity:
                    out.phrases[out.phrase_count] = Phrase(
                        phrase.label, phrase.start, phrase.end, phrase.parent
                    )
                    if confidences != NULL:
                        confidences[out.phrase_count] = phrase.confidence
                    if functions != NULL:
                        functions[out.phrase_count] = phrase.function
                out.phrase_count += 1
            if out.sentences != NULL and place + number < out.sentence_capacity:
                out.sentences[place + number].phrases = Span(first, out.phrase_count)
