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
    cdef const Node* here = &nodes[node]
    if move == PARENT:
        return here.parent
    if move == DEPENDENT:
        return here.start
    if move == NEXT_SISTER:
        return here.next
    if move == PREVIOUS_SISTER:
        return here.previous
    if move == NTH_CHILD:
        return nth_child(nodes, node, nth)
    if move == ONLY_CHILD:
        return here.first if here.first == here.last else NONE
    if move == HEAD_CHILD:
        return graph.head(node)
    if move == NTH_LEAF:
        if here.first == NONE or abs(nth) > here.end - here.start:
            return NONE
        return graph.words[here.start + nth - 1 if nth > 0 else here.end + nth]
    if here.parent == NONE:
        return NONE
    if move == PARENT_OF_NTH:
        return here.parent if nth_child(nodes, here.parent, nth) == node else NONE
    if move == PARENT_OF_ONLY:
        return here.parent if here.previous == here.next == NONE else NONE
    return here.parent if graph.head(here.parent) == node else NONE
