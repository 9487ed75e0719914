"""Expands tokens into words, by a table of forms, and then by cutting off clitics."""

import numpy as np

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from srcy._core.text.characters cimport decode, fold
from srcy._core.tokenizer.expansion cimport letter_case
from srcy._core.tokenizer.features cimport MULTIWORD_FEATURES, multiword_features, total
from srcy._core.tokenizer.marks cimport fold_in_word
from srcy._core.tokenizer.units cimport ADDRESS, extend_key, key_of, step_back


cdef inline void leave_whole(const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil:
    out.count = 1
    out.separate = False
    out.spelling = text + token.start
    out.ends[0] = token.end - token.start


cdef void slice_words(const Entry* entry, Expansion* out) noexcept nogil:
    # Leaves the token whole if it is too short, as it can be when two keys collide.
    cdef int32_t size = out.ends[0], position = 0
    cdef uint32_t code
    cdef int i, _
    for i in range(entry.count - 1):
        for _ in range(entry.sizes[0][i]):
            position += decode(out.spelling + position, size - position, &code)
            if position == size:
                out.ends[0] = size
                return
        out.ends[i] = position
    out.ends[entry.count - 1] = size
    out.count = entry.count
    out.separate = entry.separate


@cython.final
cdef class Multiwords:
    def __cinit__(self, dict forms, dict suffixes, weights, bint revised, Affixes affixes):
        cdef Entry* entry
        cdef uint64_t key
        self.weights = weights
        self.revised = revised
        self.affixes = affixes
        forms = dict(reversed(forms.items()))  # of two that fold alike, the later counts
        keys = [key_of(form) for form in forms]
        self.forms = HashTable(keys)
        for key in keys:
            self.sieve[key >> 64 - SIEVE_BITS] = True
        self.entries = <Entry*> calloc(len(forms) + 1, sizeof(Entry))
        if self.entries == NULL:
            raise MemoryError()
        spellings = bytearray()
        for position, (form, rule) in enumerate(forms.items()):
            words = rule["words"][:MAX_WORDS]
            entry = &self.entries[<Py_ssize_t> position]
            entry.count = len(words)
            entry.separate = rule["separate"]
            entry.ambiguous = rule["ambiguous"]
            entry.sliced = "".join(words) == form
            title = [words[0].capitalize(), *words[1:]]
            for case, recased in enumerate([words, title, [word.upper() for word in words]]):
                entry.spellings[case] = len(spellings)
                for i, word in enumerate(recased):
                    if not entry.sliced:
                        word = word.encode("utf-8", "surrogatepass")
                        spellings += word
                    entry.sizes[case][i] = len(word)
        self.spelling_bytes = bytes(spellings)
        self.spellings = self.spelling_bytes

        cuts = {}
        for suffix, rule in suffixes.items():
            key = 0
            for character in reversed(suffix):
                key = extend_key(key, fold(ord(character)))
                cuts.setdefault(key, (-1, False))
            cuts[key] = (rule["cut"], rule["separate"])
        self.suffixes = HashTable(list(cuts))
        self.cuts = np.array([*cuts.values(), (-1, False)], np.int32)
        self.cuts_plain = affixes is not None or any([suffix.isalpha() for suffix in suffixes])

    def __dealloc__(self):
        free(self.entries)

    cdef void expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil:
        cdef uint32_t hashes[MULTIWORD_FEATURES]
        cdef int32_t position
        leave_whole(text, token, out)
        if token.gapped or token.kind >= ADDRESS:
            return
        position = self.forms.find(token.key)
        if position < 0:
            if self.affixes is not None:
                self.affixes.expand(text, token, out)
            if out.count == 1 and (self.cuts_plain or not token.plain):
                self.cut_suffixes(out)
            return
        if self.entries[position].ambiguous:
            multiword_features(token, hashes)
            if total(&self.weights[0], self.weights.shape[0], hashes, MULTIWORD_FEATURES) <= 0:
                return
        self.write_words(text, token, position, True, out)

    cdef void write_words(
        self, const uint8_t* text, const Unit* token, int32_t position, bint recase, Expansion* out
    ) noexcept nogil:
        cdef const Entry* entry = self.entries + position
        cdef int32_t size = 0
        cdef int case, i
        leave_whole(text, token, out)
        if entry.sliced:
            slice_words(entry, out)
            return
        case = letter_case(out.spelling, out.ends[0]) if recase else 0
        out.count = entry.count
        out.spelling = self.spellings + entry.spellings[case]
        for i in range(entry.count):
            size += entry.sizes[case][i]
            out.ends[i] = size

    cdef void cut_suffixes(self, Expansion* out) noexcept nogil:
        # The longest rule wins. What is left is tried again, for "shouldn't've".
        cdef Py_ssize_t end, position
        cdef int32_t found, rule
        cdef uint64_t key
        cdef uint32_t code
        cdef int i, _
        while out.count < MAX_WORDS:
            end = out.ends[0]
            position = step_back(out.spelling, 0, end)
            key = 0
            rule = -1
            while position > 0:
                decode(out.spelling + position, end - position, &code)
                key = extend_key(key, fold_in_word(code, self.revised))
                found = self.suffixes.find(key)
                if found < 0:
                    break
                if self.cuts[found, 0] >= 0:
                    rule = found
                position = step_back(out.spelling, 0, position)
            if rule < 0 or self.cuts[rule, 0] == 0:
                return
            for _ in range(self.cuts[rule, 0]):
                end = step_back(out.spelling, 0, end)
                if end == 0:
                    return
            for i in range(out.count, 0, -1):
                out.ends[i] = out.ends[i - 1]
            out.ends[0] = <int32_t> end
            out.count += 1
            out.separate = self.cuts[rule, 1]
