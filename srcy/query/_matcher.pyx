"""A backtracking machine that runs a compiled pattern at each node of a sentence.

`run` returns true once the search may stop, and false to ask for the next way to match. A program
has no loops, so an instruction is never running twice and can hold its own state.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from srcy._core.batch.batch cimport Batch
from srcy._runtime.memory cimport Buffer, release, reserve
from srcy.query cimport _graph as moves
from srcy.query._graph cimport Graph, Node, after, is_word
from srcy.query._labels cimport NONE

from srcy.query.match import is_variable


cpdef enum Op:
    TEST        # `test` accepts the node
    BIND        # `slot` holds the node, or with a `test` its value; an empty slot takes it
    REFER       # `slot` holds the node
    LINK        # `test` reads the same from the node as from the one in `slot`
    STEP        # goes on from each node that `move` leads to and `test` accepts
    EITHER      # goes on at `body`, and then at `next`
    SOME        # `body` reaches STOP
    NO          # `body` does not
    MAYBE       # goes on at `body`, and at `next` if that never reaches the REACHED at `slot`
    REACHED
    REPORT
    STOP


# As program.Instruction.
cdef struct Instruction:
    int32_t op, next, body, source, test, slot, scratch, skips_leaves
    int32_t move, nth, via, fewest, most, least_offset, most_offset
    int32_t state    # a STEP's node, or whether a REACHED was


cdef enum:
    UNTRIED, FAILS, HOLDS


@cython.final
cdef class Matcher:
    cdef Buffer program_memory, slot_memory, scratch_memory
    cdef Instruction* program
    cdef int32_t* slots
    cdef int32_t* columns    # of each test
    cdef uint8_t* scratch    # [row, node]
    cdef int32_t n_slots, n_rows
    cdef uint32_t visits
    cdef tuple reported      # for each of the first slots, whether it holds a node
    cdef Py_ssize_t most_matches
    cdef set found
    cdef Graph graph

    def __cinit__(self, program):
        cdef Py_ssize_t i, j, width = sizeof(Instruction) // sizeof(int32_t)
        cdef int32_t* fields = <int32_t*> reserve(
            &self.program_memory, len(program.instructions) * sizeof(Instruction)
        )
        for i, instruction in enumerate(program.instructions):
            for j in range(width - 1):
                fields[i * width + j] = instruction[j]
        self.program = <Instruction*> fields
        self.n_slots, self.n_rows = program.n_slots, program.n_rows
        self.reported = tuple([not is_variable(name) for name in program.reported])
        self.found = set()
        self.graph = Graph(program.layer, program.columns, tuple([t for _, t in program.tests]))
        self.slots = <int32_t*> reserve(
            &self.slot_memory, (self.n_slots + len(program.tests)) * sizeof(int32_t)
        )
        self.columns = self.slots + self.n_slots
        for i, (column, _) in enumerate(program.tests):
            self.columns[i] = column

    def __dealloc__(self):
        release(&self.program_memory)
        release(&self.slot_memory)
        release(&self.scratch_memory)

    def count(self, sentence):
        """How many nodes match."""
        self.graph.load(sentence)
        return self.count_nodes()

    def counts(self, Batch batch not None):
        """`count` for each row, or None for a row that must be matched as a `Sentence`."""
        cdef Py_ssize_t i
        return [
            self.count_nodes()
            if not batch.objects and self.graph.load_row(batch, batch.row(i)) else None
            for i in range(batch.n_rows)
        ]

    cdef Py_ssize_t count_nodes(self) except -1:
        cdef Py_ssize_t count = 0
        cdef int32_t node
        self.start()
        for node in range(self.graph.n_matchable()):
            count += self.visit(self.program, node, node)
        return count

    @property
    def trees(self):
        cdef Graph graph = self.graph
        return graph.trees[: graph.size - graph.n_words] if graph.has_trees else None

    def find(self, sentence, Py_ssize_t most):
        """Each distinct match, as its node and then each reported slot. None if over `most`."""
        cdef list rows = []
        cdef int32_t node
        self.graph.load(sentence)
        self.start()
        self.found.clear()
        self.most_matches = most
        for node in range(self.graph.n_matchable()):
            if self.visit(self.program, node, node) and not self.reported:
                rows.append((self.graph.place(node),))
            elif self.found:
                self.most_matches -= len(self.found)
                rows += sorted(self.found)
                self.found.clear()
            if len(rows) > most:
                return None
        return rows

    cdef int start(self) except -1:
        PyErr_CheckSignals()
        cdef size_t used = <size_t> self.n_rows * self.graph.size
        self.scratch = <uint8_t*> memset(reserve(&self.scratch_memory, used), UNTRIED, used)
        memset(self.slots, NONE, self.n_slots * sizeof(int32_t))
        return 0

    cdef inline int32_t read(self, int32_t test, int32_t node) except -2:
        return self.graph.read(test, self.columns[test], node)

    cdef int run(self, int32_t at) except -1:
        cdef Instruction* code
        cdef int32_t node, value
        cdef bint stop
        while True:
            code = &self.program[at]
            node = self.program[code.source].state
            if code.op == TEST:
                if self.read(code.test, node) == NONE:
                    return False
            elif code.op == STEP:
                return self.step(code, node)
            elif code.op == STOP:
                return True
            elif code.op == SOME or code.op == NO:
                if self.holds(code, node) != (code.op == SOME):
                    return False
            elif code.op == BIND:
                value = node if code.test == NONE else self.read(code.test, node)
                if value != NONE and self.slots[code.slot] == NONE:
                    self.slots[code.slot] = value
                    stop = self.run(code.next)
                    self.slots[code.slot] = NONE
                    return stop
                if value == NONE or self.slots[code.slot] != value:
                    return False
            elif code.op == REFER:
                if self.slots[code.slot] != node:
                    return False
            elif code.op == LINK:
                value = self.slots[code.slot]
                if value == NONE or self.read(code.test, value) != self.read(code.test, node):
                    return False
            elif code.op == EITHER:
                self.tick()
                if self.run(code.body):
                    return True
            elif code.op == MAYBE:
                self.program[code.slot].state = False
                stop = self.run(code.body)
                if self.program[code.slot].state:
                    return stop
            elif code.op == REACHED:
                code.state = True
            else:
                return self.report()
            at = code.next

    cdef int holds(self, Instruction* code, int32_t node) except -1:
        if code.scratch == NONE:
            return self.run(code.body)
        cdef uint8_t* known = &self.scratch[<size_t> code.scratch * self.graph.size + node]
        if known[0] == UNTRIED:
            known[0] = HOLDS if self.run(code.body) else FAILS
        return known[0] == HOLDS

    cdef int report(self) except -1:
        cdef list row = [self.graph.place(self.program[0].state)]
        cdef int32_t slot, value
        for slot, is_node in enumerate(self.reported):
            value = self.slots[slot]
            if value == NONE:
                row.append(())
            elif is_node:
                row.append(self.graph.place(value))
            else:
                row.append((self.graph.labels.strings[value],))
        self.found.add(tuple(row))
        return len(self.found) > self.most_matches

    cdef inline int tick(self) except -1:
        self.visits += 1
        if self.visits & 0xFFFFF == 0:
            with nogil:  # other threads get a turn, and so Ctrl-C reaches the main one
                pass
            PyErr_CheckSignals()
        return 0

    cdef inline int visit(self, Instruction* code, int32_t source, int32_t node) except -1:
        self.tick()
        cdef int32_t offset = self.graph.nodes[node].start - self.graph.nodes[source].start
        if not code.least_offset <= offset <= code.most_offset:
            return False
        if code.skips_leaves and is_word(&self.graph.nodes[node]):
            return False
        if code.test != NONE and self.read(code.test, node) == NONE:
            return False
        code.state = node
        return self.run(code.next)

    cdef inline int passes(self, Instruction* code, int32_t node, int32_t times) except -1:
        """Whether a chain of moves may go on from the node."""
        return times < code.most and (code.via == NONE or self.read(code.via, node) != NONE)

    cdef int step(self, Instruction* code, int32_t source) except -1:
        cdef const Node* nodes = self.graph.nodes
        cdef int32_t node = source, times = 1, arc
        if self.graph.unlinked is not None:  # most sentences never get as far as a step
            self.graph.link()
        if code.move == moves.CHILD:
            if code.fewest == 0 and self.visit(code, source, source):
                return True
            node = nodes[source].first if code.most else NONE
            while node != NONE:
                if times >= code.fewest and self.visit(code, source, node):
                    return True
                if nodes[node].first != NONE and self.passes(code, node, times):
                    node = nodes[node].first
                    times += 1
                else:
                    node = after(nodes, node, source, &times)
        elif code.move <= moves.NTH_LEAF:
            if code.fewest == 0 and self.visit(code, source, source):
                return True
            while times == 1 or self.passes(code, node, times - 1):
                node = moves.moved(self.graph, <moves.Move> code.move, code.nth, node)
                if node == NONE or times > code.most:
                    break
                if times >= code.fewest and self.visit(code, source, node):
                    return True
                times += 1
        elif code.move == moves.SISTER:
            node = NONE if nodes[source].parent == NONE else nodes[nodes[source].parent].first
            while node != NONE:
                if node != source and self.visit(code, source, node):
                    return True
                node = nodes[node].next
        elif code.move == moves.INCOMING or code.move == moves.CO_DEPENDENT:
            for arc in range(nodes[source].previous, nodes[source].next):
                if code.move == moves.INCOMING and self.visit(code, source, arc):
                    return True
                node = NONE if code.move == moves.INCOMING else nodes[arc].parent
                node = NONE if node == NONE else nodes[node].first
                while node != NONE:
                    if nodes[node].start != source and self.visit(code, source, nodes[node].start):
                        return True
                    node = nodes[node].next
        elif code.move == moves.BELOW or code.move == moves.ABOVE:
            return self.step_through(code, source)
        elif code.move == moves.NEXT or code.move == moves.PREVIOUS:
            return self.step_along(code, source)
        else:
            for node in range(
                max(0, source + code.least_offset),
                min(self.graph.n_matchable(), source + code.most_offset + 1),
            ):
                if (
                    code.move == moves.ANYWHERE
                    or (code.move == moves.LATER and nodes[node].start >= nodes[source].end)
                    or (code.move == moves.EARLIER and nodes[node].end <= nodes[source].start)
                ) and self.visit(code, source, node):
                    return True
        return False

    cdef int step_through(self, Instruction* code, int32_t source) except -1:
        """Breadth first, as an enhanced graph has cycles."""
        cdef const Node* nodes = self.graph.nodes
        cdef uint8_t* seen = &self.scratch[<size_t> code.scratch * self.graph.size]
        cdef int32_t* queue = <int32_t*> (<size_t> seen + self.graph.n_words + 3 & ~(<size_t> 3))
        cdef int32_t done = 0, size = 1, level_end = 1, depth = 0, word, arc, other
        cdef bint down = code.move == moves.BELOW
        memset(seen, False, self.graph.n_words)
        queue[0], seen[source] = source, True
        while done < size and depth <= code.most:
            word, done = queue[done], done + 1
            if depth >= code.fewest and self.visit(code, source, word):
                return True
            arc = nodes[word].first if down else nodes[word].previous
            while arc != (NONE if down else nodes[word].next):
                other = nodes[arc].start if down else nodes[arc].parent
                if other != NONE and not seen[other]:
                    queue[size], seen[other], size = other, True, size + 1
                arc = nodes[arc].next if down else arc + 1
            if done == level_end:
                depth, level_end = depth + 1, size
        return False

    cdef int step_along(self, Instruction* code, int32_t source) except -1:
        """Sweeps over the words once, marking those at which a chain of nodes may go on."""
        cdef const Node* nodes = self.graph.nodes
        cdef int32_t way = 1 if code.move == moves.NEXT else -1, node, beyond
        cdef int32_t word = nodes[source].end if way > 0 else nodes[source].start - 1
        cdef int32_t nearest = word, farthest = word
        cdef uint8_t* marks = NULL
        if code.via != NONE:
            marks = &self.scratch[<size_t> code.scratch * self.graph.size]
            memset(marks, False, self.graph.n_words)
        while 0 <= word < self.graph.n_words and way * word <= way * farthest:
            node = self.graph.words[word] if word == nearest or marks[word] else NONE
            while node != NONE and word == (nodes[node].start if way > 0 else nodes[node].end - 1):
                if self.visit(code, source, node):
                    return True
                beyond = nodes[node].end if way > 0 else nodes[node].start - 1
                if 0 <= beyond < self.graph.n_words and self.passes(code, node, 1):
                    marks[beyond] = True
                    farthest = way * max(way * farthest, way * beyond)
                node = nodes[node].parent
            word += way
        return False
