"""Matches a user's token exceptions: as written, or in any case if written in lower case."""

import numpy as np

cimport cython
from libc.stdint cimport uint32_t

from srcy._core.text.characters cimport UPPER, classify, decode, fold
from srcy._core.tokenizer.features cimport opens_clitic
from srcy._core.tokenizer.marks cimport fold_in_word
from srcy._core.tokenizer.units cimport NUMBER, extend_key


cdef inline void add_character(Spelling* spelling, uint32_t code) noexcept nogil:
    if fold_in_word(code, True) == c"'":
        code = c"'"
    spelling.written = extend_key(spelling.written, code)
    spelling.lowered = extend_key(spelling.lowered, fold(code) if classify(code) == UPPER else code)


cdef void add_unit(Spelling* spelling, const uint8_t* text, const Unit* unit) noexcept nogil:
    cdef Py_ssize_t position = unit.start
    cdef uint32_t code
    while position < unit.end:
        position += decode(text + position, unit.end - position, &code)
        add_character(spelling, code)


cdef inline bint goes_on(const Unit* unit) noexcept nogil:
    # Whether the model's token goes on here with more than a clitic or a final mark, as in U.S.|A.
    return unit.joined and not opens_clitic(unit) and (unit.kind <= NUMBER or (unit + 1).joined)


@cython.final
cdef class Exceptions:
    def __cinit__(self, dict exceptions):
        cdef Spelling spelling
        keys, openings, forms = [], set(), {}
        for form, words in exceptions.items():
            spelling = Spelling(0, 0)
            for character in form:
                add_character(&spelling, ord(character))
                openings.add(spelling.lowered)
            keys.append(spelling.written)
            forms[form] = {"words": words, "separate": False, "ambiguous": False}
        self.spellings = HashTable(keys[::-1])
        self.openings = HashTable(list(openings))
        self.words = Multiwords(forms, {}, np.zeros(1, np.float32), False, None)

    cdef int32_t find(self, Spelling spelling) noexcept nogil:
        cdef int32_t position = self.spellings.find(spelling.written)
        return position if position >= 0 else self.spellings.find(spelling.lowered)

    cdef void bind(self, const uint8_t* text, Unit* units, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t first, end, i
        cdef Spelling spelling
        for first in range(count):
            if units[first].joined:
                continue
            spelling, end = Spelling(0, 0), first
            for i in range(first, count):
                add_unit(&spelling, text, units + i)
                if i > first and units[i].spaced or self.openings.find(spelling.lowered) < 0:
                    break
                if self.find(spelling) >= 0 and not goes_on(units + i + 1):
                    end = i + 1
            for i in range(first + 1, end):
                units[i].joined = True
            if end > first and not opens_clitic(units + end):
                units[end].joined = False

    cdef bint expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil:
        cdef Spelling spelling = Spelling(0, 0)
        add_unit(&spelling, text, token)
        cdef int32_t position = self.find(spelling)
        if position >= 0:
            self.words.write_words(
                text, token, position, position != self.spellings.find(spelling.written), out
            )
        return position >= 0
