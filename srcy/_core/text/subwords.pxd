# A word's subwords and character features. Saved models depend on all of this.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from .hash_table cimport HashTable

cdef enum:
    MAX_LETTERS = 48    # Of a longer word, the first ones and the last count.
    MAX_SUBWORDS = 8


cdef struct Letters:
    uint32_t folded[<int> MAX_LETTERS]
    int count


cdef inline uint64_t mix(uint64_t key, uint64_t value) noexcept nogil:
    key = (key ^ value) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 32)


# Fills `slots` rows of `words` with the word's subwords, by greedy longest match from the left. In
# the vocabulary a subword starts with FIRST or LATER. Subwords are repeated to fill the slots, so
# that their sum is a mean. `seed` is the initial value of a word's hash.
cdef void split(
    HashTable words, uint64_t seed, const Letters* letters, int slots, int32_t* rows
) noexcept nogil

# Replaces the keys of the longer affixes, which in Chinese, Japanese and Korean are the whole word.
cdef void hash_characters(const Letters* letters, uint64_t seed, uint64_t* keys) noexcept nogil
