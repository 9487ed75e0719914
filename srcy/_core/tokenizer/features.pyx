"""The joining of units, and feature templates for it and for ambiguous multiword tokens."""

from srcy._core.tokenizer.units cimport EDGE, PADDING

cdef enum:
    QUOTE_REACH = 40  # how many units back an opening quote is looked for
    GAPS_AT_ONCE = 16


cdef bint closes_quote(const Unit* unit) noexcept nogil:
    # Tells the mark in "'two dogs'" from the one in "two dogs' bowls".
    cdef const Unit* other
    cdef Py_ssize_t distance
    if unit.shape != c"'":
        return False
    for distance in range(1, QUOTE_REACH):
        other = unit - distance
        if other.kind == EDGE:
            break
        if other.shape == c"'" and not ((other - 1).plain and not other.spaced
                                        and (other + 1).plain and not (other + 1).spaced):
            return not (other + 1).spaced and (other + 1).plain
    return False


cdef inline void history_features(const Unit* unit, uint32_t* hashes) noexcept nogil:
    # The last decision, so that a hyphen or a slash is joined on both sides or on neither.
    cdef const Unit* left = unit - 1
    cdef uint64_t kinds = ((unit - 2).kind * 32 + kind_of(unit)) * 2 + left.joined
    hashes[26] = finish(26, mix(shape_of(left), kinds))
    hashes[27] = finish(27, mix(shape_of(left), (unit.spaced * 2 + unit.plain) * 2 + left.joined))


cdef void join_features(const Unit* unit, uint32_t* hashes) noexcept nogil:
    # The units around the gap are a b c | d e f. Lower case is a word, upper case its shape.
    cdef uint64_t b = word_of(unit - 2), c = (unit - 1).key, d = word_of(unit)
    cdef uint64_t e = word_of(unit + 1)
    cdef uint64_t A = shape_of(unit - 3), B = shape_of(unit - 2), C = shape_of(unit - 1)
    cdef uint64_t D = shape_of(unit), E = shape_of(unit + 1), F = shape_of(unit + 2)
    cdef uint64_t kinds = (unit - 1).kind * 32 + kind_of(unit)

    # What lies between the gap and the nearest space on each side.
    cdef uint64_t left_words = 0, left_shapes = 0, right_words = d, right_shapes = D
    cdef int i
    for i in range(1, PADDING):
        left_words = mix(left_words, (unit - i).key)
        left_shapes = mix(left_shapes, (unit - i).shape)
        if (unit - i).spaced:
            break
    for i in range(1, PADDING):
        if (unit + i).spaced:
            break
        right_words = mix(right_words, (unit + i).key)
        right_shapes = mix(right_shapes, (unit + i).shape)

    hashes[0] = finish(0, unit.spaced)
    hashes[1] = finish(1, kinds)
    hashes[2] = finish(2, mix((unit - 1).shape, D))
    hashes[3] = finish(3, mix(c, d))
    hashes[4] = finish(4, mix(c, kind_of(unit)))
    hashes[5] = finish(5, mix((unit - 1).kind, d))
    hashes[6] = finish(6, mix3(B, C, D))
    hashes[7] = finish(7, mix3(C, D, E))
    hashes[8] = finish(8, mix(mix3(B, C, D), E))
    hashes[9] = finish(9, mix3(b, word_of(unit - 1), d))
    hashes[10] = finish(10, mix3(c, d, e))
    hashes[11] = finish(11, mix(d, e))
    hashes[12] = finish(12, mix3(b, word_of(unit - 1), kind_of(unit)))
    hashes[13] = finish(13, mix3(c, d, kind_of(unit + 1)))
    hashes[14] = finish(14, mix3(c, (unit - 1).shape, d))
    hashes[15] = finish(15, mix(left_words, d))
    hashes[16] = finish(16, mix(left_shapes, right_shapes))
    hashes[17] = finish(17, mix(left_words, right_words))
    hashes[18] = finish(18, mix(mix3(A, B, C), D))
    hashes[19] = finish(19, mix(mix3(C, D, E), F))
    hashes[20] = finish(20, mix(mix3(min((unit - 1).length, 6), C, D), kind_of(unit + 1)))
    hashes[21] = finish(21, mix3((unit - 1).suffix & 0x3FF, D, (unit + 1).spaced))
    hashes[22] = finish(22, mix3(closes_quote(unit), D, kind_of(unit + 1)))
    hashes[23] = finish(23, mix3((unit - 2).kind, word_of(unit - 1), d))
    # An initial or a word, whatever the letter: "Ann R. Lee", but "vitamin C. They".
    hashes[24] = finish(24, mix3(C, d, e))
    hashes[25] = finish(25, mix3(b, C, d))
    history_features(unit, hashes)


cdef void mark_joins(
    Unit* units, Py_ssize_t count, const uint8_t* joinable, const float* weights, Py_ssize_t size,
    bint revised,
) noexcept nogil:
    # The weights for several gaps are asked for together, so that their cache misses overlap.
    cdef uint32_t hashes[GAPS_AT_ONCE][JOIN_FEATURES]
    cdef Unit* asked[GAPS_AT_ONCE]
    cdef Py_ssize_t i = 1, j, waiting
    cdef int features = JOIN_FEATURES if revised else FIRST_JOIN_FEATURES
    while i < count:
        waiting = 0
        while i < count and waiting < GAPS_AT_ONCE:
            if joinable[gap_class(units + i)] and may_join(units + i):
                asked[waiting] = units + i
                join_features(units + i, hashes[waiting])
                for j in range(features):
                    prefetch(weights + (hashes[waiting][j] & size - 1))
                waiting += 1
            i += 1
        for j in range(waiting):
            history_features(asked[j], hashes[j])
            asked[j].joined = total(weights, size, hashes[j], features) > 0


cdef void multiword_features(const Unit* token, uint32_t* hashes) noexcept nogil:
    cdef uint64_t key = token.key
    cdef const Unit* left = token - 1
    cdef const Unit* right = token + 1
    hashes[0] = finish(30, key)
    hashes[1] = finish(31, mix(key, token.shape))
    hashes[2] = finish(32, mix(key, left.key))
    hashes[3] = finish(33, mix(key, right.key))
    hashes[4] = finish(34, mix(key, left.suffix))
    hashes[5] = finish(35, mix(key, left.suffix & 0xFFFFF))
    hashes[6] = finish(36, mix(key, left.suffix & 0x3FF))
    hashes[7] = finish(37, mix(key, right.suffix))
    hashes[8] = finish(38, mix3(key, left.kind, right.kind))
    hashes[9] = finish(39, mix(key, (token - 2).key))
    hashes[10] = finish(40, mix(key, (token + 2).key))
