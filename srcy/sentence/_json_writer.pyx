"""Writes what `Sentence.to_dict` gives as JSON."""

cimport cython
from libc.math cimport isnan
from libc.stdint cimport int32_t, uint32_t
from libc.stdio cimport snprintf

from srcy._core.batch.batch cimport (
    CONFIDENCE,
    ENTITY,
    FORM,
    FUNCTION,
    HEAD,
    NOTHING,
    PHRASE,
    Batch,
    Constituent,
    Row,
    Slice,
    Token,
    has,
)
from srcy._core.text.characters cimport decode
from srcy._core.text.spaces cimport is_surrogate
from srcy._runtime.vector cimport (
    Text,
    Vector,
    add,
    add_checked,
    add_number,
    add_str,
    put,
    text_of,
)

from ._serializer cimport Serializer
from ._to_batch cimport complete

import json
import re

from srcy._core.batch.layers import LISTS

cdef object encode = json.JSONEncoder(ensure_ascii=False).encode
# JSON lets these stand unescaped, but they end a line for some readers or cannot be UTF-8.
cdef object UNSAFE = re.compile(r"[\x85\u2028\u2029\ud800-\udfff]")
cdef Text keys[<int> ENTITY]
cdef list keep = []
for _number, _column in enumerate(LISTS):
    keys[<int> _number] = text_of(f', "{_column.name}": ', keep)


def escaped(match):
    return f"\\u{ord(match[0]):04x}"


cpdef str json_text(value):
    """Any value as one line of JSON, with no line break."""
    line = encode(value)
    return line if line.isascii() else UNSAFE.sub(escaped, line)


def remarks(sentence):
    if not (sentence.comments or sentence._extra_rows or sentence._extra_columns):
        return None
    return json_text({
        "comments": list(sentence.comments),
        "extra_rows": [row for _, row in sentence._extra_rows],
        "extra_columns": sentence._extra_columns or {},
    })[1:].removesuffix("}")


cdef int add_escaped(Vector* out, Text text) except -1 nogil:
    cdef Py_ssize_t at = 0, done = 0, size
    cdef uint32_t code
    cdef char escape[8]
    while at < text.size:
        if c"#" <= text.data[at] < 0x80 and text.data[at] != c"\\":
            at += 1
            continue
        size = decode(text.data + at, text.size - at, &code)
        if code < c" " or code in (c'"', c"\\", 0x85, 0x2028, 0x2029) or is_surrogate(code):
            add(out, Text(text.data + done, at - done))
            if code in (8, 9, 10, 12, 13, c'"', c"\\"):
                escape[0], escape[2] = c"\\", 0
                escape[1] = code if code > 13 else (<const char*> b"btn fr")[code - 8]
            else:
                snprintf(escape, sizeof(escape), b"\\u%04x", code & 0xFFFF)
            put(out, escape)
            done = at + size
        at += size
    return add(out, Text(text.data + done, text.size - done))


cdef inline int add_string(Vector* out, Text text) except -1 nogil:
    if text.data == NULL:
        return put(out, b"null")
    put(out, b'"')
    if not add_checked(out, text, c" ", c'"', c"\\"):
        out.size -= text.size
        add_escaped(out, text)
    return put(out, b'"')


cdef int add_real(Vector* out, double value) except -1 with gil:
    return add_str(out, repr(value) if 0 <= value <= 1 else json_text(value))


cdef inline int add_offset(Vector* out, Py_ssize_t offset) except -1 nogil:
    return put(out, b"null") if offset < 0 else add_number(out, offset)


cdef inline bint continues(Text tag) noexcept nogil:
    return tag.size > 2 and tag.data[0] == c"I"


@cython.final
cdef class Json(Serializer):
    """With no line break after a sentence, as it may be one of a record's."""

    def take(self, Batch batch not None, bint adds_text):
        complete(batch, True, adds_text, remarks)

    cdef int write_row(self, Py_ssize_t number) except -1 nogil:
        cdef const Row* row = self.batch.row(number)
        cdef Vector* out = &self.out
        cdef int column
        put(out, b'{"doc_id": ')
        add_string(out, self.batch.text(FORM, row.doc_id))
        put(out, b', "sent_id": ')
        add_string(out, self.batch.text(FORM, row.sent_id))
        put(out, b', "text": ')
        add_string(out, self.batch.text(FORM, row.text))
        for column in range(<int> ENTITY):
            add(out, keys[column])
            self.add_list(column, row.words) if has(row, column) else put(out, b"null")
        put(out, b', "entities": ')
        self.add_entities(row.words) if has(row, ENTITY) else put(out, b"null")
        put(out, b', "tokens": [')
        self.add_tokens(row)
        put(out, b'], "tree": ')
        self.add_tree(row) if has(row, PHRASE) else put(out, b"null")
        put(out, b", ")
        if row.remarks == NOTHING:
            put(out, b'"comments": [], "extra_rows": [], "extra_columns": {}')
        add(out, self.batch.text(FORM, row.remarks))
        put(out, b', "new_paragraph": true' if row.new_paragraph else b', "new_paragraph": false')
        put(out, b', "space_after": ')
        return put(out, b"true}" if row.space_after else b"false}")

    cdef int add_list(self, int column, Slice words) except -1 nogil:
        cdef Py_ssize_t word
        cdef int32_t cell
        put(&self.out, b"[")
        for word in range(words.start, words.end):
            cell = self.batch.columns[column][word]
            if word > words.start:
                put(&self.out, b", ")
            if cell == NOTHING or not (column == HEAD or column == CONFIDENCE):
                add_string(&self.out, self.batch.text(column, cell))
            elif column == HEAD:
                add_number(&self.out, cell)
            else:
                add_real(&self.out, self.batch.real(cell))
        return put(&self.out, b"]")

    cdef int add_entities(self, Slice words) except -1 nogil:
        cdef Py_ssize_t word = words.start, before = self.out.size
        cdef Text tag
        put(&self.out, b"[")
        while word < words.end:
            tag, word = self.batch.cell(ENTITY, word), word + 1
            if tag.size <= 2:
                continue
            put(&self.out, b', {"label": ' if self.out.size > before + 1 else b'{"label": ')
            add_string(&self.out, Text(tag.data + 2, tag.size - 2))
            put(&self.out, b', "start": ')
            add_number(&self.out, word - 1 - words.start)
            while word < words.end and continues(self.batch.cell(ENTITY, word)):
                word += 1
            put(&self.out, b', "end": ')
            add_number(&self.out, word - words.start)
            put(&self.out, b"}")
        return put(&self.out, b"]")

    cdef int add_tokens(self, const Row* row) except -1 nogil:
        cdef Py_ssize_t word = row.words.start, number
        cdef const Token* token
        for number in range(row.tokens.start, row.tokens.end):
            token = self.batch.token(number)
            if number > row.tokens.start:
                put(&self.out, b", ")
            put(&self.out, b'{"text": ')
            add_string(&self.out, self.batch.part(token.bytes))
            put(&self.out, b', "start": ')
            add_offset(&self.out, token.characters.start)
            put(&self.out, b', "end": ')
            add_offset(&self.out, token.characters.end)
            put(&self.out, b', "words": ')
            self.add_list(FORM, Slice(word, min(word + token.n_words, row.words.end)))
            put(&self.out, b"}")
            word += token.n_words
        return 0

    cdef int add_tree(self, const Row* row) except -1 nogil:
        cdef const Constituent* phrase
        cdef Py_ssize_t number
        cdef Text brackets
        self.brackets(row, &brackets)
        put(&self.out, b'{"brackets": ')
        add_string(&self.out, brackets)
        put(&self.out, b', "spans": [')
        for number in range(row.phrases.start, row.phrases.end):
            phrase = self.batch.phrase(number)
            if number > row.phrases.start:
                put(&self.out, b", ")
            put(&self.out, b'{"label": "')
            add_escaped(&self.out, self.batch.text(PHRASE, phrase.label))
            add_escaped(&self.out, self.batch.text(FUNCTION, phrase.function))
            put(&self.out, b'", "start": ')
            add_number(&self.out, phrase.start)
            put(&self.out, b', "end": ')
            add_number(&self.out, phrase.end)
            if isnan(phrase.confidence):
                put(&self.out, b', "confidence": null}')
            else:
                put(&self.out, b', "confidence": ')
                add_real(&self.out, phrase.confidence)
                put(&self.out, b"}")
        return put(&self.out, b"]}")
