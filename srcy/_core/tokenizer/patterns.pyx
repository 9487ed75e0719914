"""Addresses, dates, emoticons and emoji."""

from libc.stdint cimport uint32_t
from libc.string cimport strchr

from srcy._core.text.characters cimport DIGIT, MARK, SYMBOL, classify, decode
from srcy._core.tokenizer.marks cimport is_superscript_digit

cdef enum:
    MAX_NAME_BYTES = 64  # before the mark at which an address is noticed
    JOINER = 0x200D

cdef const char* FILE_TYPES = (
    b"csv doc docx exe gif htm html jpeg jpg js json md mp3 mp4 pdf png ppt pptx py txt xls xlsx "
    b"xml zip "
)


cdef inline bint among(uint8_t byte, const char* choices) noexcept nogil:
    return byte != 0 and strchr(choices, byte) != NULL


cdef Py_ssize_t match_any(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, const char* choices
) noexcept nogil:
    # Matches one of the choices, each of which ends with a space. The match must end a word.
    cdef Py_ssize_t end
    while choices[0]:
        end = position
        while choices[0] != c" " and end < size and text[end] == choices[0]:
            end += 1
            choices += 1
        if choices[0] == c" " and (end == size or not is_alphanumeric(text[end])):
            return end
        choices = strchr(choices, c" ") + 1
    return 0


cdef inline int letter_before(
    const uint8_t* text, Py_ssize_t floor, Py_ssize_t position
) noexcept nogil:
    # The length of the Latin letter or digit that ends at position, or 0.
    if position - 1 > floor and 0xC3 <= text[position - 2] <= 0xC9:
        return 2
    return position > floor and is_alphanumeric(text[position - 1])


cdef Py_ssize_t name_start(
    const uint8_t* text, Py_ssize_t floor, Py_ssize_t position, const char* links
) noexcept nogil:
    # Walks back over letters and digits, and over single links between them.
    cdef int length
    floor = max(floor, position - MAX_NAME_BYTES)
    while position > floor:
        length = letter_before(text, floor, position)
        if length == 0 and not (
            among(text[position - 1], links) and letter_before(text, floor, position - 1)
        ):
            break
        position -= max(length, 1)
    return position


cdef Py_ssize_t name_end(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, const char* links
) noexcept nogil:
    cdef uint32_t code
    cdef int length
    while position < size:
        length = decode(text + position, size - position, &code)
        if classify(code) > MARK and not (
            among(text[position], links)
            and position + 1 < size
            and is_alphanumeric(text[position + 1])
        ):
            break
        position += length
    return position


cdef Py_ssize_t path_end(const uint8_t* text, Py_ssize_t position, Py_ssize_t size) noexcept nogil:
    # Leaves out closing punctuation, and brackets that were opened before the URL.
    cdef Py_ssize_t end = position, depth = 0
    cdef uint32_t code
    cdef uint8_t byte
    while position < size:
        byte = text[position]
        position += decode(text + position, size - position, &code)
        depth += among(byte, b"([") - among(byte, b")]")
        if depth < 0:
            break
        if classify(code) <= MARK or among(byte, b"/=_#%&+~@$)]-"):
            end = position
        elif not among(byte, b".,;:!?'*|(["):
            break
    return end


cdef Py_ssize_t match_address(
    const uint8_t* text, Py_ssize_t floor, Py_ssize_t position, Py_ssize_t size, bint revised,
    Py_ssize_t* start,
) noexcept nogil:
    cdef uint8_t mark = text[position]
    cdef Py_ssize_t end, inside
    if position + 2 >= size:
        return 0
    if mark == c":" and text[position + 1] == c"/" and text[position + 2] == c"/":
        start[0] = name_start(text, floor, position, b"+")
        return path_end(text, position, size) if start[0] < position else 0
    if not is_alphanumeric(text[position + 1]):
        return 0
    if mark == c"/":
        start[0] = position
        end = name_end(text, position + 1, size, b"._-")
        if position == floor and end < size and text[end] == c"/":
            return path_end(text, end, size)
        return 0
    if mark == c".":
        start[0] = name_start(text, floor, position, b".-_")
        if start[0] == position or not (
            match_any(text, start[0], position, b"www WWW ") == position
            or match_any(text, position + 1, size, b"com org net edu gov io co.uk ")
            or match_any(text, position + 1, size, FILE_TYPES)
        ):
            return 0
        end = name_end(text, position, size, b".-")
        if end < size and text[end] == c"@":
            return 0
        return path_end(text, end, size) if end < size and text[end] == c"/" else end
    if mark != c"@" and mark != c"#":
        return 0
    # Mail archives cut names short: jo...@example.com.
    inside = position
    while mark == c"@" and inside > max(floor, position - 3) and text[inside - 1] == c".":
        inside -= 1
    start[0] = name_start(text, floor, inside, b"._+-'" if revised and mark == c"@" else b"._+-")
    if start[0] == inside:
        start[0] = position
        return name_end(text, position + 1, size, b"_") if is_letter(text[position + 1]) else 0
    if mark == c"@":
        if start[0] - 7 >= floor and match_any(text, start[0] - 7, start[0], b"mailto: "):
            start[0] -= 7
        end = name_end(text, position + 1, size, b".-_")
        for inside in range(position, end):
            if text[inside] == c".":
                return end
    return 0


cdef Py_ssize_t match_digits(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, const char* pattern
) noexcept nogil:
    # A digit in the pattern is the greatest that may stand there. Returns position for no match.
    cdef Py_ssize_t end = position
    while pattern[0]:
        if end == size or not (
            c"0" <= text[end] <= pattern[0] if c"0" <= pattern[0] <= c"9"
            else text[end] == pattern[0]
        ):
            return position
        end += 1
        pattern += 1
    return end


cdef Py_ssize_t match_date(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t date_end = match_digits(text, position, size, b"2999-19-39"), end
    if date_end == position:
        return 0
    end = match_digits(text, date_end, size, b"T29:59")
    if end > date_end:
        end = match_digits(text, end, size, b":69")
        if match_digits(text, end, size, b".9") > end:
            end += 1
            while match_digits(text, end, size, b"9") > end:
                end += 1
        if end < size and among(text[end], b"+-") and end + 1 < (
            match_digits(text, end + 1, size, b"29")
        ):
            end = match_digits(text, match_digits(text, end + 3, size, b":59"), size, b"59")
        end = match_digits(text, end, size, b"Z")
    return end if end == size or not is_alphanumeric(text[end]) else 0


cdef Py_ssize_t match_superscript(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil:
    cdef Py_ssize_t end = 0
    cdef uint32_t code
    cdef bint may_link = False
    while position < size:
        position += decode(text + position, size - position, &code)
        if is_superscript_digit(code):
            end = position
        elif not may_link or code not in (c",", c"-", 0x2013, 0x207B):
            break
        may_link = end == position
    return end


cdef bint is_inner_backtick(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil:
    if position + 1 == size or not is_letter(text[position + 1]):
        return False
    return letter_before(text, 0, position - (text[position - 1] == c"."))


cdef Py_ssize_t match_emoticon(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, bint spaced
) noexcept nogil:
    cdef Py_ssize_t end = position + 1
    cdef uint8_t mouth
    if among(text[position], b":;="):
        if end < size and among(text[end], b"-'"):
            end += 1
        if end == size or not among(text[end], b")(DPpOo/\\|]*" if spaced else b")(DP"):
            return 0
        mouth = text[end]
        while end < size and text[end] == mouth:
            end += 1
    elif spaced and among(text[position], b"<^->"):
        end = match_any(text, position, size, b"<3 </3 ^_^ ^.^ -_- -.- >_< >.< >:( ")
    else:
        return 0
    if end == 0 or end == size or text[end] <= c" ":
        return end
    if among(text[end], b".,!?)") and (end + 1 == size or not is_alphanumeric(text[end + 1])):
        return end
    return 0


cdef inline bint is_pictograph(uint32_t code) noexcept nogil:
    # The whole emoji block counts, since this Python's Unicode tables may predate an emoji.
    return 0x1F000 <= code < 0x1FB00 or (0x2300 <= code < 0x2C00 and classify(code) == SYMBOL)


cdef inline bint is_flag_letter(uint32_t code) noexcept nogil:
    return 0x1F1E6 <= code <= 0x1F1FF


cdef inline int peek(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size, uint32_t* code
) noexcept nogil:
    code[0] = 0
    return decode(text + position, size - position, code) if position < size else 0


cdef Py_ssize_t match_emoji(
    const uint8_t* text, Py_ssize_t position, Py_ssize_t size
) noexcept nogil:
    cdef uint32_t first, code
    cdef int length
    position += peek(text, position, size, &first)
    length = peek(text, position, size, &code)
    if is_flag_letter(first) and is_flag_letter(code):
        position += length
    elif not is_pictograph(first) and not (code == 0xFE0F and classify(first) >= DIGIT):
        return 0
    while True:
        length = peek(text, position, size, &code)
        if code == JOINER:
            length += peek(text, position + length, size, &code)
            if not is_pictograph(code) and not 0x2194 <= code <= 0x2195:
                return position
        elif classify(code) != MARK and not 0x1F3FB <= code <= 0x1F3FF:
            return position
        position += length
