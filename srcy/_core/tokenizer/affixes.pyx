"""Finds, scores and writes the readings of a token."""

from unicodedata import normalize

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from srcy._core.text.characters cimport INVISIBLE, MARK, classify, decode
from srcy._core.tokenizer.expansion cimport MAX_WORDS, letter_case
from srcy._core.tokenizer.features cimport finish, mix, mix3, total
from srcy._core.tokenizer.marks cimport fold_in_word
from srcy._core.tokenizer.units cimport EDGE, extend_key, key_of

cdef enum:
    ACCENTED = 0x500  # Latin, Greek and Cyrillic letters lie below this

LONGEST_AFFIX = MAX_AFFIX

cdef uint32_t bare[ACCENTED]
for _code in range(ACCENTED):
    _parts = normalize("NFD", chr(_code))
    bare[<int> _code] = ord(_parts[0]) if _parts[1:] == "\u0301" else _code


cdef inline uint32_t without_accent(uint32_t code) noexcept nogil:
    return bare[code] if code < ACCENTED else code


def unaccented(str word not None):
    return "".join([chr(without_accent(ord(character))) for character in word])


cdef int fill_rule(Rule* rule, str written, str words, bint at_end) except -1:
    cdef int i
    parts = words.split(" ")
    for character in written[::-1] if at_end else written:
        rule.written = extend_key(rule.written, ord(character))
    rule.name = mix(key_of(words), rule.written)
    rule.nearest = key_of(" ".join(parts[:2] if at_end else parts[len(parts) - 2 :]))
    rule.length, rule.size, rule.clitics = len(written), len(words), len(parts) - 1
    rule.shared = len(parts[0 if at_end else len(parts) - 1])
    rule.sliced = "".join(parts) == written
    for i, character in enumerate(words):
        upper = character.upper()
        rule.words[0][i] = ord(character)
        rule.words[1][i] = ord(upper if len(upper) == 1 else character)
    return 0


cdef inline bint can_cut(const Letters* letters, int at) noexcept nogil:
    return classify(letters.codes[at]) not in (MARK, INVISIBLE)


cdef inline uint32_t first_letter(const uint8_t* text, const Unit* token) noexcept nogil:
    cdef uint32_t code = 0
    if token.kind != EDGE:
        decode(text + token.start, token.end - token.start, &code)
    return fold_in_word(code, True)


@cython.final
cdef class Affixes:
    def __cinit__(self, dict settings, weights, Dictionary dictionary not None):
        cdef Py_ssize_t count = 1
        self.weights, self.dictionary = weights, dictionary
        self.drops_accents = settings["drops_accents"]
        ends = [sorted(settings["prefixes"]), sorted(settings["suffixes"])]
        # An empty rule after the prefix rules, and another after the suffix rules, ends a search.
        self.rules = <Rule*> calloc(len(ends[0]) + len(ends[1]) + 3, sizeof(Rule))
        if self.rules == NULL:
            raise MemoryError()
        tables = []
        for at_end, rules in enumerate(ends):
            keys = [0] * count
            for written, words in rules:
                fill_rule(self.rules + count, written, words, at_end)
                keys.append(self.rules[count].written)
                count += 1
            count += 1
            tables.append(HashTable(keys))
            self.longest[<int> at_end] = max([len(rule[0]) for rule in rules], default=0)
        self.prefixes, self.suffixes = tables

    def __dealloc__(self):
        free(self.rules)

    cdef void expand(self, const uint8_t* text, const Unit* token, Expansion* out) noexcept nogil:
        cdef Letters letters
        cdef Reading readings[MAX_READINGS]
        cdef uint32_t hashes[READING_FEATURES]
        cdef int count = self.find_readings(text, token, &letters, readings), best = 0, i
        cdef float score, highest = 0
        for i in range(count if count > 1 else 0):
            self.features(text, token, &letters, readings[i], hashes)
            score = total(&self.weights[0], self.weights.shape[0], hashes, READING_FEATURES)
            if i == 0 or score > highest:
                best, highest = i, score
        if best:
            write_reading(text, &letters, readings[best], out)

    cdef int find_readings(
        self, const uint8_t* text, const Unit* token, Letters* letters, Reading* readings
    ) noexcept nogil:
        cdef const Rule* prefixes[MAX_MATCHES]
        cdef const Rule* suffixes[MAX_MATCHES]
        cdef int32_t position = token.start
        cdef uint32_t code
        cdef int count = 0, prefix_count, suffix_count, end, i, j, k
        letters.count = 0
        while position < token.end:
            if letters.count == MAX_LETTERS:
                return 0
            letters.starts[letters.count] = position
            position += decode(text + position, token.end - position, &code)
            letters.codes[letters.count] = fold_in_word(code, True)
            letters.count += 1
        letters.starts[letters.count] = position
        prefix_count = self.match(letters, False, prefixes)
        suffix_count = self.match(letters, True, suffixes)
        for i in range(prefix_count):
            for j in range(suffix_count):
                end = letters.count - suffixes[j].length
                if prefixes[i].length >= end or (
                    prefixes[i].clitics + suffixes[j].clitics >= MAX_WORDS
                ):
                    continue
                readings[count] = Reading(prefixes[i], suffixes[j], False)
                count += 1
                for k in range(prefixes[i].length, end if j and self.drops_accents else 0):
                    if without_accent(letters.codes[k]) != letters.codes[k]:
                        readings[count] = Reading(prefixes[i], suffixes[j], True)
                        count += 1
                        break
        return count

    cdef int match(self, const Letters* letters, bint at_end, const Rule** found) noexcept nogil:
        cdef int count = 1, length, at
        cdef uint64_t key = 0
        cdef int32_t position
        found[0] = self.rules
        for length in range(1, min(self.longest[at_end] + 1, letters.count)):
            at = letters.count - length if at_end else length - 1
            key = extend_key(key, letters.codes[at])
            position = self.suffixes.find(key) if at_end else self.prefixes.find(key)
            if position < 0 or not can_cut(letters, at if at_end else length):
                continue
            while count < MAX_MATCHES and (
                self.rules[position].written == key and self.rules[position].length == length
            ):
                found[count] = self.rules + position
                count += 1
                position += 1
        return count

    cdef void features(
        self, const uint8_t* text, const Unit* token, const Letters* letters, Reading reading,
        uint32_t* hashes,
    ) noexcept nogil:
        cdef const Rule* prefix = reading.prefix
        cdef const Rule* suffix = reading.suffix
        cdef uint32_t room[MAX_LETTERS + 2 * MAX_AFFIX + 4]
        cdef uint32_t* stem = room + 2
        cdef uint64_t values[READING_FEATURES]
        cdef uint64_t key = 0
        cdef int size = prefix.shared, end = letters.count - suffix.length, i
        memcpy(stem, prefix.words[0] + prefix.size - size, size * sizeof(uint32_t))
        for i in range(prefix.length, end):
            stem[size] = letters.codes[i]
            if reading.unaccented:
                stem[size] = without_accent(stem[size])
            size += 1
        memcpy(stem + size, suffix.words[0], suffix.shared * sizeof(uint32_t))
        size += suffix.shared
        room[0] = room[1] = stem[size] = stem[size + 1] = 0
        for i in range(size):
            key = extend_key(key, stem[i])

        # p and s are the clitics next to the stem, and `cuts` says only which ends have any.
        cdef uint64_t p = prefix.nearest, s = suffix.nearest, length = min(size, 8)
        cdef uint64_t cuts = 2 * (prefix.clitics > 0) + (suffix.clitics > 0)
        cdef uint64_t known = self.dictionary.find(key)
        cdef uint64_t first_two = mix(stem[0], stem[1])
        cdef uint64_t last_two = mix(stem[size - 2], stem[size - 1])
        cdef uint64_t rules = mix3(prefix.name, suffix.name, reading.unaccented)
        values[0], values[1], values[2] = prefix.name, suffix.name, mix(rules, token.key)
        values[3] = mix3(p, s, token.kind)
        values[4] = mix3(cuts, known > 0, length)
        values[5], values[6] = mix(p, known), mix(s, known)
        values[7] = mix3(cuts, known > 0, self.dictionary.find(token.key) > 0)
        values[8] = key
        values[9], values[10] = mix(p, length), mix(s, length)
        values[11], values[12] = mix(p, stem[0]), mix(p, first_two)
        values[13] = mix(p, last_two)
        values[14], values[15] = mix(s, stem[size - 1]), mix(s, last_two)
        values[16] = mix3(s, last_two, stem[size - 3])
        values[17] = mix(stem[0], length)
        values[18] = mix(first_two, length)
        values[19] = mix(first_two, stem[2])
        values[20] = mix3(stem[0], last_two, length)
        values[21] = mix3(stem[0], stem[2], length)
        values[22] = mix3(stem[0], stem[size - 2], length)
        values[23] = mix3(s, reading.unaccented, classify(stem[0]))
        values[24] = mix(prefix.name, (token - 1).key)
        values[25] = mix(prefix.name, first_letter(text, token - 1))
        values[26] = mix(prefix.name, (token - 1).suffix & 0x3FF)
        values[27] = mix3(p, s, first_letter(text, token + 1))
        values[28] = mix3(p, s, self.dictionary.find((token - 1).key))
        values[29] = mix3(p, s, self.dictionary.find((token + 1).key))
        # Features that generalise: over all suffixes after a hyphen, and all rules with as many
        # clitics.
        values[30] = mix(letters.codes[end] if suffix.length else 0, last_two)
        values[31] = mix3(prefix.clitics, suffix.clitics, known)
        for i in range(READING_FEATURES):
            hashes[i] = finish(200 + i, values[i])


cdef inline uint8_t* put(uint8_t* to, uint32_t code) noexcept nogil:
    cdef int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000), i
    to[0] = <uint8_t> (0xFF80 >> more | code >> 6 * more if more else code)
    for i in range(more):
        to[more - i] = 0x80 | code >> 6 * i & 0x3F
    return to + more + 1


cdef inline uint8_t* copy_letter(
    uint8_t* to, const uint8_t* text, const Letters* letters, int at
) noexcept nogil:
    cdef int32_t size = letters.starts[at + 1] - letters.starts[at]
    memcpy(to, text + letters.starts[at], size)
    return to + size


cdef uint8_t* write_rule(
    uint8_t* to, const Rule* rule, const uint8_t* text, const Letters* letters, int at, int case,
    Expansion* out,
) noexcept nogil:
    cdef int i
    for i in range(rule.size):
        if rule.words[0][i] == c" ":
            out.ends[out.count] = <int32_t> (to - out.room)
            out.count += 1
        elif rule.sliced:
            to = copy_letter(to, text, letters, at)
            at += 1
        else:
            to = put(to, rule.words[case == 2 or case == 1 and to == out.room][i])
    return to


cdef void write_reading(
    const uint8_t* text, const Letters* letters, Reading reading, Expansion* out
) noexcept nogil:
    cdef int32_t start = letters.starts[0], stop = letters.starts[letters.count]
    cdef int case = letter_case(text + start, stop - start), i
    cdef int end = letters.count - reading.suffix.length
    cdef uint32_t code
    out.count, out.separate, out.spelling = 0, False, out.room
    cdef uint8_t* to = write_rule(out.room, reading.prefix, text, letters, 0, case, out)
    for i in range(reading.prefix.length, end):
        decode(text + letters.starts[i], stop - letters.starts[i], &code)
        if reading.unaccented and without_accent(code) != code:
            to = put(to, without_accent(code))
        else:
            to = copy_letter(to, text, letters, i)
    to = write_rule(to, reading.suffix, text, letters, end, case, out)
    out.ends[out.count] = <int32_t> (to - out.room)
    out.count += 1
