# The best BIO tags that make well-formed entities, by Viterbi's algorithm. With n labels, tag k
# opens an entity of label k, tag n + k continues it, and tag 2n is outside any.
# Scores only rank: whatever they are, NaN included, an entity opens before it continues.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t


cdef inline int32_t advance(
    float* totals, uint8_t* continues, const float* scores, const float* bias, int n, bint is_first
) noexcept nogil:
    # One Viterbi step. `totals` has the best score of a path to each tag, minus the overall best.
    # `continues[k]` gets whether the path to tag n + k came from that same tag. Returns the best
    # tag.
    cdef int k, best = 2 * n
    cdef float top = scores[best] + bias[best], before
    for k in range(n):
        before = -INFINITY if is_first else max(totals[k], totals[n + k])
        continues[k] = not is_first and totals[n + k] > totals[k]
        totals[k], totals[n + k] = scores[k] + bias[k], before + (scores[n + k] + bias[n + k])
    for k in range(2 * n):
        if totals[k] > top:
            best, top = k, totals[k]
    for k in range(2 * n):
        totals[k] -= top
    return best


cdef inline void trace_back(
    int32_t* tags, const uint8_t* continues, int n, int32_t n_words
) noexcept nogil:
    # Backtracks through the results of `advance`, and replaces them by the best path's tags.
    cdef int32_t word, tag
    for word in range(n_words - 1, -1, -1):
        tag = tags[word]
        if n <= tag < 2 * n and word == 0:
            tags[0] = tag - n
        elif n <= tag < 2 * n:
            tags[word - 1] = tag if continues[<size_t> word * n + tag - n] else tag - n
