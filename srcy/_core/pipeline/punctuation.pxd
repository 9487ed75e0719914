# UD lets no arc to a punctuation mark cross another. Words count from 1, and head 0 is the root.

from libc.stdint cimport int32_t


cdef struct Arcs:
    int32_t* heads
    # The first and the last of each word's head and dependents.
    int32_t* first
    int32_t* last


cdef inline bint crosses(Arcs arcs, int32_t mark, int32_t head) noexcept nogil:
    # Whether an arc between these two would cross another.
    cdef int32_t left = min(mark, head), right = max(mark, head), word
    for word in range(left + 1, right):
        if arcs.first[word] < left or arcs.last[word] > right:
            return True
    return False


cdef inline void link(Arcs arcs, int32_t word) noexcept nogil:
    cdef int32_t head = arcs.heads[word]
    arcs.first[word], arcs.last[word] = min(arcs.first[word], head), max(arcs.last[word], head)
    arcs.first[head], arcs.last[head] = min(arcs.first[head], word), max(arcs.last[head], word)


cdef inline void uncross(
    int32_t* heads, const int32_t* labels, int32_t punct, int32_t count, int32_t* room
) noexcept nogil:
    # A mark whose arc crosses goes to its neighbour on that side, or to the highest of the
    # neighbour's ancestors that it can reach. `room` has space for 3 * (count + 1).
    cdef Arcs arcs = Arcs(heads, room, room + count + 1)
    cdef int32_t* is_fixed = room + 2 * (count + 1)
    cdef int32_t word, head, step
    for word in range(count + 1):
        arcs.first[word], arcs.last[word], is_fixed[word] = word, word, False
    # Only a mark with nothing under it can move, or its new head might be its own dependent.
    for word in range(1, count + 1):
        is_fixed[heads[word]] = True
        is_fixed[word] |= labels[word] != punct
    for word in range(1, count + 1):
        if is_fixed[word]:
            link(arcs, word)
    for word in range(1, count + 1):
        if not is_fixed[word] and crosses(arcs, word, heads[word]):
            step = 1 if heads[word] > word else -1
            head = word + step
            while not is_fixed[head]:
                head += step
            while heads[head] and not crosses(arcs, word, heads[head]):
                head = heads[head]
            heads[word] = head
        link(arcs, word)
