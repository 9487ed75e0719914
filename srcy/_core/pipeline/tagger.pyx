cimport cython
from libc.math cimport INFINITY
from libc.string cimport memset

from srcy._core.network.output cimport Candidate
from srcy._core.workspace cimport (
    CANDIDATES,
    CHOSEN,
    ENTITY_PATHS,
    ENTITY_TOTALS,
    FEATURES,
    LANES,
    MOVED,
    SCORES,
    SUMMED,
)

from .entities cimport advance, trace_back


cdef class WordClassifier:
    cdef int run(self, Workspace work) except -1 nogil:
        cdef int n_slots = self.scorer.first.n_slots, count = 0
        cdef int32_t* features = work.integers(FEATURES, LANES * n_slots)
        cdef int32_t token, first, last
        cdef Py_ssize_t sentence
        cdef const char* hidden
        self.scorer.prepare(work)
        for sentence in range(work.n_sentences):
            first, last = work.starts[sentence] + 1, work.starts[sentence + 1]
            for token in range(first, last + 1):
                self.window.extract(token, first, last, features + count * n_slots)
                count += 1
                if count == LANES or token == work.n_tokens:
                    work.report(MOVED, count)
                    hidden = self.scorer.hidden(work, features, count)
                    work.report(SUMMED, count)
                    self.classify(work, hidden, token - count + 1, count)
                    work.report(CHOSEN, count)
                    count = 0
        return 0

    cdef int classify(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil:
        return 0


@cython.final
cdef class Tagger(WordClassifier):
    def __init__(
        self, Window window not None, Scorer scorer not None, Hierarchical output,
        ClosedClasses closed,
    ):
        self.closed = closed
        self.window = window
        self.scorer = scorer
        self.output = output

    cdef int classify(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil:
        cdef int32_t* tags = work.tags + first_token
        cdef const uint8_t* allowed
        cdef Py_ssize_t given
        cdef int i
        self.output.prepare(work)
        self.output.choose(work, hidden, count, NULL, tags)
        for i in range(count):
            given = -1 if work.tag_sets == NULL else work.tag_sets[first_token - 1 + i]
            allowed = NULL
            if given >= 0:
                allowed = work.allowed_tags + given * self.output.n_classes
            if given >= 0 or not (
                self.closed is None or self.closed.permits(tags[i], work.words[first_token + i])
            ):
                tags[i] = self.choose_among(
                    work, hidden + i * self.output.classes.input_size, first_token + i,
                    allowed,
                )
            tags[i] += 1
        return 0

    cdef int32_t choose_among(
        self, Workspace work, const char* hidden, int32_t token, const uint8_t* allowed
    ) noexcept nogil:
        cdef Candidate* tags = <Candidate*> work.scratch[<int> CANDIDATES].data
        cdef int32_t tag, winner = -1
        cdef float surprisal, least = 0
        for tag in range(self.output.candidates(work, hidden, ~0U, ~0U, INFINITY, tags)):
            surprisal = tags[tag].type_surprisal + tags[tag].label_surprisal
            if (winner < 0 or surprisal < least) and (
                self.closed.permits(tag, work.words[token]) if allowed == NULL else
                allowed[tag] != 0
            ):
                winner, least = tag, surprisal
        return max(winner, 0)


@cython.final
cdef class Morphologizer(WordClassifier):
    def __init__(
        self,
        Window window not None,
        Scorer scorer not None,
        upos_of_tag,
        Output feats,
        Output lemmas,
        Output entities,
    ):
        self.window = window
        self.scorer = scorer
        self.upos_of_tag = upos_of_tag
        self.feats = feats
        self.lemmas = lemmas
        self.entities = entities

    cdef int run(self, Workspace work) except -1 nogil:
        if self.entities is None:
            return WordClassifier.run(self, work)
        cdef size_t n_labels = self.entities.n_classes // 2, first
        cdef uint8_t* paths = <uint8_t*> work.room(ENTITY_PATHS, (work.n_tokens + 1) * n_labels)
        cdef Py_ssize_t sentence
        work.floats(ENTITY_TOTALS, 2, n_labels)
        # Until a word is scored, its cell in `entities` says whether it starts a sentence.
        memset(work.entities, False, (work.n_tokens + 1) * sizeof(int32_t))
        for sentence in range(work.n_sentences):
            work.entities[work.starts[sentence] + 1] = True
        WordClassifier.run(self, work)
        for sentence in range(work.n_sentences):
            first = work.starts[sentence] + 1
            trace_back(
                work.entities + first, paths + first * n_labels, n_labels,
                work.starts[sentence + 1] - work.starts[sentence],
            )
        return 0

    cdef int score_entities(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil:
        self.entities.prepare(work)
        cdef float* scores = <float*> work.scratch[<int> SCORES].data
        cdef float* totals = <float*> work.scratch[<int> ENTITY_TOTALS].data
        cdef uint8_t* paths = <uint8_t*> work.scratch[<int> ENTITY_PATHS].data
        cdef int stride = self.entities.classes.stride, n_labels = self.entities.n_classes // 2
        cdef size_t token
        self.entities.classes.multiply(
            hidden, self.entities.classes.input_size, count, scores, stride, False
        )
        for token in range(first_token, first_token + count):
            work.entities[token] = advance(
                totals, paths + token * n_labels, scores, &self.entities.bias[0], n_labels,
                work.entities[token],
            )
            scores += stride
        return 0

    cdef int classify(
        self, Workspace work, const char* hidden, int32_t first_token, int count
    ) except -1 nogil:
        cdef int32_t upos[LANES]
        cdef int i
        for i in range(count):
            upos[i] = self.upos_of_tag[work.tags[first_token + i] - 1]
        if self.feats is not None:
            self.feats.prepare(work)
            self.feats.choose_labels(work, hidden, count, upos, work.feats + first_token)
        if self.lemmas is not None:
            self.lemmas.prepare(work)
            self.lemmas.choose_labels(work, hidden, count, upos, work.lemmas + first_token)
        if self.entities is not None:
            self.score_entities(work, hidden, first_token, count)
        return 0
