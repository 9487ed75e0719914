cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport free
from libc.string cimport memchr, memset, strlen

from srcy._core.batch.batch cimport DEPREL, DEPS, HEAD, LEMMA, UPOS, XPOS, Slice, length
from srcy._core.text.lexicon cimport folded_hash, hash_bytes
from srcy._runtime.memory cimport release, reserve
from srcy._runtime.vector cimport add, decoded, equal, extend, since, text_of

from . cimport graph as g
from .graph cimport NO_ARC, Node, Relation, add_arc, add_deps, arc_at, has_child

cdef enum:
    STEPS_A_WORD = 64
    MOST_MARKERS = 6     # words, as in "from in front of"
    MOST_BEFORE = 6      # words of a relative clause up to its relativizer

LAYOUT = {"kinds": <int> g.BASIC, "kind weights": KIND_WEIGHTS, "features": N_FEATURES}

# In the order of graph.pxd.
cdef HashTable relations = HashTable([
    hash_bytes(Text(name, len(name)))
    for name in b"""
        nsubj nsubj:pass csubj csubj:pass obj iobj obl nmod acl acl:relcl advcl advcl:relcl conj cc
        case mark fixed xcomp ccomp expl aux aux:pass cop advmod parataxis ref
    """.split()
])
cdef const char* subjects[4]
subjects[:] = [b"nsubj", b"nsubj:pass", b"csubj", b"csubj:pass"]


cdef inline Text literal(const char* text) noexcept nogil:
    return Text(<const uint8_t*> text, strlen(text))


cdef inline uint64_t mixed(uint64_t first, uint64_t second) noexcept nogil:
    first = (first ^ second ^ first >> 29) * 0x9E3779B97F4A7C15ULL
    return first ^ first >> 32


cdef inline Relation relation_of(Text label) noexcept nogil:
    cdef int32_t found = relations.find(hash_bytes(label))
    cdef const uint8_t* colon = NULL
    if found < 0 and label.size:
        colon = <const uint8_t*> memchr(label.data, c":", label.size)
    if colon != NULL:
        found = relations.find(hash_bytes(Text(label.data, colon - label.data)))
    return g.OTHER if found < 0 else <Relation> found


cdef inline Arc relabelled(Arc arc, const char* label) noexcept nogil:
    arc.label = literal(label)
    arc.relation = relation_of(arc.label)
    return arc


@cython.final
cdef class Enhancer:
    def __init__(self, weights, list keys not None, labels, teacher=None):
        self.weights, self.keys, self.keep, self.teacher = weights, HashTable(keys), [], teacher
        if len(weights) != <int> g.BASIC * KIND_WEIGHTS or len(labels) != len(keys):
            raise ValueError("the arrays of the enhanced dependencies do not fit each other")
        for label in labels:
            (<Text*> extend(&self.labels, sizeof(Text)))[0] = text_of(label, self.keep)

    def __dealloc__(self):
        free(self.labels.data)
        free(self.graph.arcs.data)
        free(self.out.data)
        release(&self.memory)

    def enhance(self, Batch batch not None):
        """Each row's DEPS. The heads must make trees."""
        cdef Py_ssize_t number
        for number in range(batch.n_rows):
            self.run(batch, batch.row(number))
        return [batch.values(batch.row(number), DEPS) for number in range(batch.n_rows)]

    cdef int run(self, Batch batch, Row* row) except -1 nogil:
        cdef int32_t size = length(row.words), word, child, i, count = 0
        cdef Node* nodes = <Node*> reserve(&self.memory, (size + 1) * (sizeof(Node) + 4))
        cdef int32_t* order = <int32_t*> (nodes + size + 1)    # heads before their dependents
        self.columns, self.batch = row.has, <void*> batch
        self.offset, self.budget = row.words.start - 1, STEPS_A_WORD * <Py_ssize_t> size
        self.graph.nodes, self.graph.arcs.size, self.out.size = nodes, 0, 0
        self.link(size)
        order[0] = 0
        for i in range(size + 1):
            child = nodes[order[i]].first_child if i <= count else 0
            while child:
                count += 1
                order[count], child = child, nodes[child].next_sibling
        for i in range(1, count + 1):
            if nodes[order[i]].head and nodes[order[i]].relation == g.CONJ:
                self.share_arguments(order[i])
            elif nodes[order[i]].head and nodes[order[i]].relation == g.XCOMP:
                self.control(order[i])
        for i in range(1, count + 1):
            word = child = order[i]
            if nodes[word].relation == g.CONJ:
                child = nodes[word].head
            if nodes[child].head and g.ACL <= nodes[child].relation <= g.ADVCL_RELCL:
                if nodes[child].relation != g.ADVCL:
                    self.relativize(word, nodes[child].head)
        for i in range(1, count + 1):
            if nodes[order[i]].head and nodes[order[i]].relation == g.CONJ:
                self.share_heads(order[i])
        # The labels lie in the batch's bytes, which may move as they grow.
        cdef Py_ssize_t start = batch.bytes.size, before
        for word in range(1, size + 1):
            before = self.out.size
            add_deps(&self.out, &self.graph, word)
            batch.columns[<int> DEPS][self.offset + word] = batch.add_slice(
                Slice(start + before, start + self.out.size)
            )
        row.has |= 1 << <int> DEPS
        return add(&batch.bytes, since(&self.out, 0))

    cdef Text cell(self, int column, int32_t word) noexcept nogil:
        if not (word and self.columns >> column & 1):
            return literal(b"_")
        return (<Batch> self.batch).cell(column, self.offset + word)

    cdef uint64_t key(self, int column, int32_t word) noexcept nogil:
        cdef Text text = self.cell(column, word)
        return folded_hash(text)

    cdef bint may_go_on(self) noexcept nogil:
        self.budget -= 1
        return self.budget > 0

    cdef int link(self, int32_t size) except -1 nogil:
        # The basic tree, as links and as arcs.
        cdef Node* nodes = <Node*> memset(self.graph.nodes, 0, (size + 1) * sizeof(Node))
        cdef const int32_t* heads = (<Batch> self.batch).columns[<int> HEAD]
        cdef int32_t word, head
        cdef Node* node
        cdef Arc arc
        nodes.relation = g.OTHER
        nodes.first_in = nodes.first_argument = NO_ARC
        for word in range(size, 0, -1):
            node, head = nodes + word, heads[self.offset + word]
            node.head = head = head if 0 <= head <= size else 0
            node.relation = relation_of(self.cell(DEPREL, word))
            node.first_in = node.first_argument = NO_ARC
            node.next_sibling, nodes[head].first_child = nodes[head].first_child, word
            nodes[head].children |= 1U << <int> node.relation
            if node.relation == g.CC and word < head:
                nodes[head].conjunction = word
        # In "A, B and C", B has the conjunction of C.
        for word in range(size, 0, -1):
            node, head = nodes + word, nodes[word].next_sibling
            while node.relation == g.CONJ and not node.conjunction and head and self.may_go_on():
                if nodes[head].relation == g.CONJ:
                    node.conjunction = nodes[head].conjunction
                    break
                head = nodes[head].next_sibling
        for word in range(1, size + 1):
            arc = Arc(
                nodes[word].head, word, NO_ARC, NO_ARC, word, nodes[word].relation, g.BASIC,
                self.cell(DEPREL, word),
            )
            self.label(&arc, word)
            add_arc(&self.graph, arc)
        return 0

    cdef int label(self, Arc* arc, int32_t word) except -1 nogil:
        # Gives the arc's label the word's case marker or conjunction, if it has one.
        cdef const Node* nodes = self.graph.nodes
        cdef int32_t markers[MOST_MARKERS]
        cdef int32_t child = nodes[word].first_child, part, found = -1
        cdef int count = 0, i
        if arc.relation == g.CONJ:
            child = nodes[word].conjunction
        elif not g.OBL <= arc.relation <= g.ADVCL_RELCL:
            return 0
        while child and count < MOST_MARKERS and self.may_go_on():
            if arc.relation == g.CONJ or g.CASE <= nodes[child].relation <= g.MARK:
                markers[count], part = child, nodes[child].first_child
                count += 1
                while part and count < MOST_MARKERS and self.may_go_on():
                    markers[count] = part
                    count += nodes[part].relation == g.FIXED
                    part = nodes[part].next_sibling
            child = 0 if arc.relation == g.CONJ else nodes[child].next_sibling
        child = nodes[word].first_child
        if count == 0 and arc.relation == g.ADVCL and nodes[child].relation == g.ADVMOD:
            markers[0], count = child, 1    # such as "when"
        if count == 0:
            return 0
        cdef uint64_t relation = self.key(DEPREL, arc.source), key = relation
        for i in range(count):
            key = mixed(key, self.key(LEMMA, markers[i]))
        if self.teacher is not None and arc.kind == g.BASIC:
            self.show_markers(word, key, markers, count)
        found = self.keys.find(key)
        if found < 0 and count > 1:
            found = self.keys.find(mixed(relation, self.key(LEMMA, markers[0])))
        arc.label = self.cell(DEPREL, arc.source)
        if found >= 0:
            arc.label = (<Text*> self.labels.data)[found]
        return 0

    cdef int show_markers(
        self, int32_t word, uint64_t key, const int32_t* markers, int count
    ) except -1 with gil:
        self.teacher.see_markers(word, key, [markers[i] for i in range(count)])
        return 0

    cdef int propose(self, Arc arc, Kind kind, int32_t other, bint by_rule) except -1 nogil:
        # Adds the arc if the classifier agrees. `other` is the third word that is involved.
        cdef const Node* nodes = self.graph.nodes
        cdef int32_t head = arc.head, dependent = arc.dependent
        cdef int32_t distance = max(head - other, other - head)
        cdef uint64_t lemma = self.key(LEMMA, head), other_lemma = self.key(LEMMA, other)
        cdef uint64_t tag = mixed(self.key(UPOS, head), self.key(XPOS, head))
        cdef uint64_t other_tag = mixed(self.key(UPOS, other), self.key(XPOS, other))
        cdef uint64_t dependent_tag = mixed(self.key(UPOS, dependent), self.key(XPOS, dependent))
        cdef uint64_t order = (head < other) + 2 * (dependent < head) + 4 * (dependent < other)
        cdef uint64_t role = mixed(<int> arc.kind, <int> nodes[arc.source].relation)
        cdef uint64_t[N_FEATURES] values = [
            0, by_rule, mixed(role, order), lemma, tag, other_lemma, other_tag, dependent_tag,
            self.key(LEMMA, dependent), mixed(tag, other_tag), mixed(other_lemma, role),
            mixed(nodes[head].children, by_rule), nodes[other].children,
            mixed(self.key(DEPREL, head), role), mixed(self.key(DEPREL, other), other_tag),
            mixed(self.key(LEMMA, nodes[head].first_child), tag),
            mixed(self.key(DEPREL, dependent), dependent_tag),
            mixed(min(distance, 3 + distance // 4, 8), order),
            mixed(mixed(tag, other_tag), nodes[head].children >> <int> g.AUX),
            mixed(self.key(LEMMA, nodes[head].conjunction), by_rule),
        ]
        cdef int32_t features[N_FEATURES]
        cdef int i, score = 0
        cdef uint64_t hash
        for i in range(N_FEATURES):
            hash = mixed(mixed(i, <int> arc.relation), values[i])
            features[i] = <int> kind * KIND_WEIGHTS + (
                2 + hash % (KIND_WEIGHTS - 2) if i else <uint64_t> by_rule
            )
            score += self.weights[features[i]]
        arc.kind = kind
        if self.teacher is not None:
            score = self.ask(&arc, features)
        if score <= 0:
            return False
        add_arc(&self.graph, arc)
        return True

    cdef int ask(self, const Arc* arc, const int32_t* features) except -1 with gil:
        return self.teacher.accepts(
            arc.head, arc.dependent, decoded(arc.label), [features[i] for i in range(N_FEATURES)]
        )

    cdef int share_arguments(self, int32_t word) except -1 nogil:
        # "Ann bought and sold shares": the first conjunct's subject and object are the word's too.
        cdef const Node* node = self.graph.nodes + word
        cdef int32_t number = self.graph.nodes[node.head].first_argument
        cdef bint has_subject = node.children & (1 << <int> g.OBJ) - 1 or has_child(node, g.EXPL)
        cdef Arc arc
        while number != NO_ARC and self.may_go_on():
            arc = arc_at(&self.graph, number)[0]
            arc.head, number = word, arc.next_argument
            if arc.relation < g.OBJ and not has_subject:
                self.share_subject(arc, node.head)
            elif arc.relation >= g.OBJ and not has_child(node, arc.relation):
                self.propose(arc, g.SHARED_OBJECT, node.head, node.head < word < arc.dependent)
        return 0

    cdef int share_subject(self, Arc arc, int32_t first) except -1 nogil:
        # The conjuncts may differ in voice, as in "was asked and refused".
        cdef const Node* node = self.graph.nodes + arc.head
        cdef Arc other = relabelled(arc, subjects[<int> arc.relation ^ 1])
        cdef bint was_passive = <int> arc.relation & 1
        cdef bint is_passive = has_child(node, g.AUX_PASS) or (
            was_passive and not (has_child(node, g.AUX) or has_child(node, g.COP))
            and equal(self.cell(UPOS, arc.head), self.cell(UPOS, first))
            and equal(self.cell(XPOS, arc.head), self.cell(XPOS, first))
        )
        if is_passive != was_passive and arc.kind != g.CONTROL:
            arc, other = other, arc
        return (
            self.propose(arc, g.SHARED_SUBJECT, first, True)
            or self.propose(other, g.SHARED_SUBJECT, first, False)
        )

    cdef int control(self, int32_t word) except -1 nogil:
        # "Ann wants to sell": the subject is the head's object, or else its subject.
        cdef int32_t head = self.graph.nodes[word].head, number
        cdef int[3] in_turn = [<int> g.OBJ, <int> g.IOBJ, <int> g.NSUBJ]
        cdef int wanted, found = False
        cdef Arc arc
        for wanted in in_turn:
            number = NO_ARC if found else self.graph.nodes[head].first_argument
            while number != NO_ARC and self.may_go_on():
                arc = arc_at(&self.graph, number)[0]
                arc.head, number = word, arc.next_argument
                if wanted == (<int> arc.relation if arc.relation >= g.OBJ else <int> g.NSUBJ):
                    if g.CSUBJ <= arc.relation <= g.CSUBJ_PASS:
                        arc = relabelled(arc, b"csubj:xsubj")
                    else:
                        arc = relabelled(arc, b"nsubj:xsubj")
                    found |= self.propose(arc, g.CONTROL, head, True)
        return 0

    cdef int relativize(self, int32_t clause, int32_t noun) except -1 nogil:
        # "the firm that Ann founded": the noun takes the place of the relativizer.
        cdef Node* nodes = self.graph.nodes
        cdef int32_t first = clause, word, above, number, _
        cdef Arc arc
        while 0 < nodes[first].first_child < first and self.may_go_on():
            first = nodes[first].first_child
        for word in range(first, min(first + MOST_BEFORE, clause)):
            above = word
            for _ in range(MOST_BEFORE):
                above = above if above == clause else nodes[above].head
            number = nodes[word].first_in
            if above != clause or g.CONJ <= nodes[word].relation <= g.FIXED or not (
                equal(self.cell(UPOS, word), literal(b"PRON"))
                or equal(self.cell(UPOS, word), literal(b"DET"))
                or equal(self.cell(UPOS, word), literal(b"ADV"))
            ) or arc_at(&self.graph, number).relation == g.REF:
                continue
            nodes[word].first_in = NO_ARC
            arc = Arc(noun, word, NO_ARC, NO_ARC, word, g.REF, g.BASIC, literal(b"ref"))
            if not self.propose(arc, g.RELATIVIZER, clause, False):
                nodes[word].first_in = number
                continue
            while number != NO_ARC and self.may_go_on():
                arc = arc_at(&self.graph, number)[0]
                arc.dependent, arc.kind, number = noun, g.RELATIVIZER, arc.next_in
                add_arc(&self.graph, relabelled(arc, b"obl") if arc.relation == g.ADVMOD else arc)
            return 0
        return self.fill_gap(clause, noun) if nodes[clause].relation == g.ACL_RELCL else 0

    cdef int fill_gap(self, int32_t clause, int32_t noun) except -1 nogil:
        # "the book you wanted to read", "the day we met"
        cdef const Node* nodes = self.graph.nodes
        cdef int32_t verb = clause, child = nodes[clause].first_child
        while child and self.may_go_on():
            if nodes[child].relation == g.XCOMP:
                verb, child = child, nodes[child].first_child
            else:
                child = nodes[child].next_sibling
        cdef Arc arc = Arc(verb, noun, NO_ARC, NO_ARC, noun, g.OBJ, g.BASIC, literal(b"obj"))
        if not has_child(nodes + verb, g.OBJ) and self.propose(arc, g.GAP, clause, False):
            return 0
        arc.head = clause
        if verb != clause and not has_child(nodes + clause, g.OBJ):
            if self.propose(arc, g.GAP, verb, False):
                return 0
        return self.propose(relabelled(arc, b"obl"), g.GAP, verb, False)

    cdef int share_heads(self, int32_t word) except -1 nogil:
        # "sued Acme and Globex": the first conjunct's heads are the word's too.
        cdef int32_t first = self.graph.nodes[word].head, number = self.graph.nodes[first].first_in
        cdef Arc arc
        while number != NO_ARC and self.may_go_on():
            arc = arc_at(&self.graph, number)[0]
            arc.dependent, number = word, arc.next_in
            if arc.head and arc.relation != g.CONJ and arc.relation != g.REF:
                if arc.kind == g.BASIC or arc.kind == g.SHARED_HEAD:
                    arc.kind = g.SHARED_HEAD
                    self.label(&arc, word)
                self.propose(arc, g.SHARED_HEAD, first, arc.relation != g.PARATAXIS)
        return 0
