"""List markers and Markdown headings, and their look-alikes in hard-wrapped prose."""

from libc.stdint cimport uint32_t

from srcy._core.text.characters cimport UPPER, classify, decode

cdef enum:
    SHORT_LINE = 24  # bytes: nobody wraps prose so narrowly

cdef enum Style:
    NO_MARKER
    BULLET
    DASH      # - * +, which prose has too
    NUMBERED  # 12.  2.1.  3)  (4)  [5]  iv.  b)
    INITIAL   # one letter and a stop

cdef struct Marker:
    Style style
    int number  # its place in the numbers or the alphabet
    int roman   # its value as a Roman numeral, or 0
    Py_ssize_t end  # of the blanks after it


cdef inline bint is_line_break(uint8_t byte) noexcept nogil:
    return byte == c"\n" or byte == c"\r"


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return c"0" <= byte <= c"9"


cdef Py_ssize_t skip_blanks(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t position
) noexcept nogil:
    while position < size:
        if text[position] == c" " or text[position] == c"\t":
            position += 1
        elif text[position] == 0xC2 and position + 1 < size and text[position + 1] == 0xA0:
            position += 2
        else:
            break
    return position


cdef Py_ssize_t words_after(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t position
) noexcept nogil:
    # Skips one or more blanks. Returns the position after them, or 0 if the line does not go on.
    cdef Py_ssize_t end = skip_blanks(text, size, position)
    return end if position < end < size and not is_line_break(text[end]) else 0


cdef Py_ssize_t read_label(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t start, Marker* marker
) noexcept nogil:
    # Reads 12, 2.1, b or iv, and returns its end, or 0. Four digits are a year.
    cdef Py_ssize_t position = start
    cdef int digits = 0, value, last = 0
    while position < size and is_digit(text[position]):
        marker.number = (10 * marker.number if digits else 0) + text[position] - c"0"
        digits += 1
        position += 1
        if digits > 3 or position - start > 12:
            return 0
        if position + 1 < size and text[position] == c"." and is_digit(text[position + 1]):
            digits = 0
            position += 1
    if position > start:
        return position
    while position < min(size, start + 5) and text[position] | 0x20 in (c"i", c"v", c"x"):
        value = 1 if text[position] | 0x20 == c"i" else 5 if text[position] | 0x20 == c"v" else 10
        marker.roman += value - 2 * last if last < value else value
        last = value
        position += 1
    if position > start + 1:
        return position
    if start < size and c"a" <= text[start] | 0x20 <= c"z":
        marker.number = (text[start] | 0x20) - c"a" + 1
        return start + 1
    return 0


cdef Marker marker_at(const uint8_t* text, Py_ssize_t size, Py_ssize_t start) noexcept nogil:
    cdef Marker marker = Marker(NO_MARKER, -1, 0, 0)
    cdef Style style = NUMBERED
    cdef uint32_t code
    cdef Py_ssize_t end = start + decode(text + start, size - start, &code)
    if code in (0x2022, 0x2023, 0x2043, 0xF0A7, 0xF0B7) or 0x25A0 <= code <= 0x25E6:
        return Marker(BULLET, 1, 0, skip_blanks(text, size, end))
    if code in (0xB7, 0x2219, 0x2605, 0x2610, 0x2611, 0x2705, 0x2713, 0x2714, 0x27A2, 0x27A4):
        style, marker.number = BULLET, 1
    elif code in (c"-", c"*", c"+", 0x2013, 0x2014):
        style, marker.number = DASH, 1
    else:
        end = read_label(text, size, start + (code in (c"(", c"[")), &marker)
        if end == 0 or end == size:
            return marker
        if text[end] == c"." and code not in (c"(", c"["):
            style = INITIAL if end == start + 1 and code > c"9" else NUMBERED
        elif text[end] != (c"]" if code == c"[" else c")"):
            return marker
        end += 1
    marker.end = words_after(text, size, end)
    if marker.end:
        marker.style = style
    return marker


cdef inline bint follows(Marker earlier, Marker later) noexcept nogil:
    return earlier.style >= NUMBERED and later.style >= NUMBERED and (
        later.number == earlier.number + 1 or earlier.roman and later.roman == earlier.roman + 1
    )


cdef Py_ssize_t after_heading_mark(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t start
) noexcept nogil:
    cdef Py_ssize_t end = start
    while end < min(size, start + 6) and text[end] == c"#":
        end += 1
    return words_after(text, size, end) if end > start else 0


cdef bint is_underline(const uint8_t* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(start, end):
        if text[i] != text[start] or text[i] not in (c"=", c"-"):
            return False
    return end - start >= 3


cdef Marker next_marker(const uint8_t* text, Py_ssize_t size, Py_ssize_t position) noexcept nogil:
    # The first list marker on a later line, unless a heading or a blank line comes before it.
    cdef Marker marker = Marker(NO_MARKER, -1, 0, 0)
    cdef Py_ssize_t start
    while position + 1 < size and marker.style == NO_MARKER:
        position += 1
        if text[position] == c"\r" and position + 1 < size and text[position + 1] == c"\n":
            continue
        if is_line_break(text[position]):
            start = skip_blanks(text, size, position + 1)
            if start == size or is_line_break(text[start]) or after_heading_mark(text, size, start):
                break
            marker = marker_at(text, size, start)
    return marker


cdef bint line_opens_sentence(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t before, Py_ssize_t end, Py_ssize_t position
) noexcept nogil:
    size = min(size, position + LOOKAHEAD)
    if (
        after_heading_mark(text, size, position)
        or after_heading_mark(text, size, before)
        or is_underline(text, before, end)
    ):
        return True
    cdef Marker marker = marker_at(text, size, position)
    if marker.style <= BULLET:
        return marker.style == BULLET
    # Wrapping can put "- ", "12. " or "R. " at the start of a line too, so ask for more evidence.
    cdef Marker earlier = marker_at(text, size, 0)
    cdef bint first = 0 <= marker.number <= 1 or marker.roman == 1
    cdef bint closed = text[end - 1] in (c".", c"!", c"?", c";")
    cdef uint32_t code
    if text[end - 1] == c":" or follows(earlier, marker):
        return True
    if marker.style == INITIAL:
        if earlier.style and (first or closed):
            return True
        return follows(marker, next_marker(text, size, position))
    if earlier.style or first and (closed or end - before < SHORT_LINE):
        return True
    decode(text + marker.end, size - marker.end, &code)
    if marker.style == DASH and classify(code) == UPPER:
        return True
    cdef Marker later = next_marker(text, size, position)
    return follows(marker, later) or first and later.style != NO_MARKER


cdef Py_ssize_t after_markers(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t start = after_heading_mark(text, size, 0)
    cdef Marker marker = marker_at(text, size, start)
    return marker.end if marker.style else start
