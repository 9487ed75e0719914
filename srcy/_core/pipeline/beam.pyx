"""Beam search, batched as greedy decoding is: the states of several sentences share each step.

A derivation's score is its log-probability. That only falls, so a state that is already below the
finished ones that are wanted is dropped. When only the best tree is wanted, so is a state that is
far below the best of its step.
"""

cimport cython
from libc.math cimport INFINITY, log2
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memset

from srcy._core.network.output cimport Candidate
from srcy._core.transitions.arc_standard cimport LEFT_ARC
from srcy._core.transitions.constraints cimport Constraints
from srcy._core.transitions.state cimport State, States, copy_state, stacked
from srcy._core.workspace cimport (
    BEAMS,
    CANDIDATES,
    CHOSEN,
    FEATURES,
    ITEMS,
    LANES,
    LOG_PROBABILITIES,
    MEMORIES,
    Workspace,
)

from .agenda cimport Agenda, Item, best_first, offer, threshold
from .decoder cimport Decoder

cdef enum:
    LONGEST = 1000          # words. States are copied whole, so longer ones are parsed greedily.
    MOST_WORDS = 1 << 20    # in all the states of one sentence, which bounds the beam's memory

MAX_BEAM_WORDS = LONGEST

# How many requirements an action meets. A step falls back a level only if no action meets more.
cdef enum:
    GIVEN_SHAPE     # the caller's constraints on the shape of the tree
    GIVEN_LABELS    # and on its labels
    RESTRICTIONS    # and what the model learned that no tree has


cdef struct Beam:
    State* result        # where the best finished state goes, or with k_best, any one
    State* states        # [width] each item has one of these, and the same number of memory
    char* memories       # [width] a recurrent scorer's
    Item* items          # [n_items] the best first
    int32_t n_items
    Agenda next          # the best ways on
    Agenda finished      # whose slots are in work.alternatives
    int strictness       # the highest at which any way on has been found in this step
    double least         # the score that a way on needs, given the best in this step


cdef struct Row:
    Beam* beam
    const Item* item
    uint32_t legal, wanted


@cython.final
cdef class BeamDecoder(Decoder):
    """With `k_best`, the batch is one sentence, whose `width` best go into `work.alternatives`."""

    cdef int width
    cdef bint k_best
    cdef double margin

    def __init__(self, *arguments, int width, bint k_best):
        super().__init__(*arguments)
        self.width = width
        self.k_best = k_best
        # The pruning margin. On dev it loses no accuracy.
        self.margin = INFINITY if k_best else 2 + log2(width)

    cdef int decode(self, Workspace work, States states, Constraints given) except -1 nogil:
        cdef Py_ssize_t first = 0, count
        cdef int width
        self.start(work, states)
        while first < states.count and work.order[first].length > LONGEST:
            first += 1
        self.greedily(work, states, first)
        while first < states.count:
            width = min(self.width, MOST_WORDS // work.order[first].length)
            count = min(states.count - first, max(1, LANES // width))
            self.search(work, self.open(work, states, first, count, width), count, given)
            first += count
        return 0

    cdef Beam* open(
        self, Workspace work, States states, Py_ssize_t first, Py_ssize_t count, int width
    ) except NULL nogil:
        # Makes a beam, with its initial state, for each of `count` sentences of work.order.
        cdef Beam* beams = <Beam*> work.room(BEAMS, count * sizeof(Beam))
        cdef Item* items = <Item*> work.room(ITEMS, 3 * count * width * sizeof(Item))
        cdef size_t memory = self.scorer.memory_size
        cdef char* memories = <char*> work.room(MEMORIES, count * width * memory)
        cdef int32_t longest = work.order[first].length
        cdef Py_ssize_t i
        work.hypotheses.start_alike(count * width, longest)
        if self.recording:
            work.hypotheses.keep_surprisals(count * width * longest)
        if self.k_best:
            work.alternatives.start_alike(width, longest)
            work.room(LOG_PROBABILITIES, width * sizeof(double))
        for i in range(count):
            beams[i] = Beam(
                &states.states[work.order[first + i].sentence], work.hypotheses.states + i * width,
                memories + i * width * memory, items, 1, Agenda(items + width, 0, width),
                Agenda(items + 2 * width, 0, width if self.k_best else 1), 0, -INFINITY,
            )
            items[0].score = items[0].slot = 0
            copy_state(beams[i].result, beams[i].states)
            self.advance(beams[i].states)
            memset(beams[i].memories, 0, memory)
            self.retire_finished(work, &beams[i])
            items += 3 * width
        return beams

    cdef int search(
        self, Workspace work, Beam* beams, Py_ssize_t count, Constraints given
    ) except -1 nogil:
        cdef int n_slots = self.scorer.first.n_slots, n_rows, i
        cdef int32_t* features = work.integers(FEATURES, LANES * n_slots)
        cdef Row rows[LANES]
        cdef Beam* beam
        cdef State* state
        cdef bint live = True
        cdef Py_ssize_t b
        while live:
            n_rows, live = 0, False
            for b in range(count):
                beam = &beams[b]
                for i in range(beam.n_items):
                    state = &beam.states[beam.items[i].slot]
                    rows[n_rows].beam, rows[n_rows].item = beam, &beam.items[i]
                    rows[n_rows].legal = rows[n_rows].wanted = self.system.legal(state)
                    if given is not None:
                        rows[n_rows].wanted = given.narrow(state, rows[n_rows].legal)
                    self.extractor.extract(state, features + n_rows * n_slots)
                    n_rows += 1
                    if n_rows == LANES:
                        self.expand(work, given, rows, n_rows, features)
                        n_rows = 0
            self.expand(work, given, rows, n_rows, features)
            for b in range(count):
                self.move_on(work, &beams[b])
                self.retire_finished(work, &beams[b])
                live |= beams[b].n_items > 0
        if self.k_best:
            work.alternatives.count = beams.finished.count
        return 0

    cdef inline char* memory(self, const Beam* beam, int32_t slot) noexcept nogil:
        return beam.memories + slot * self.scorer.memory_size

    cdef int expand(
        self, Workspace work, Constraints given, const Row* rows, int count, const int32_t* features
    ) except -1 nogil:
        # Offers each row's candidate actions to its beam.
        cdef Candidate* found = <Candidate*> work.scratch[<int> CANDIDATES].data
        cdef const char* hidden
        cdef const Item* item
        cdef Beam* beam
        cdef double floor
        cdef int lane, i, n_found, likely
        for lane in range(count if self.scorer.recurrent else 0):
            self.scorer.restore(work, lane, self.memory(rows[lane].beam, rows[lane].item.slot))
        hidden = self.scorer.hidden(work, features, count)
        for lane in range(count):
            beam, item = rows[lane].beam, rows[lane].item
            self.scorer.save(work, lane, self.memory(beam, item.slot))
            floor = threshold(&beam.finished)
            if beam.strictness == RESTRICTIONS:
                floor = max(floor, threshold(&beam.next), beam.least)
            n_found = self.output.candidates(
                work, hidden + lane * self.output.classes.input_size,
                rows[lane].legal, rows[lane].wanted, item.score - floor, found,
            )
            # Offer the likeliest first, so that fewer candidates enter the beam only to be pushed
            # out.
            for likely in range(1, -1, -1):
                for i in range(n_found):
                    if (found[i].type_surprisal + found[i].label_surprisal < 8) == likely:
                        self.consider(work, given, beam, item, found[i])
        return work.report(CHOSEN, count)

    cdef inline void consider(
        self, Workspace work, Constraints given, Beam* beam, const Item* item, Candidate action
    ) noexcept nogil:
        cdef double score = item.score - action.type_surprisal - action.label_surprisal
        cdef int strictness
        if not score > -1e30:
            score = -1e30
        if beam.strictness == RESTRICTIONS and score <= max(threshold(&beam.next), beam.least):
            return
        strictness = self.strictness(work, given, &beam.states[item.slot], action)
        # Once a derivation has finished, none that breaks a restriction is needed.
        if strictness < (RESTRICTIONS if beam.finished.count > 0 else beam.strictness):
            return
        if strictness > beam.strictness:
            beam.strictness, beam.next.count = strictness, 0
        if score > threshold(&beam.next):
            offer(&beam.next, Item(score, item.slot, action))
        # The caller's constraints can force an unlikely action on the best state later.
        if strictness == RESTRICTIONS and given is None:
            beam.least = max(beam.least, score - self.margin)

    cdef inline int strictness(
        self, Workspace work, Constraints given, const State* state, Candidate action
    ) noexcept nogil:
        if given is not None:
            if not given.permits(state, action.kind, self.system.labels[action.choice]):
                return GIVEN_SHAPE
        # The caller's own label for an arc overrules a restriction.
        cdef int32_t word = stacked(state, action.kind == LEFT_ARC)
        if self.permits(work, state, action.choice) or (
            given is not None and word <= state.n_words and given.words_of(state)[word].label >= 0
        ):
            return RESTRICTIONS
        return GIVEN_LABELS

    cdef void move_on(self, Workspace work, Beam* beam) noexcept nogil:
        # Each state's best action is applied in place. Its other actions copy it to unused slots.
        cdef int32_t count = beam.next.count, free = 0, parent, i
        cdef Item* ways = beam.next.items
        # The old items' memory is reused for a flag for each slot, until the new items are written.
        cdef char* taken = <char*> beam.items
        qsort(ways, count, sizeof(Item), best_first)
        while count > 1 and ways[count - 1].score < beam.least:
            count -= 1
        memset(taken, 0, beam.next.size)
        for i in range(count):
            taken[ways[i].slot] = 1
        for i in range(count):
            parent = ways[i].slot
            if taken[parent] == 1:
                taken[parent] = 2
                continue
            while taken[free]:
                free += 1
            taken[free], ways[i].slot = 2, free
            copy_state(&beam.states[parent], &beam.states[free])
            memcpy(self.memory(beam, free), self.memory(beam, parent), self.scorer.memory_size)
        for i in range(count):
            self.apply(work, &beam.states[ways[i].slot], ways[i].action)
            self.advance(&beam.states[ways[i].slot])
        beam.items, beam.next.items = ways, beam.items
        beam.n_items, beam.next.count, beam.strictness, beam.least = count, 0, 0, -INFINITY

    cdef void retire_finished(self, Workspace work, Beam* beam) noexcept nogil:
        cdef int32_t i, count = 0
        cdef Agenda* finished = &beam.finished
        cdef State* state
        cdef Item item
        for i in range(beam.n_items):
            item = beam.items[i]
            state = &beam.states[item.slot]
            if item.score <= threshold(finished):
                break
            if not state.finished:
                beam.items[count] = item
                count += 1
                continue
            item.slot = finished.count if finished.count < finished.size else finished.items[0].slot
            offer(finished, item)
            copy_state(state, beam.result)
            if self.k_best:
                copy_state(state, &work.alternatives.states[item.slot])
                (<double*> work.scratch[<int> LOG_PROBABILITIES].data)[item.slot] = item.score
        beam.n_items = count
