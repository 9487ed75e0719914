cimport cython
from libc.stdint cimport int32_t

from srcy._core.batch.batch cimport Batch, Row
from srcy.query._labels cimport NONE, UNKNOWN, Labels
from srcy.tree._flat cimport FlatTree


# In a constituency tree the nodes are in pre-order, the outer node is the first, and a word is a
# node under its tag. In a dependency tree they are the words. So `start` never falls.
#
# In an enhanced graph, a node for each arc follows the words. It is a child of its head, and covers
# its dependent. The arcs into a word are the nodes from its `previous` up to its `next`.
cdef struct Node:
    int32_t parent, first, last, previous, next    # first and last child; the sisters beside it
    int32_t start, end                             # it covers words[start:end]
    int32_t label                                  # NONE for a word: its labels are in columns
    int32_t head                                   # the child that is a phrase's head


# One sentence at a time, in memory that is used again for the next.
@cython.final
cdef class Graph:
    cdef Node* nodes
    cdef int32_t* words     # each word's node, in a constituency tree
    cdef int32_t size, n_words, room
    cdef Labels labels
    cdef bint of_phrases, needs_heads, of_arcs, has_trees
    cdef list trees         # the `Tree` of each node but the words, if `has_trees`
    cdef object unlinked    # the sentence, until `link` has joined its words to their heads
    cdef object tree        # the sentence's constituency tree
    cdef object find_head   # by that tree's rules, once a head has been needed
    cdef tuple column_names
    cdef list columns       # the sentence's lists that the pattern reads
    cdef tuple initials     # of each test

    cdef int load(self, sentence) except -1
    # Returns whether the row has all that the pattern reads.
    cdef int load_row(self, Batch batch, const Row* row) except -1
    cdef int link(self) except -1
    cdef tuple place(self, int32_t node)
    cdef int32_t head(self, int32_t node) except -2
    cdef int32_t read_word(self, int32_t test, int32_t column, int32_t word) except -2

    cdef int grow(self) except -1
    cdef int32_t add(self, int32_t parent, int32_t label) except -1
    cdef void attach(self, int32_t node, int32_t parent) noexcept
    cdef int add_word(self, int32_t parent, tag) except -1
    cdef int add_words(self, Py_ssize_t size) except -1
    cdef int load_tree(self, tree) except -1
    cdef int load_flat_tree(self, FlatTree tree) except -1
    cdef int load_heads(self, list heads) except -1
    cdef int load_arcs(self, list deps, heads, deprels) except -1

    cdef inline int32_t n_matchable(self) noexcept:
        return self.n_words if self.of_arcs else self.size

    cdef inline int32_t read(self, int32_t test, int32_t column, int32_t node) except -2:
        cdef int32_t id = self.nodes[node].label
        if id == NONE:
            return self.read_word(test, column, self.nodes[node].start)
        return self.labels.read(test, id)


cdef inline bint is_word(const Node* node) noexcept:
    return node.label == NONE


cdef inline int32_t after(const Node* nodes, int32_t node, int32_t top, int32_t* depth) noexcept:
    # The next node under `top` in pre-order that is not under `node`.
    while node != top:
        if nodes[node].next != NONE:
            return nodes[node].next
        node = nodes[node].parent
        depth[0] -= 1
    return NONE


# The ways from one node to others.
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
