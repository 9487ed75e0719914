from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from srcy._runtime.vector cimport add, decoded, equal, extend, since, text_of

from .characters cimport decode
from .nfc cimport add_code
from .spaces cimport is_surrogate

from html.entities import name2codepoint

cdef enum:
    SOFT_HYPHEN = 0xAD
    LONGEST_ENTITY = 10    # bytes before the semicolon
    MOST_ENTITIES = 256
    LONGEST_CLUSTER = 128    # bytes of a character with its marks. A longer one is left as it is.


cdef struct Entity:
    char name[LONGEST_ENTITY + 1]
    uint32_t code


cdef Entity entities[MOST_ENTITIES]


cdef int fill_entities() except -1:
    cdef int number = 0
    for name, code in (name2codepoint | {"apos": ord("'")}).items():
        spelling = f"&{name};".encode()
        memcpy(entities[number].name, <const char*> spelling, len(spelling))
        entities[number].code = code
        number += 1
    return number


cdef int n_entities = fill_entities()
# As in browsers, these numbers stand for the characters of Windows-1252.
cdef uint32_t windows[32]
for _code, _character in enumerate(bytes(range(0x80, 0xA0)).decode("cp1252", "replace")):
    windows[<int> _code] = ord(_character)
# The bytes that can start an edit, without and with layout.
cdef uint8_t stops[2][256]
for _code in [ord("&"), 0xC2, 0xC4, *range(0xCC, 0x100)]:
    stops[0][<int> _code] = stops[1][<int> _code] = True
for _code in map(ord, "\n\r\x1b"):
    stops[1][<int> _code] = True


cdef Text ligature(uint32_t code) noexcept nogil:
    cdef const uint8_t* letters = <const uint8_t*> b"ff fi fl ffifflst st IJ ij "
    letters += 3 * (code - 0xFB00 if code >= 0xFB00 else code - 0x132 + 7)
    return Text(letters, 2 + (letters[2] != c" "))


cdef uint32_t numbered(Text entity) noexcept nogil:
    # The character of "&#39;" or "&#x27;", or 0 if it is none that a word or a space can be.
    cdef bint is_hex = entity.data[2] | 0x20 == c"x"
    cdef uint32_t code = 0, digit
    cdef Py_ssize_t at
    for at in range(2 + is_hex, entity.size - 1):
        if c"0" <= entity.data[at] <= c"9":
            digit = entity.data[at] - c"0"
        elif is_hex and c"a" <= entity.data[at] | 0x20 <= c"f":
            digit = (entity.data[at] | 0x20) - c"a" + 10
        else:
            return 0
        code = code * (16 if is_hex else 10) + digit
    if code < c" " or code > 0x10FFFF or is_surrogate(code) or code in (0x7F, 0x2028, 0x2029):
        return 0
    return windows[code - 0x80] if 0x80 <= code < 0xA0 else code


cdef class Normalizer:
    def __cinit__(self):
        self.composer = Composer.__new__(Composer)

    def __dealloc__(self):
        free(self.edits.data)
        free(self.out.data)
        free(self.cluster.data)

    cdef int read(self, Text text) except -1 nogil:
        cdef const uint8_t* is_stop = stops[self.reads_layout]
        self.written, self.done, self.edits.size, self.out.size = text, 0, 0, 0
        cdef Py_ssize_t at = self.lay_out(-1)
        while 0 <= at < text.size:
            if not is_stop[text.data[at]]:
                at += 1
            elif text.data[at] == c"&":
                at = self.read_entity(at)
            else:
                at = self.lay_out(at) if text.data[at] < 0x80 else self.read_character(at)
        self.plain = self.written
        if self.edits.size:
            add(&self.out, Text(text.data + self.done, self.written.size - self.done))
            self.plain = since(&self.out, 0)
        return 0

    cdef int read_word(self, Text word) except -1 nogil:
        self.read(word)
        if self.edits.size:
            # A mark may have followed an entity, or a soft hyphen.
            self.composer.compose(&self.out, 0)
            self.plain = since(&self.out, 0) if self.out.size else word
        return 0

    cdef int replace(
        self, Py_ssize_t start, Py_ssize_t end, Text new, bint is_layout
    ) except -1 nogil:
        add(&self.out, Text(self.written.data + self.done, start - self.done))
        (<Edit*> extend(&self.edits, sizeof(Edit)))[0] = Edit(
            start, end, self.out.size, self.out.size + new.size, is_layout
        )
        self.done = end
        return add(&self.out, new)

    cdef Py_ssize_t lay_out(self, Py_ssize_t at) except -1 nogil:
        return at + 1

    cdef Py_ssize_t read_entity(self, Py_ssize_t at) except -1 nogil:
        cdef Text entity = Text(self.written.data + at, 1)
        cdef Py_ssize_t most = min(self.written.size - at, LONGEST_ENTITY + 1), i
        cdef uint32_t code = 0
        while entity.size < most and entity.data[entity.size - 1] != c";":
            entity.size += 1
        if entity.size < 4 or entity.data[entity.size - 1] != c";":
            return at + 1
        if entity.data[1] == c"#":
            code = numbered(entity)
        for i in range(0 if code else n_entities):
            if memcmp(entities[i].name, entity.data, entity.size) == 0:
                code = entities[i].code
        if code == 0:
            return at + 1
        self.cluster.size = 0
        if code != SOFT_HYPHEN:
            add_code(&self.cluster, code)
        self.replace(at, at + entity.size, since(&self.cluster, 0), False)
        return at + entity.size

    cdef Py_ssize_t read_character(self, Py_ssize_t at) except -1 nogil:
        cdef const uint8_t* text = self.written.data
        cdef Py_ssize_t size = self.written.size, start = at
        cdef uint32_t code
        cdef Py_ssize_t end = at + decode(text + at, size - at, &code), length
        if code == SOFT_HYPHEN or 0xFB00 <= code <= 0xFB06 or code in (0x132, 0x133):
            self.replace(at, end, Text(text, 0) if code == SOFT_HYPHEN else ligature(code), False)
            return end
        if not self.composer.is_unstable(code):
            return end
        # A character and its marks are one edit, so that no token ends between them.
        while start > self.done and (start == at or text[start] & 0xC0 == 0x80):
            start -= 1
        start = start if text[start] > c" " else at
        while end < size:
            length = decode(text + end, size - end, &code)
            if not self.composer.is_unstable(code):
                break
            end += length
        if end - start > LONGEST_CLUSTER:
            return end
        self.cluster.size = 0
        add(&self.cluster, Text(text + start, end - start))
        self.composer.recompose(&self.cluster, 0)
        # An acute or a grave that composes with no Cyrillic letter only shows the stress.
        if self.cluster.size == 4 and self.cluster.data[0] in (0xD0, 0xD1):
            self.cluster.size -= 2 * (self.cluster.data[2] == 0xCC and self.cluster.data[3] <= 0x81)
        if not equal(since(&self.cluster, 0), Text(text + start, end - start)):
            self.replace(start, end, since(&self.cluster, 0), False)
        return end


cpdef str plain(str word):
    if word.isascii() and "&" not in word:
        return word
    cdef Normalizer normalizer = Normalizer.__new__(Normalizer)
    cdef list keep = []
    normalizer.read_word(text_of(word, keep))
    return decoded(normalizer.plain) if normalizer.edits.size else word
