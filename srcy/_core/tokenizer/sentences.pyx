"""The sentence splitter's gate and network."""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from srcy._core.tokenizer.features cimport (
    FORM_ROWS,
    GATE_FEATURES,
    form_rows,
    gate_features,
    prefetch,
    total,
)
from srcy._core.tokenizer.units cimport EDGE, FENCE, KIND_COUNT, SMALL, STOP


cdef extern from "hidden_layer.h" nogil:
    void add_products(float* sums, const float* inputs, const float* weights, int count)

cdef enum:
    CITATION_TOKENS = 12  # in one pair of brackets

# The gate's log-odds below and above which the network is not asked.
cdef float SURELY_NOT = -4.5, SURELY = 4.5
# The two models make different errors, so the gate's score is added in. Missing a sentence's end
# costs a little more than adding one.
cdef float GATE_VOTE = 0.4, THRESHOLD = -0.4

# What the trainer and the model's checks need to know.
LAYOUT = {
    "reach": REACH, "slots": SLOTS, "width": WIDTH, "hidden": HIDDEN, "lengths": LENGTHS,
    "kinds": KIND_COUNT,
}
GATE_FLOOR = SURELY_NOT


cdef inline bint is_quote(const Unit* token) noexcept nogil:
    return token.shape == c"'" or token.shape == c'"'


cdef inline bint is_bound(const Unit* token) noexcept nogil:
    # Whether quotes and brackets rule out a break before the token. Dialogue is too rare in
    # treebanks to leave this to the model.
    cdef const Unit* left = token - 1
    if not token.spaced:
        # A closing mark stays with the text before it, and an opening mark with the text after it.
        if (token + 1).spaced and (token.kind == FENCE or is_quote(token)):
            return True
        return left.spaced and (left.kind == FENCE or is_quote(left))
    # "Why?" she asked.
    return token.kind == SMALL and is_quote(left) and (left - 1).shape in (c"?", c"!", c",")


cdef const Unit* after_citation(const Unit* token) noexcept nogil:
    cdef int i
    if token.raised:
        return token + 1
    for i in range(1, CITATION_TOKENS if token.shape == c"[" and not token.spaced else 0):
        if token[i].kind == EDGE:
            break
        if token[i].shape == c"]":
            return token + i + 1
    return NULL


cdef const Unit* after_citations(const Unit* token) noexcept nogil:
    cdef const Unit* left = token - 1
    cdef const Unit* end = NULL
    if not left.spaced and (left.kind == FENCE or is_quote(left)):
        left -= 1
    while left.kind == STOP and token != NULL:
        token = after_citation(token)
        if token != NULL:
            end = token
    return end


@cython.final
cdef class SentenceSplitter:
    def __cinit__(self, dict arrays):
        self.breakable = arrays["breakable"].ravel()
        self.gate = arrays["gate"]
        self.vocabulary = HashTable(arrays["vocabulary"].view("u8").tolist())
        self.embeddings = arrays["embeddings"]
        self.hidden = arrays["hidden"]
        self.biases = arrays["biases"]
        self.output = arrays["output"]
        self.word_rows = 1 + len(arrays["vocabulary"])
        self.buckets = (self.embeddings.shape[0] - self.word_rows) // 2 - KIND_COUNT

    cdef bint starts(self, const Unit* first, const Unit* token) noexcept nogil:
        cdef uint32_t hashes[GATE_FEATURES]
        if is_bound(token):
            return False
        gate_features(token, hashes)
        cdef float score = total(&self.gate[0], self.gate.shape[0], hashes, GATE_FEATURES)
        if score <= SURELY_NOT or score >= SURELY:
            return score > 0
        return self.network_score(first, token) + GATE_VOTE * score > THRESHOLD

    cdef float network_score(self, const Unit* first, const Unit* token) noexcept nogil:
        cdef const float* rows[SLOTS][1 + FORM_ROWS]
        cdef float inputs[SLOTS * WIDTH]
        cdef float sums[HIDDEN]
        cdef float score = 0
        cdef int32_t forms[FORM_ROWS]
        cdef const Unit* seen
        cdef Py_ssize_t i, j, length = min(<Py_ssize_t> (token - first), LENGTHS - 1)
        # Prefetch all the rows before reading any, so that their cache misses overlap.
        for i in range(SLOTS):
            seen = token + i - REACH if i < 2 * REACH else first
            form_rows(seen, <uint32_t> self.buckets, forms)
            rows[i][0] = &self.embeddings[self.vocabulary.find(seen.key) + 1, 0]
            for j in range(FORM_ROWS):
                rows[i][1 + j] = &self.embeddings[self.word_rows + forms[j], 0]
            for j in range(2):
                prefetch(rows[i][j])
                prefetch(rows[i][j] + WIDTH - 1)
        for i in range(SLOTS):
            for j in range(WIDTH):
                inputs[i * WIDTH + j] = (
                    rows[i][0][j] + rows[i][1][j] + rows[i][2][j] + rows[i][3][j]
                )
        memcpy(sums, &self.biases[2 * length + ((first - 1).kind == EDGE), 0], sizeof(sums))
        add_products(sums, inputs, &self.hidden[0, 0], SLOTS * WIDTH)
        for j in range(HIDDEN):
            score += max(sums[j], <float> 0) * self.output[j]
        return score
