# The ways from one node to others.

from libc.stdint cimport int32_t

from srcy.query._graph cimport Graph, Node
from srcy.query._labels cimport NONE


cpdef enum Move:
    # These lead to one node at most.
    PARENT
    NTH_CHILD
    PARENT_OF_NTH
    ONLY_CHILD
    PARENT_OF_ONLY
    HEAD_CHILD
    PARENT_OF_HEAD
    NEXT_SISTER
    PREVIOUS_SISTER
    DEPENDENT    # of an arc
    NTH_LEAF
    # These lead to many.
    CHILD
    SISTER
    INCOMING        # the arcs into a word
    CO_DEPENDENT    # the words that share a head with it
    NEXT        # the nodes that start where this one ends
    PREVIOUS
    LATER       # the nodes that start there or later
    EARLIER
    ANYWHERE
    BELOW       # the words that chains of arcs lead to, each by its shortest
    ABOVE


cdef inline int32_t nth_child(const Node* nodes, int32_t node, int32_t nth) noexcept:
    cdef int32_t child = nodes[node].first if nth > 0 else nodes[node].last
    cdef int32_t left = abs(nth) - 1
    while left and child != NONE:
        child = nodes[child].next if nth > 0 else nodes[child].previous
        left -= 1
    return child


cdef inline int32_t moved(Graph graph, Move move, int32_t nth, int32_t node) except -2:
    # Where one of the moves up to NTH_LEAF leads, or NONE.
    cdef const Node* nodes = graph.nodes
    cdef const Node* own = &nodes[node]
    if move == PARENT:
        return own.parent
    if move == DEPENDENT:
        return own.start
    if move == NEXT_SISTER:
        return own.next
    if move == PREVIOUS_SISTER:
        return own.previous
    if move == NTH_CHILD:
        return nth_child(nodes, node, nth)
    if move == ONLY_CHILD:
        return own.first if own.first == own.last else NONE
    if move == HEAD_CHILD:
        return graph.head(node)
    if move == NTH_LEAF:
        if own.first == NONE or abs(nth) > own.end - own.start:
            return NONE
        return graph.words[own.start + nth - 1 if nth > 0 else own.end + nth]
    if own.parent == NONE:
        return NONE
    if move == PARENT_OF_NTH:
        return own.parent if nth_child(nodes, own.parent, nth) == node else NONE
    if move == PARENT_OF_ONLY:
        return own.parent if own.previous == own.next == NONE else NONE
    return own.parent if graph.head(own.parent) == node else NONE
