"""Writes a sentence in CoNLL-U. Whatever is not plain goes to conllu_cells to be made safe."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from srcy._runtime.string_builder cimport StringBuilder, utf8

from unicodedata import normalize

from srcy.errors import InputError

from .conllu_cells import (
    comment_field,
    multiword_row,
    one_cell,
    one_line,
    spaced,
    token_notes,
    updated_comments,
    with_document,
    with_extra_columns,
    with_note,
    word_cell,
)
from .escapes import without_escapes
from .fields import brackets_of

cdef enum:
    N_COLUMNS = 9

cdef object BLANK = "_"


cdef inline bint ascii_from(const uint8_t* text, Py_ssize_t size, uint8_t lowest) noexcept:
    # Whether all of 8 or more bytes are ASCII, and none is under `lowest`. Such a byte would have
    # its top bit set, either as it is or after the subtraction.
    cdef uint64_t ones = 0x0101010101010101, eight, found = 0
    cdef Py_ssize_t i
    for i in range(0, size, 8):
        memcpy(&eight, text + min(i, size - 8), 8)
        found |= eight | (eight - lowest * ones)
    return found & (0x80 * ones) == 0


cdef inline bint plain(const char* data, Py_ssize_t size, uint8_t lowest) noexcept:
    # Whether the text is not empty, and has no byte under `lowest`, and none of Unicode's other
    # spaces and line breaks. It errs towards no, near U+00A0, 1680, 2000 and 3000.
    cdef const uint8_t* text = <const uint8_t*> data
    cdef Py_ssize_t i
    if size >= 8 and ascii_from(text, size, lowest):
        return True
    for i in range(size):
        if text[i] < lowest:
            return False
        if text[i] >= 0xC2 and (
            text[i] == 0xC2 and text[i + 1] <= 0xA0
            or text[i] == 0xE1 and text[i + 1] == 0x9A
            or text[i] == 0xE2 and text[i + 1] <= 0x81 and not 0x90 <= text[i + 2] <= 0x9E
            or text[i] == 0xE2 and text[i + 1] == 0x81
            or text[i] == 0xE3 and text[i + 1] == 0x80
        ):
            return False
    return size > 0


cdef inline int add_text(StringBuilder out, value, uint8_t lowest, make_safe) except -1:
    cdef Py_ssize_t size
    cdef const char* data
    if type(value) is str:
        data = utf8(<str> value, &size)
        if plain(data, size, lowest):
            return out.add(data, size)
    return out.add_str("_" if value is None else make_safe(str(value)))


cdef inline int add_cell(StringBuilder out, value, make_safe) except -1:
    cdef Py_ssize_t number
    if type(value) is int:
        number = value
        if number >= 0:
            return out.add_number(number)
    if value is BLANK:
        return out.add(b"_", 1)
    return add_text(out, value, c"!", make_safe)


def conllu(sentence, sent_id, text, bint opens_document=False, str root_label not None="TOP"):
    """The sentence in NFC with this id and text, and its closing blank line; "" with no words."""
    cdef StringBuilder out = StringBuilder.__new__(StringBuilder)
    forms, misc, extra_rows = sentence.words, sentence.misc, sentence._extra_rows
    if not forms:
        return ""
    surface = sentence._surface
    if surface is not None and count_words(surface[2]) == len(forms):
        own_text, spans = surface[0], surface[2]
        if "\x1b" in <str> own_text:
            own_text, spans = without_escapes(own_text, spans)
        line, forms, misc, extra_rows = surface_layout(
            own_text, spans, forms, misc, sentence._space_after
        )
        text = line if text == surface[0] else text
    if sentence.confidences is not None:
        pairs = zip(misc or ["_"] * len(forms), sentence.confidences, strict=True)
        misc = [with_note(notes, "Confidence", f"{value:.3f}") for notes, value in pairs]
    add_comments(out, sentence, sent_id, text, opens_document, root_label)
    columns = (
        forms, sentence.lemmas, sentence.upos, sentence.xpos, sentence.feats,
        sentence.heads, sentence.deprels, sentence.deps, misc,
    )
    add_rows(out, columns, extra_rows)
    block = out.since(0)
    if sentence._extra_columns:
        block = with_extra_columns(block, sentence._extra_columns)
    return normalize("NFC", block)


@cython.boundscheck(True)
cdef Py_ssize_t count_words(list spans) except -1:
    cdef Py_ssize_t total = 0, i
    for i in range(2, len(spans), 3):
        total += <Py_ssize_t> spans[i]
    return total


cdef int add_comments(
    StringBuilder out, sentence, sent_id, text, bint opens_document, str root_label
) except -1:
    comments = sentence.comments
    brackets = None if sentence._tree is None else brackets_of(sentence, root_label)
    if opens_document or (comments and sentence.doc_id):
        comments = with_document(comments, sentence.doc_id, opens_document)
    if comments:
        fields = {"sent_id": sent_id, "text": text, "constituency": brackets}
        unchanged = brackets is not None and brackets == sentence._tree_as_read
        if unchanged and "constituency" in dict(filter(None, map(comment_field, comments))):
            del fields["constituency"]
        lines, fields = updated_comments(comments, fields)
        sent_id, text, brackets = map(fields.get, ("sent_id", "text", "constituency"))
        for line in lines:
            out.add_str(line)
            out.add(b"\n", 1)
    if sentence._new_paragraph:
        out.add(b"# newpar\n", 9)
    add_comment(out, b"# sent_id = ", sent_id)
    add_comment(out, b"# text = ", text)
    return add_comment(out, b"# constituency = ", brackets)


cdef inline int add_comment(StringBuilder out, bytes opening, value) except -1:
    if value is not None:
        out.add(opening, len(opening))
        add_text(out, value, c" ", one_cell)
        out.add(b"\n", 1)
    return 0


@cython.boundscheck(True)
cdef int add_rows(StringBuilder out, tuple columns, extra_rows) except -1:
    # The columns run from FORM to MISC. The extra rows go in their places, and a blank line last.
    make_safe = word_cell
    cdef Py_ssize_t size = len(columns[0]), n_extra = len(extra_rows), extra = 0, word, i
    cdef list column
    for values in columns:
        if values is not None and len(values) != size:
            raise InputError(f"a layer has {len(values)} values for {size} words: give one a word")
        if values is not None and type(values) is not list:
            return add_rows(out, tuple([v if v is None else list(v) for v in columns]), extra_rows)
    for word in range(size + 1):
        while extra < n_extra and (word == size or extra_rows[extra][0] <= word):
            out.add_str(one_line(extra_rows[extra][1]))
            out.add(b"\n", 1)
            extra += 1
        if word < size:
            out.add_number(word + 1)
            for i in range(N_COLUMNS):
                column = <list> columns[i]
                if column is None:
                    out.add(b"\t_", 2)
                else:
                    out.add(b"\t", 1)
                    add_cell(out, column[word], make_safe)
        out.add(b"\n", 1)
    return 0


cdef inline str tidy(form):
    cdef Py_ssize_t size
    cdef const char* data
    if type(form) is str:
        data = utf8(<str> form, &size)
        if plain(data, size, c"!"):
            return form
    return "_" if form is None else spaced(str.__str__(str(form)))


@cython.boundscheck(True)
cdef tuple surface_layout(str text, list spans, words, misc, bint space_after):
    # `# text`, FORM, MISC and the multiword-token rows for a tokenizer's sentence. The text is put
    # together from the forms, so the two agree whatever lay between the tokens.
    cdef list forms = [tidy(word) for word in words], rows = []
    cdef list notes = ["_"] * len(forms) if misc is None else list(misc)
    cdef StringBuilder line = StringBuilder.__new__(StringBuilder)
    cdef Py_ssize_t first = 0, count, end, i
    cdef bint last, has_space
    cdef str form
    line.grow(0)
    for i in range(0, len(spans), 3):
        end, count, last = spans[i + 1], spans[i + 2], i + 3 == len(spans)
        has_space = space_after if last else <Py_ssize_t> spans[i + 3] > end
        if count > 1:
            form = tidy(text[spans[i] : end])
            note = "_"
            if misc is not None:
                note = token_notes(notes, first, count)
            if not has_space:
                note = with_note(note, "SpaceAfter", "No")
            rows.append((first, multiword_row(first, count, form, note)))
        else:
            form = forms[first]
            if not has_space:
                notes[first] = (
                    "SpaceAfter=No" if misc is None else with_note(notes[first], "SpaceAfter", "No")
                )
        line.add_str(form)
        if has_space and not last:
            line.add(b" ", 1)
        first += count
    return line.since(0), forms, notes, rows
