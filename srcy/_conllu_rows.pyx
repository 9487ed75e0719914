"""The loops over a sentence's words that writing CoNLL-U takes."""

cimport cython
from libc.stdint cimport uint8_t

from ._text cimport Text, utf8

from ._conllu_lines import multiword_row, one_line, spaced, with_note, word_cell
from .errors import InputError

cdef enum:
    N_COLUMNS = 9


cdef inline bint plain(const char* data, Py_ssize_t size) noexcept:
    # Whether the text is not empty, and has no control character and no character that Unicode
    # counts as a space or a line break. It errs towards no, near U+00A0, 1680, 2000 and 3000.
    cdef const uint8_t* text = <const uint8_t*> data
    cdef Py_ssize_t i
    for i in range(size):
        if text[i] <= c" ":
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


cdef inline int add_cell(Text out, value) except -1:
    cdef Py_ssize_t size
    cdef const char* data
    if type(value) is str:
        data = utf8(<str> value, &size)
        if plain(data, size):
            return out.add(data, size)
    elif type(value) is int and <Py_ssize_t> value >= 0:
        return out.add_number(<Py_ssize_t> value)
    return out.add_str("_" if value is None else word_cell(str(value)))


@cython.boundscheck(True)
def word_rows(tuple columns not None, extra_rows):
    """The lines for the columns from FORM to MISC, with the extra rows in place, and a blank line.

    Any column but the first may be None.
    """
    cdef Text out = Text.__new__(Text)
    cdef Py_ssize_t size = len(columns[0]), n_extra = len(extra_rows), extra = 0, word, i
    cdef list column
    for values in columns:
        if values is not None and len(values) != size:
            raise InputError(f"a layer has {len(values)} values for {size} words: give one a word")
        if values is not None and type(values) is not list:
            return word_rows(tuple([v if v is None else list(v) for v in columns]), extra_rows)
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
                    add_cell(out, column[word])
        out.add(b"\n", 1)
    return out.since(0)


cdef inline str tidy(form):
    cdef Py_ssize_t size
    cdef const char* data
    if type(form) is str:
        data = utf8(<str> form, &size)
        if plain(data, size):
            return form
    return "_" if form is None else spaced(str.__str__(str(form)))


@cython.boundscheck(True)
def surface_layout(str text, list spans not None, words, misc, bint space_after):
    """Return `# text`, FORM, MISC and the multiword-token rows for a tokenizer's sentence.

    The text is put together from the forms, so the two agree whatever lay between the tokens.
    """
    cdef list forms = [tidy(word) for word in words], rows = []
    cdef list notes = ["_"] * len(forms) if misc is None else list(misc)
    cdef Text line = Text.__new__(Text)
    cdef Py_ssize_t first = 0, count, end, i
    cdef bint last, has_space
    cdef str form
    line.grow(0)
    for i in range(0, len(spans), 3):
        end, count, last = spans[i + 1], spans[i + 2], i + 3 == len(spans)
        has_space = space_after if last else <Py_ssize_t> spans[i + 3] > end
        if count > 1:
            form = tidy(text[spans[i] : end])
            note = "_" if has_space else "SpaceAfter=No"
            rows.append((first, multiword_row(first, count, form, note)))
        else:
            form = forms[first]
            if not has_space:
                notes[first] = (
                    "SpaceAfter=No" if misc is None else with_note(notes[first], "SpaceAfter", "No")
                )
        line.add_str(form)
        line.add(b" ", has_space and not last)
        first += count
    return line.since(0), forms, notes, rows
