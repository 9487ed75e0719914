"""Greedy, batched decoding: all sentences advance one transition at a time."""

from libc.math cimport INFINITY

from srcy._core.linalg.kernels cimport OVERRUN
from srcy._core.transitions.state cimport Surprisals, stacked
from srcy._core.workspace cimport CANDIDATES, CHOSEN, FEATURES, LANES, MOVED, SUMMED

# Another label changes less of the tree than another type of action does. Chosen on dev data.
cdef enum:
    OTHER_TYPE_SURPRISAL = 6


cdef class Decoder:
    def __init__(
        self,
        TransitionSystem system not None,
        FeatureExtractor extractor not None,
        Scorer scorer not None,
        Output output not None,
        ActionRestrictions restrictions,
        bint recording,
    ):
        cdef int kind, legal
        self.system = system
        self.extractor = extractor
        self.scorer = scorer
        self.output = output
        self.restrictions = restrictions
        self.recording = recording
        for legal in range(256):
            self.forced[legal] = -1
        # A recurrent scorer has to see every state, even one that leaves no choice.
        if not scorer.recurrent:
            for kind in range(output.n_types):
                if output.offsets[kind + 1] - output.offsets[kind] == 1:
                    self.forced[1 << kind] = output.offsets[kind]

    cdef int decode(self, Workspace work, States states, Constraints given) except -1 nogil:
        self.start(work, states)
        return self.greedily(work, states, states.count)

    cdef int start(self, Workspace work, States states) except -1 nogil:
        states.start(work.starts, work.n_sentences)
        if self.recording:
            states.keep_surprisals(work.n_tokens)
        self.scorer.prepare(work)
        return self.output.prepare(work)

    cdef int greedily(self, Workspace work, States states, Py_ssize_t count) except -1 nogil:
        cdef int n_slots = self.scorer.first.n_slots
        cdef int32_t* features = work.integers(FEATURES, LANES * n_slots)
        cdef State* live[LANES]
        cdef uint32_t legal[LANES + OVERRUN]
        cdef int32_t actions[LANES]
        cdef Candidate action
        cdef const char* hidden
        cdef size_t size = self.output.classes.input_size
        cdef Py_ssize_t started = 0
        cdef int lane, n_live = 0
        cdef bint permitted
        cdef bint plain = self.restrictions is None and not self.recording
        while n_live > 0 or started < count:
            while n_live < LANES and started < count:
                # The longest go first, so that few steps are left with few lanes.
                live[n_live] = &states.states[work.order[started].sentence]
                self.scorer.clear(work, n_live)
                n_live += 1
                started += 1
            lane = 0
            while lane < n_live:
                legal[lane] = self.advance(live[lane])
                if legal[lane] != 0:
                    self.extractor.extract(live[lane], features + lane * n_slots)
                    lane += 1
                    continue
                n_live -= 1
                if lane < n_live:
                    live[lane] = live[n_live]
                    self.scorer.move(work, n_live, lane)
            work.report(MOVED, n_live)
            hidden = self.scorer.hidden(work, features, n_live)
            work.report(SUMMED, n_live)
            self.output.choose(work, hidden, n_live, legal, actions)
            work.report(CHOSEN, n_live)
            for lane in range(n_live):
                if plain:
                    self.system.apply(live[lane], actions[lane])
                    continue
                action.choice = actions[lane]
                permitted = self.permits(work, live[lane], action.choice)
                if self.recording or not permitted:
                    action = self.reconsider(
                        work, live[lane], hidden + lane * size, legal[lane], action.choice,
                        permitted,
                    )
                self.apply(work, live[lane], action)
        return 0

    cdef uint32_t advance(self, State* state) noexcept nogil:
        cdef uint32_t legal
        while not state.finished:
            legal = self.system.legal(state)
            if self.forced[legal] < 0:
                return legal
            self.system.apply(state, self.forced[legal])
        return 0

    cdef bint permits(self, Workspace work, const State* state, int32_t action) noexcept nogil:
        return self.restrictions is None or self.restrictions.permits(
            state, action, self.system.types[action], work.tags, work.words
        )

    cdef Candidate reconsider(
        self, Workspace work, const State* state, const char* hidden, uint32_t legal,
        int32_t action, bint permitted,
    ) noexcept nogil:
        cdef Candidate* found = <Candidate*> work.scratch[<int> CANDIDATES].data
        cdef int32_t kind = self.system.types[action]
        cdef uint32_t wanted = 1U << kind if permitted else legal
        cdef int current = 0, winner = -1, i
        cdef float surprisal, least = 0
        for i in range(self.output.candidates(work, hidden, legal, wanted, INFINITY, found)):
            surprisal = found[i].type_surprisal + found[i].label_surprisal
            surprisal += OTHER_TYPE_SURPRISAL * (found[i].kind != kind)
            if found[i].choice == action:
                current = i
            elif not permitted and (winner < 0 or surprisal < least):
                if self.permits(work, state, found[i].choice):
                    winner, least = i, surprisal
        return found[current if winner < 0 else winner]

    cdef void apply(self, Workspace work, State* state, Candidate action) noexcept nogil:
        cdef int32_t top = stacked(state, 0), under = stacked(state, 1), front = state.queue[0]
        cdef int32_t labelled = self.system.apply(state, action.choice)
        cdef Surprisals* surprisals = state.surprisals
        if self.restrictions is not None:
            self.restrictions.note(state, action.choice, labelled, work.tags)
        if self.recording:
            surprisals[labelled].type = action.type_surprisal
            surprisals[labelled].label = action.label_surprisal
            surprisals[top].on_top += action.type_surprisal * (top != labelled)
            surprisals[under].under += action.type_surprisal * (under != labelled)
            surprisals[front].in_front += action.type_surprisal
            surprisals[0] = Surprisals(0, 0, 0, 0, 0)
