"""Writes CoNLL-U, in NFC. Whatever is not plain goes to conllu_cells to be made safe."""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from srcy._core.batch.batch cimport (
    CONFIDENCE,
    ENTITY,
    FORM,
    HEAD,
    LEMMA,
    MISC,
    NOTHING,
    Batch,
    Row,
    Token,
    has,
    length,
)
from srcy._core.text.nfc cimport Composer
from srcy._core.text.spaces cimport is_plain
from srcy._runtime.vector cimport (
    Text,
    Vector,
    add,
    add_checked,
    add_number,
    add_str,
    decoded,
    is_blank,
    put,
    since,
)

from ._serializer cimport Serializer
from ._to_batch cimport complete

from . import conllu_cells as cells

cdef object one_cell = cells.one_cell, word_cell = cells.word_cell, spaced = cells.spaced


cdef int make_safe(Vector* out, Text text, function) except -1 with gil:
    out.size -= text.size
    return add_str(out, function(decoded(text)) if text.size else "_")


cdef inline int add_safely(Vector* out, Text text, char lowest, function) except -1 nogil:
    if not ((add_checked(out, text, lowest, 0, 0) and text.size) or is_plain(text, lowest)):
        make_safe(out, text, function)
    return 0


cdef inline int add_cell(Vector* out, Text text, function) except -1 nogil:
    return add_safely(out, text, c"!", function)


cdef inline int add_comment(Vector* out, const char* opening, Text value) except -1 nogil:
    if value.data != NULL:
        put(out, opening)
        add_safely(out, value, c" ", one_cell)
        put(out, b"\n")
    return 0


cdef inline bint has_space_after(Batch batch, const Row* row, Py_ssize_t token) noexcept nogil:
    return row.space_after if token + 1 == row.tokens.end else batch.token(token).is_spaced


cdef inline Text form_of(Batch batch, const Token* token) noexcept nogil:
    return batch.part(token.bytes) if token.form == NOTHING else batch.text(FORM, token.form)


cdef int join_tokens(Vector* out, Batch batch, const Row* row) except -1 nogil:
    # The text is put together from the forms, so the two agree whatever lay between the tokens.
    cdef Py_ssize_t word = row.words.start, number
    cdef const Token* token
    cdef Text form
    out.size = 0
    for number in range(row.tokens.start, row.tokens.end):
        token = batch.token(number)
        form = form_of(batch, token) if token.n_words > 1 else batch.cell(FORM, word)
        add_cell(out, form, spaced)
        if token.is_spaced:
            put(out, b" ")
        word += token.n_words
    return 0


@cython.final
cdef class Lines(Serializer):
    """Each sentence's `# text` alone, with its characters as they were written."""

    def take(self, Batch batch not None, bint adds_text):
        complete(batch, False, True, None)

    cdef int write_row(self, Py_ssize_t number) except -1 nogil:
        cdef const Row* row = self.batch.row(number)
        cdef Text text = self.batch.text(FORM, row.text)
        if row.surface != NOTHING and row.text == row.surface:
            join_tokens(&self.tree, self.batch, row)
            text = since(&self.tree, 0)
        return add_comment(&self.out, b"", text) if length(row.words) else 0


def has_remarks(sentence):
    return "" if sentence.comments or sentence._extra_rows or sentence._extra_columns else None


@cython.final
cdef class Conllu(Serializer):
    cdef Vector line
    cdef Composer composer

    def __cinit__(self):
        self.composer = Composer()

    def __dealloc__(self):
        free(self.line.data)

    def take(self, Batch batch not None, bint adds_text):
        complete(batch, False, adds_text, has_remarks)

    cdef int write_row(self, Py_ssize_t number) except -1 nogil:
        cdef const Row* row = self.batch.row(number)
        cdef Py_ssize_t start = self.out.size - self.batch.text(FORM, row.before).size
        cdef Text fields[3]
        if not length(row.words):
            return 0
        fields[0], fields[1] = self.batch.text(FORM, row.sent_id), self.batch.text(FORM, row.text)
        if row.surface != NOTHING and row.text == row.surface:
            join_tokens(&self.line, self.batch, row)
            fields[1] = since(&self.line, 0)
        self.brackets(row, &fields[2])
        if row.remarks != NOTHING:
            self.add_own_comments(number, fields)
        if row.new_paragraph:
            put(&self.out, b"# newpar\n")
        add_comment(&self.out, b"# sent_id = ", fields[0])
        add_comment(&self.out, b"# text = ", fields[1])
        add_comment(&self.out, b"# constituency = ", fields[2])
        if row.surface != NOTHING:
            self.add_tokens(row)
        if row.surface == NOTHING or row.remarks != NOTHING:
            self.add_own_rows(number, start)
        put(&self.out, b"\n")
        return self.composer.compose(&self.out, start)

    cdef int add_tokens(self, const Row* row) except -1 nogil:
        cdef Py_ssize_t word = row.words.start, number, i
        cdef const Token* token
        cdef bint joined
        for number in range(row.tokens.start, row.tokens.end):
            token, joined = self.batch.token(number), not has_space_after(self.batch, row, number)
            if token.n_words > 1:
                add_number(&self.out, word - row.words.start + 1)
                add_number(&self.out, row.words.start - word - token.n_words)
                put(&self.out, b"\t")
                add_cell(&self.out, form_of(self.batch, token), spaced)
                put(&self.out, b"\t_\t_\t_\t_\t_\t_\t_\t")
                if has(row, MISC):
                    self.add_token_notes(word, token.n_words, joined)
                else:
                    put(&self.out, b"SpaceAfter=No" if joined else b"_")
                put(&self.out, b"\n")
            for i in range(word, word + token.n_words):
                self.add_word(row, i, joined and token.n_words == 1, token.n_words > 1)
            word += token.n_words
        return 0

    cdef int add_word(
        self, const Row* row, Py_ssize_t word, bint joined, bint in_multiword
    ) except -1 nogil:
        cdef Vector* out = &self.out
        cdef int column
        add_number(out, word - row.words.start + 1)
        put(out, b"\t")
        if row.surface == NOTHING:
            add_cell(out, self.batch.cell(FORM, word), word_cell)
        else:
            add_cell(out, self.batch.cell(FORM, word), spaced)
        for column in range(<int> LEMMA, <int> MISC):
            put(out, b"\t")
            if not has(row, column) or self.batch.columns[column][word] == NOTHING:
                put(out, b"_")
            elif column == HEAD:
                add_number(out, self.batch.columns[column][word])
            else:
                add_cell(out, self.batch.cell(column, word), word_cell)
        put(out, b"\t")
        cdef bint has_notes = has(row, MISC) and not is_blank(self.batch.cell(MISC, word))
        cdef bint in_entity = has(row, ENTITY) and self.batch.cell(ENTITY, word).size > 1
        if has(row, CONFIDENCE) or (has_notes and (joined or in_multiword or in_entity)):
            self.add_notes(row, word, joined, in_multiword, in_entity)
        elif in_entity:
            put(out, b"NER=")
            add(out, self.batch.cell(ENTITY, word))
            put(out, b"|SpaceAfter=No" if joined else b"")
        elif has_notes:
            add_cell(out, self.batch.cell(MISC, word), word_cell)
        elif joined:
            put(out, b"SpaceAfter=No")
        else:
            put(out, b"_")
        return put(out, b"\n")

    cdef str notes(self, Py_ssize_t word):
        return self.batch.string(MISC, self.batch.columns[<int> MISC][word]) or "_"

    cdef int add_notes(
        self, const Row* row, Py_ssize_t word, bint joined, bint in_multiword, bint in_entity
    ) except -1 with gil:
        cdef int32_t confidence = self.batch.columns[<int> CONFIDENCE][word]
        notes = self.notes(word) if has(row, MISC) else "_"
        if in_multiword:
            notes = cells.without_spaces(notes)
        if in_entity:
            notes = cells.with_note(notes, "NER", decoded(self.batch.cell(ENTITY, word)))
        if joined:
            notes = cells.with_note(notes, "SpaceAfter", "No")
        if has(row, CONFIDENCE) and confidence != NOTHING:
            notes = cells.with_note(notes, "Confidence", f"{self.batch.real(confidence):.3f}")
        return add_str(&self.out, word_cell(notes))

    cdef int add_token_notes(
        self, Py_ssize_t first, Py_ssize_t count, bint joined
    ) except -1 with gil:
        notes = cells.token_notes([self.notes(word) for word in range(first, first + count)])
        return add_str(&self.out, cells.with_note(notes, "SpaceAfter", "No") if joined else notes)

    cdef int add_own_comments(self, Py_ssize_t number, Text* fields) except -1 with gil:
        # Updates the id, text and tree in the sentence's comments, and removes those from `fields`.
        cdef int i
        sentence, names = self.batch.objects[number], ("sent_id", "text", "constituency")
        comments, opens = sentence.comments, self.batch.row(number).opens_document
        if opens or (comments and sentence.doc_id):
            comments = cells.with_document(comments, sentence.doc_id, opens)
        values = {names[i]: decoded(fields[i]) if fields[i].data else None for i in range(3)}
        if values["constituency"] and values["constituency"] == sentence._tree_as_read:
            if "constituency" in dict(filter(None, map(cells.comment_field, comments))):
                del values["constituency"]
        lines, values = cells.updated_comments(comments, values)
        add_str(&self.out, "\n".join([*lines, ""]))
        for i in range(3):
            fields[i].data = fields[i].data if names[i] in values else NULL
        return 0

    cdef int add_own_rows(self, Py_ssize_t number, Py_ssize_t start) except -1 with gil:
        cdef const Row* row = self.batch.row(number)
        cdef Py_ssize_t word = 0, size = length(row.words)
        sentence = self.batch.objects[number]
        extra_rows = (*sentence._extra_rows, (size, None)) if row.surface == NOTHING else ()
        for position, line in extra_rows:
            while word < min(size, <Py_ssize_t> position):
                self.add_word(row, row.words.start + word, False, False)
                word += 1
            add_str(&self.out, "" if line is None else cells.one_line(line) + "\n")
        if sentence._extra_columns:
            block, self.out.size = decoded(since(&self.out, start)), start
            add_str(&self.out, cells.with_extra_columns(block, sentence._extra_columns))
        return 0
