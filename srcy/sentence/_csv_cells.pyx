"""Cells of CSV and TSV. No value can add a row or a column, or run as a formula."""

from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memchr, memcpy

from srcy._core.text.characters cimport decode
from srcy._core.text.spaces cimport is_space
from srcy._runtime.vector cimport add, add_str, decoded, extend, put, since, text_of


cdef void replace_surrogates(Vector* text, Py_ssize_t start) noexcept nogil:
    cdef uint8_t* end = text.data + text.size
    cdef uint8_t* at = text.data + start
    while at < end and (at := <uint8_t*> memchr(at, 0xED, end - at)) != NULL:
        if at[1] >= 0xA0:
            memcpy(at, b"\xef\xbf\xbd", 3)
        at += 3


cdef bint is_formula(Text text) noexcept nogil:
    # Whether a spreadsheet would run the cell as a formula. Leading apostrophes are skipped, so
    # that the one that is added can always be removed again.
    cdef Py_ssize_t at = 0
    cdef uint32_t code = c" "
    while at < text.size and text.data[at] == c"'":
        at += 1
    if at < text.size and text.data[at] in b"\t\r":
        return True
    while at < text.size and is_space(code):
        at += decode(text.data + at, text.size - at, &code)
    return code in (c"-", c"+", c"=", c"@", 0xFF0D, 0xFF0B, 0xFF1D, 0xFF20)


cdef bint is_number_or_sign(Text text) noexcept nogil:
    cdef Py_ssize_t end = text.size - (text.data[text.size - 1] == c"%"), at
    if text.size == 1 or text.data[0] not in b"-+":
        return text.size == 1 and text.data[0] in b"-+=@"
    for at in range(1, end):
        if not (c"0" <= text.data[at] <= c"9" or text.data[at] in b".,"):
            return False
    return c"0" <= text.data[end - 1] <= c"9"


cdef int add_csv_cell(Vector* out, Text text, char delimiter) except -1 nogil:
    cdef uint8_t quoted = text.size == 0, byte
    cdef Py_ssize_t i
    for i in range(text.size):
        byte = text.data[i]
        # A CSV file is also opened with ; or a tab for its delimiter.
        quoted |= (byte == c'"') | (byte == c"\t") | (byte == c"\r") | (byte == c"\n") | (
            (delimiter == c",") & ((byte == c",") | (byte == c";"))
        )
    if quoted:
        put(out, b'"')
    if is_formula(text) and not is_number_or_sign(text):
        put(out, b"'")
    if not quoted:
        return add(out, text)
    for i in range(text.size):
        add(out, Text(text.data + i, 1))
        if text.data[i] == c'"':
            put(out, b'"')
    return put(out, b'"')


def csv_row(cells, str delimiter=","):
    """One line, with its line break. None is an empty cell."""
    cdef Vector out = Vector(NULL, 0, 0)
    cdef char between = ord(delimiter)
    cdef list keep = []
    try:
        for cell in cells:
            if isinstance(cell, str):
                add_csv_cell(&out, text_of(str.__str__(cell), keep), between)
            elif cell is not None:
                add_str(&out, str(cell))
            (<char*> extend(&out, 1))[0] = between
        out.size -= out.size > 0
        put(&out, b"\n")
        replace_surrogates(&out, 0)
        return decoded(since(&out, 0))
    finally:
        free(out.data)


def cell_text(str cell not None):
    """The text that a cell was made from, once a CSV reader has taken its quotes off."""
    cdef list keep = []
    return cell[1:] if cell.startswith("'") and is_formula(text_of(cell, keep)) else cell
