# One sentence's enhanced graph while it is built. Words count from 1, and 0 is the root.

from libc.stdint cimport int32_t, uint32_t

from srcy._runtime.vector cimport Text, Vector, add, add_number, extend, put

cdef enum:
    NO_ARC = -1

# The relations that the rules tell apart. The subjects come first, and then the objects.
cdef enum Relation:
    NSUBJ, NSUBJ_PASS, CSUBJ, CSUBJ_PASS, OBJ, IOBJ
    OBL, NMOD, ACL, ACL_RELCL, ADVCL, ADVCL_RELCL    # these take a case marker
    CONJ, CC, CASE, MARK, FIXED, XCOMP, CCOMP, EXPL, AUX, AUX_PASS, COP, ADVMOD, PARATAXIS, REF
    OTHER

# Where an arc comes from. Each kind but the last has its own part of the classifier's weights.
cdef enum Kind:
    SHARED_SUBJECT
    SHARED_OBJECT
    SHARED_HEAD
    CONTROL        # the subject of an `xcomp`
    RELATIVIZER
    GAP            # a noun's role in a relative clause that has no relativizer
    BASIC


cdef struct Arc:
    int32_t head, dependent
    int32_t next_in, next_argument
    int32_t source    # the word whose basic arc it is made from
    Relation relation
    Kind kind
    Text label


cdef struct Node:
    int32_t head, first_child, next_sibling    # in the basic tree, or 0
    int32_t first_in                           # of the arcs into it, the last head first
    int32_t first_argument                     # of the arcs to its subjects and objects
    int32_t conjunction                        # a conjunct's, or 0
    uint32_t children                          # a bit for each of their relations
    Relation relation


cdef struct Graph:
    Node* nodes
    Vector arcs


cdef inline Arc* arc_at(const Graph* graph, int32_t number) noexcept nogil:
    # Valid until an arc is added.
    return <Arc*> graph.arcs.data + number


cdef inline bint has_child(const Node* node, Relation relation) noexcept nogil:
    return node.children >> <int> relation & 1


cdef inline int add_arc(Graph* graph, Arc arc) except -1 nogil:
    # A head has one arc to a word at most, so a later one is left out.
    cdef int32_t number = graph.arcs.size // sizeof(Arc), before = NO_ARC
    arc.next_in = graph.nodes[arc.dependent].first_in
    while arc.next_in != NO_ARC and arc_at(graph, arc.next_in).head >= arc.head:
        before, arc.next_in = arc.next_in, arc_at(graph, arc.next_in).next_in
    if arc.head == arc.dependent or (before != NO_ARC and arc_at(graph, before).head == arc.head):
        return 0
    if before == NO_ARC:
        graph.nodes[arc.dependent].first_in = number
    else:
        arc_at(graph, before).next_in = number
    if arc.relation <= IOBJ:
        arc.next_argument = graph.nodes[arc.head].first_argument
        graph.nodes[arc.head].first_argument = number
    (<Arc*> extend(&graph.arcs, sizeof(Arc)))[0] = arc
    return 0


cdef inline int add_deps(Vector* out, Graph* graph, int32_t word) except -1 nogil:
    # Writes the word's DEPS cell. This reverses its list of arcs in place.
    cdef int32_t rest = graph.nodes[word].first_in, number = NO_ARC
    cdef Arc* arc
    while rest != NO_ARC:
        arc = arc_at(graph, rest)
        arc.next_in, number, rest = number, rest, arc.next_in
    while number != NO_ARC:
        arc = arc_at(graph, number)
        add_number(out, arc.head)
        put(out, b":")
        add(out, arc.label)
        number = arc.next_in
        if number != NO_ARC:
            put(out, b"|")
    return 0
