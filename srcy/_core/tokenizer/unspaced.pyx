"""The word segmenter's features and Viterbi decoder."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from srcy._core.tokenizer.features cimport (
    finish,
    gap_class,
    may_join,
    mix,
    mix3,
    prefetch,
    shape_of,
    word_of,
)
from srcy._core.tokenizer.units cimport CASELESS, EDGE, KIND_COUNT, PADDING

cdef enum:
    IMPOSSIBLE = -(1 << 29)

POSITION_COUNT = POSITIONS
FEATURE_COUNT = UNIT_FEATURES


cdef inline uint8_t script_of(const Unit* unit) noexcept nogil:
    # The kind, but with kana and ideographs apart. A lone character's suffix is its code point.
    if unit.kind != CASELESS or unit.length > 1 or unit.suffix < 0x3005:
        return unit.kind
    if 0x30A0 <= unit.suffix < 0x3100 or 0xFF66 <= unit.suffix < 0xFFA0:
        return KIND_COUNT
    return KIND_COUNT + 1 + (0x3040 <= unit.suffix < 0x30A0)


cdef inline void note(Matches* first, int length, uint8_t word_class) noexcept nogil:
    # Shorter words come first at their beginning, and last at their end.
    cdef Matches* other = first
    cdef int i
    first.begins |= 1 << length - 1
    first.first_class = word_class
    if length == 1:
        first.unit_class = word_class
    for i in range(1, length):
        other = <Matches*> (<char*> first + i * sizeof(Cell))
        if i < length - 1:
            other.around = max(other.around, length)
    if not other.ends:
        other.last_class = word_class
    other.ends |= 1 << length - 1


cdef void look_up(
    Dictionary treebank, Dictionary listed, const Unit* units, Py_ssize_t count, Cell* cells
) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint64_t key
    cdef uint8_t found
    cdef int n
    memset(cells - PADDING, 0, (count + 2 * PADDING) * sizeof(Cell))
    for i in range(count):
        cells[i].script = script_of(units + i)
        key = 0
        for n in range(LONGEST_WORD):
            if units[i + n].kind == EDGE or n and units[i + n].spaced:
                break
            key = mix(key, units[i + n].key)
            found = treebank.find(key)
            if found:
                note(&cells[i].treebank, n + 1, found)
            found = listed.find(key)
            if found:
                note(&cells[i].listed, n + 1, found)


cdef inline uint64_t longest(uint8_t lengths) noexcept nogil:
    return (lengths > 0) + (lengths > 1) + (lengths > 3) + (lengths > 7) + (lengths > 15)


cdef inline uint64_t lengths_at(const Matches* at) noexcept nogil:
    return (longest(at.begins) * 8 + longest(at.ends)) * 8 + min(at.around, 5)


cdef inline uint64_t word_from(const Matches* at) noexcept nogil:
    return at.first_class * 8 + longest(at.begins)


cdef inline uint64_t word_up_to(const Matches* at) noexcept nogil:
    return at.last_class * 8 + longest(at.ends)


cdef inline void match_features(
    const Matches* left, const Matches* here, const Matches* right, uint64_t unit, uint64_t* values
) noexcept nogil:
    values[0] = lengths_at(here)
    values[1] = mix(word_up_to(left), word_from(here))
    values[2] = mix(word_up_to(here), word_from(right))
    values[3] = mix3(left.ends, here.begins, here.around)
    values[4] = mix3(here.ends, right.begins, here.around)
    values[5] = mix(unit, lengths_at(here))
    values[6] = mix3(unit, longest(left.ends), longest(right.begins))


cdef void unit_features(const Unit* unit, const Cell* cell, uint32_t* hashes) noexcept nogil:
    # The units are a b c d e, and c is the one to label. Upper case is a unit's script.
    cdef uint64_t a = (unit - 2).key, b = word_of(unit - 1), c = word_of(unit)
    cdef uint64_t d = word_of(unit + 1), e = word_of(unit + 2)
    cdef uint64_t B = (cell - 1).script, C = cell.script * 2 + unit.spaced
    cdef uint64_t D = (cell + 1).script * 2 + (unit + 1).spaced
    cdef uint64_t values[UNIT_FEATURES]
    cdef int i
    values[0], values[1], values[2], values[3], values[4] = a, b, c, d, e
    values[5], values[6], values[7], values[8] = mix(a, b), mix(b, c), mix(c, d), mix(d, e)
    values[9] = mix(b, d)
    values[10] = mix3(B, C, D)
    values[11] = mix3((cell - 2).script, values[10], (cell + 2).script)
    values[12] = mix3(B, c, D)
    values[13] = mix3(b, C, D)
    values[14] = mix3(B, C, d)
    values[15] = mix3(shape_of(unit - 1), shape_of(unit), shape_of(unit + 1))
    values[16] = (b == c) + 2 * (c == d) + 4 * (b == d) + 8 * (c == e) + 16 * (a == unit.key)
    values[17] = mix3(b, c, d)
    values[18] = mix(c, word_up_to(&(cell - 1).treebank))
    values[19] = mix(c, word_from(&(cell + 1).treebank))
    values[20] = mix3(
        (cell - 1).treebank.unit_class, cell.treebank.unit_class, (cell + 1).treebank.unit_class
    )
    values[21] = mix3(lengths_at(&cell.treebank), lengths_at(&cell.listed), C)
    values[22] = mix(word_from(&cell.treebank), word_from(&cell.listed))
    values[23] = mix(word_up_to(&cell.treebank), word_up_to(&cell.listed))
    match_features(&(cell - 1).treebank, &cell.treebank, &(cell + 1).treebank, c, values + 24)
    match_features(&(cell - 1).listed, &cell.listed, &(cell + 1).listed, c, values + 31)
    for i in range(UNIT_FEATURES):
        hashes[i] = finish(100 + i, values[i])


@cython.final
cdef class WordSegmenter:
    def __cinit__(self, dict arrays):
        self.weights = arrays["positions"].view(np.int8)
        self.treebank, self.listed = Dictionary(arrays["tokens"]), Dictionary(arrays["listed"])

    cdef void mark_joins(
        self, Unit* units, Py_ssize_t count, const uint8_t* joinable, Cell* cells
    ) noexcept nogil:
        cdef uint32_t hashes[UNIT_FEATURES]
        cdef uint32_t mask = <uint32_t> self.weights.shape[0] - 1
        cdef int32_t best[<int> POSITIONS]
        cdef int32_t scores[<int> POSITIONS]
        cdef int32_t one, other
        cdef Py_ssize_t i
        cdef int j, p, before
        look_up(self.treebank, self.listed, units, count, cells)
        best[<int> BEGIN] = best[<int> MIDDLE] = best[<int> END] = IMPOSSIBLE
        best[<int> SINGLE] = 0
        for i in range(count):
            unit_features(units + i, cells + i, hashes)
            for j in range(UNIT_FEATURES):
                prefetch(<const float*> &self.weights[hashes[j] & mask, 0])
            for p in range(<int> POSITIONS):
                # BEGIN and MIDDLE leave a token open, and SINGLE and END close one.
                before = BEGIN if p >= MIDDLE else SINGLE
                one = best[before] + self.weights[before, p]
                other = best[before + 2] + self.weights[before + 2, p]
                cells[i].previous[p] = before if one >= other else before + 2
                scores[p] = max(one, other)
            for j in range(UNIT_FEATURES):
                for p in range(<int> POSITIONS):
                    scores[p] += self.weights[hashes[j] & mask, p]
            if (units + i - 1).kind == EDGE or units[i].kind == EDGE or not (
                joinable[gap_class(units + i)] and may_join(units + i)
            ):
                scores[<int> MIDDLE] = scores[<int> END] = IMPOSSIBLE
            for p in range(<int> POSITIONS):
                best[p] = scores[p] - scores[<int> SINGLE]
        p = SINGLE if best[<int> SINGLE] >= best[<int> END] else END
        for i in range(count - 1, -1, -1):
            units[i].joined = p >= MIDDLE
            p = cells[i].previous[p]

    def decide_joins(self, Unit[::1] units, const uint8_t[::1] joinable):
        """Set `joined` in a padded array."""
        cdef uint8_t[:, ::1] cells = np.empty((units.shape[0], sizeof(Cell)), np.uint8)
        if units.shape[0] > 2 * PADDING:
            self.mark_joins(
                &units[PADDING], units.shape[0] - 2 * PADDING, &joinable[0],
                <Cell*> &cells[PADDING, 0],
            )


def unit_examples(
    Unit[::1] units, const int64_t[::1] places, Dictionary treebank not None,
    Dictionary listed not None,
):
    """The features of some units of a padded array."""
    cdef Py_ssize_t count = max(units.shape[0] - 2 * PADDING, 0), i
    cdef uint8_t[:, ::1] room = np.empty((count + 2 * PADDING, sizeof(Cell)), np.uint8)
    cdef uint32_t[:, ::1] hashes = np.empty((places.shape[0], UNIT_FEATURES), np.uint32)
    cdef Cell* cells = <Cell*> &room[PADDING, 0]
    look_up(treebank, listed, &units[0] + PADDING, count, cells)
    for i in range(places.shape[0]):
        unit_features(&units[places[i]], cells + places[i] - PADDING, &hashes[i, 0])
    return hashes.base


def span_keys(Unit[::1] units):
    """For each unit, the dictionary key of its token up to there, or 0 if that is too long."""
    cdef uint64_t[::1] keys = np.zeros(units.shape[0], np.uint64)
    cdef Py_ssize_t i, length = 0
    for i in range(1, units.shape[0]):
        length = length + 1 if units[i].joined else 1
        if length <= LONGEST_WORD and units[i].kind != EDGE:
            keys[i] = mix(keys[i - 1] if units[i].joined else 0, units[i].key)
    return keys.base
