# A caller's input is checked whole before any of it is parsed.

from libc.stdint cimport uint8_t

from srcy.capi cimport BAD_ARGUMENT, BAD_OFFSETS, BAD_UTF8, OK, TOO_LONG, Output, Span, Status


cdef struct Limits:
    Py_ssize_t sentence_words
    Py_ssize_t word_bytes


cdef inline bint is_array(const void* items, Py_ssize_t count) noexcept nogil:
    return count == 0 or (count > 0 and items != NULL)


cdef inline bint continues_character(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef inline int character_size(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    # The byte length of a non-ASCII character, or 0 if it is ill-formed. The range of the second
    # byte rules out overlong forms, surrogates, and anything past U+10FFFF.
    cdef uint8_t lead = text[0]
    cdef uint8_t lowest = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef uint8_t highest = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    cdef int length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4, i
    if not 0xC2 <= lead <= 0xF4 or length > size or not lowest <= text[1] <= highest:
        return 0
    for i in range(2, length):
        if not continues_character(text[i]):
            return 0
    return length


cdef inline Status check_span(
    const uint8_t* data, Py_ssize_t size, Span span, Output* out
) noexcept nogil:
    cdef Py_ssize_t position = span.start
    cdef int length
    if not 0 <= span.start <= span.end <= size:
        return BAD_OFFSETS
    while position < span.end:
        length = 1
        if data[position] >= 0x80:
            length = character_size(data + position, span.end - position)
            if length == 0:
                out.bad_byte = position
                return BAD_UTF8
        position += length
    return OK


cdef inline Status check_texts(
    const uint8_t* data, Py_ssize_t size, const Span* texts, Py_ssize_t text_count, Output* out
) noexcept nogil:
    cdef Py_ssize_t item
    cdef Status status
    if not (is_array(data, size) and is_array(texts, text_count)):
        return BAD_ARGUMENT
    for item in range(text_count):
        status = check_span(data, size, texts[item], out)
        if status != OK:
            out.bad_item = item
            return status
    return OK


cdef inline Status check_words(
    const uint8_t* data, Py_ssize_t size, const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* ends, Py_ssize_t sentence_count, Limits limits, Output* out,
) noexcept nogil:
    cdef Py_ssize_t item, word = 0
    cdef Status status = OK
    if not (
        is_array(data, size) and is_array(words, word_count) and is_array(ends, sentence_count)
    ):
        return BAD_ARGUMENT
    for item in range(sentence_count):
        if not word <= ends[item] <= word_count:
            status = BAD_OFFSETS
        elif ends[item] - word > limits.sentence_words:
            status = TOO_LONG
        while status == OK and word < ends[item]:
            status = check_span(data, size, words[word], out)
            if status == OK and words[word].end - words[word].start > limits.word_bytes:
                status = TOO_LONG
            word += 1
        if status != OK:
            out.bad_item = item
            return status
    if word < word_count:
        out.bad_item = sentence_count - 1
        return BAD_OFFSETS
    return OK
