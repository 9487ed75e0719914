# Feature templates of the tokenizer's models. Decoding and training share them.
#
# Each function takes a pointer into a padded array, describes that unit or the gap before it,
# and writes hashes. A weight's index is a hash modulo the table's size, a power of two. Model
# files depend on every template.

from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from srcy._core.tokenizer.units cimport ADDRESS, KIND_COUNT, PICTURE, Unit


cdef extern from *:
    """
    #if defined(__GNUC__)
    #define srcy_prefetch_weight __builtin_prefetch
    #else
    #define srcy_prefetch_weight(address) ((void) 0)
    #endif
    """
    void prefetch "srcy_prefetch_weight"(const float* address) noexcept nogil

cdef enum:
    JOIN_FEATURES = 28
    FIRST_JOIN_FEATURES = 24  # those that a model with the first rules has weights for
    MULTIWORD_FEATURES = 11
    GATE_FEATURES = 5
    FORM_ROWS = 3

# Do the units on the two sides belong to one token? It reads the left one's `joined`.
cdef void join_features(const Unit* unit, uint32_t* hashes) noexcept nogil

# Sets `joined` in each unit after the first. The classifier, which has `size` weights, decides only
# the gaps whose gap_class is set in `joinable`.
cdef void mark_joins(
    Unit* units, Py_ssize_t count, const uint8_t* joinable, const float* weights, Py_ssize_t size,
    bint revised,
) noexcept nogil

# Does this token, which may be one word or several, stand for several here?
cdef void multiword_features(const Unit* token, uint32_t* hashes) noexcept nogil


cdef inline uint64_t mix(uint64_t left, uint64_t right) noexcept nogil:
    return (left ^ left >> 32) * 0xD6E8FEB86659FD93ULL + right


cdef inline uint64_t mix3(uint64_t a, uint64_t b, uint64_t c) noexcept nogil:
    return mix(mix(a, b), c)


cdef inline uint32_t finish(uint64_t template, uint64_t value) noexcept nogil:
    return <uint32_t> (mix(value + template * 0x632BE59BD9B4E019ULL, 0) >> 32)


cdef inline uint64_t word_of(const Unit* unit) noexcept nogil:
    return unit.key * 2 + unit.spaced


cdef inline uint64_t shape_of(const Unit* unit) noexcept nogil:
    return <uint64_t> unit.shape * 2 + unit.spaced


cdef inline uint64_t kind_of(const Unit* unit) noexcept nogil:
    return unit.kind * 2 + unit.spaced


cdef inline void gate_features(const Unit* token, uint32_t* hashes) noexcept nogil:
    # Might a sentence start at this token? This runs at most words, so it is kept small.
    cdef const Unit* left = token - 1
    hashes[0] = finish(50, left.kind * 32 + kind_of(token))
    hashes[1] = finish(51, mix(left.key, kind_of(token)))
    hashes[2] = finish(52, mix(token.key, kind_of(token)))
    hashes[3] = finish(53, mix(mix(left.shape, shape_of(token)), kind_of(token + 1)))
    hashes[4] = finish(54, mix(mix((token - 2).shape, shape_of(left)), kind_of(token)))


cdef inline void form_rows(const Unit* token, uint32_t buckets, int32_t* rows) noexcept nogil:
    # The sentence network's embedding rows for how a token looks: `buckets` rows for suffixes,
    # as many for shapes, then 2 * KIND_COUNT for kinds.
    rows[0] = <int32_t> (<uint64_t> finish(60, token.suffix) * buckets >> 32)
    rows[1] = <int32_t> (buckets + (<uint64_t> finish(61, token.shape) * buckets >> 32))
    rows[2] = <int32_t> (2 * buckets + kind_of(token))


cdef inline Py_ssize_t gap_class(const Unit* unit) noexcept nogil:
    # An index into a table of shape (2, KIND_COUNT, KIND_COUNT): spaced, left kind, right kind.
    return (unit.spaced * KIND_COUNT + (unit - 1).kind) * KIND_COUNT + unit.kind


cdef inline bint opens_clitic(const Unit* unit) noexcept nogil:
    return unit.shape == c"'" and not (unit + 1).spaced and (unit + 1).plain


cdef inline bint may_join(const Unit* unit) noexcept nogil:
    # Pictures and addresses are whole tokens, though an address can take a clitic.
    cdef const Unit* left = unit - 1
    if left.kind == ADDRESS:
        return opens_clitic(unit)
    return left.kind != PICTURE and unit.kind < ADDRESS


cdef inline float total(
    const float* weights, Py_ssize_t size, const uint32_t* hashes, int count
) noexcept nogil:
    cdef float score = 0
    cdef int i
    for i in range(count):
        score += weights[hashes[i] & (size - 1)]
    return score
