cimport cython
from libc.math cimport NAN
from libc.stdint cimport INT32_MAX, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from srcy._core.batch.batch cimport (
    CONFIDENCE,
    DEPREL,
    DEPS,
    ENTITY,
    FEATS,
    FORM,
    FUNCTION,
    HEAD,
    LEMMA,
    NOTHING,
    PHRASE,
    PRETERMINAL,
    UPOS,
    XPOS,
    Constituent,
    has,
    length,
)
from srcy._core.functions.features cimport Sentence
from srcy._core.functions.nodes cimport Node
from srcy._core.linalg.kernels cimport prefetch
from srcy._core.text.casing cimport HAS_LOWER, HAS_UPPER, cases_in
from srcy._core.text.lexicon cimport hash_bytes
from srcy._core.transitions cimport state as states
from srcy._core.workspace cimport KEYS
from srcy._runtime.memory cimport out_of_memory, release, reserve
from srcy._runtime.vector cimport add, add_checked, equal, extend, is_blank, since, text_of
from srcy.tree._flat cimport Phrase

from .confidence cimport N_SURPRISALS
from .endings cimport joined
from .external_tags cimport with_external_tag
from .lemmatizer cimport MADE, NOT_FOUND
from .punctuation cimport uncross

import numpy as np

from srcy.grammar.labels import ACTS_AS, function_tags

cdef enum:
    KNOWN_SETS = 1024

cdef Text blank = Text(<const uint8_t*> b"_", 1)


cdef bint shouts(const Text* words, Py_ssize_t count) noexcept nogil:
    # Whether the sentence has several words in capitals, and no small letter.
    cdef Py_ssize_t i, in_capitals = 0
    cdef int cases
    for i in range(count):
        cases = cases_in(words[i])
        if cases & HAS_LOWER:
            return False
        in_capitals += cases == HAS_UPPER
    return in_capitals > 1


cdef inline Text given_tag(Batch batch, const Row* row, int column, Py_ssize_t word) noexcept nogil:
    return batch.cell(column, word) if has(row, column) else blank


@cython.final
cdef class Worker:
    def __init__(
        self, Names names not None, vocabulary, Lemmatizer lemmatizer, dict calibration not None,
        Classifier functions, Enhancer enhancer, bint guidelines,
    ):
        """`calibration` has weights, or None, for each parser whose confidence is wanted."""
        cdef int column
        self.names, self.work, self.normalizer = names, Workspace(), Normalizer()
        self.lemmatizer, self.functions, self.pairs = lemmatizer, functions, []
        for column in (UPOS, XPOS, FEATS, DEPREL, ENTITY, PRETERMINAL, PHRASE, FUNCTION):
            self.columns |= (names.counts[column] > 0) << column
        self.columns |= (names.counts[<int> DEPREL] > 0) << <int> HEAD
        self.columns |= (lemmatizer is not None) << <int> LEMMA
        self.columns |= (enhancer is not None) << <int> DEPS
        self.enhancer, self.punct, self.fixed = enhancer, -1, -1
        relations = vocabulary.dependency_labels if guidelines else ()
        if "punct" in relations:
            self.punct = names.ids[<int> DEPREL][relations.index("punct")]
        if "fixed" in relations and vocabulary.has_external_tags:
            self.fixed = relations.index("fixed")
            for label in relations:
                tag = ACTS_AS.get(label, "")
                (<Text*> extend(&self.acts_as, sizeof(Text)))[0] = text_of(tag, self.pairs)
        if "dependencies" in calibration:
            self.arcs = Confidence(True, calibration["dependencies"])
            self.columns |= 1 << <int> CONFIDENCE
        if "constituents" in calibration:
            self.phrases = Confidence(False, calibration["constituents"])
        if functions is not None:
            labels = vocabulary.phrase_labels
            self.symbols = np.array(functions.features.symbols(labels), np.int32)
            self.is_tagged = bytes([bool(function_tags(label)) for label in labels])
        for pair in vocabulary.tag_pairs:
            for tag in pair:
                (<Text*> extend(&self.given, sizeof(Text)))[0] = text_of(tag, self.pairs)

    def __dealloc__(self):
        free(self.given.data)
        free(self.acts_as.data)
        free(self.feats.data)
        free(self.spellings.data)
        free(self.tag_sets.data)
        free(self.allowed_tags.data)
        release(&self.scratch)

    def parse(self, Engine engine not None, tuple batches not None, constraints, bint functions):
        """`constraints` are those of the dependencies and of the constituents."""
        cdef bytes memory = bytes(len(batches) * sizeof(void*))
        cdef void** all = <void**> <char*> memory
        cdef Py_ssize_t count = len(batches), i
        for i in range(count):
            (<Batch?> batches[i]).names, all[i] = self.names, <void*> batches[i]
        self.work.arc_constraints, self.work.span_constraints = constraints
        with nogil:
            self.run(engine, all, count, ~((not functions) << <int> FUNCTION))

    def surprisals(self, str layer):
        """The surprisals from which the last run computed that layer's confidence: [items,
        N_SURPRISALS]."""
        cdef Confidence confidence = self.arcs if layer == "dependencies" else self.phrases
        cdef size_t size = confidence.count * N_SURPRISALS * sizeof(float)
        cdef bytes copy = (<const char*> confidence.surprisals)[:size]
        return np.frombuffer(copy, np.float32).reshape(-1, N_SURPRISALS)

    cdef int run(
        self, Engine engine, void** batches, Py_ssize_t n, uint32_t wanted
    ) except -1 nogil:
        cdef Py_ssize_t n_sentences = 0, n_words = 0, number, i
        cdef int32_t known[KNOWN_SETS][2]
        cdef uint32_t columns = 0
        cdef Row* row
        for number in range(n):
            n_words += (<Batch> batches[number]).n_words
            for i in range((<Batch> batches[number]).n_rows):
                row = (<Batch> batches[number]).row(i)
                # The engine takes no empty sentence.
                n_sentences += length(row.words) > 0
                columns |= row.has
        if not 0 < n_words < INT32_MAX // 32:
            return out_of_memory() if n_words else 0
        self.work.open(n_sentences, n_words)
        self.spellings.size = self.tag_sets.size = self.allowed_tags.size = n_sentences = 0
        for number in range(n):
            self.load(<Batch> batches[number], &n_sentences)
        cdef const uint8_t* spelling = self.spellings.data
        for i in range(1, n_words + 1):
            self.work.words[i].data = spelling
            spelling += self.work.words[i].size
        if columns & (1 << <int> UPOS | 1 << <int> XPOS):
            memset(known, -1, sizeof(known))
            for number in range(n):
                self.load_tags(<Batch> batches[number], &known[0][0])
            self.work.tag_sets = <int32_t*> self.tag_sets.data
            self.work.allowed_tags = self.allowed_tags.data
        engine.run(self.work)
        if self.arcs is not None:
            self.arcs.run(self.work)
        if self.phrases is not None:
            self.phrases.run(self.work)
        n_sentences = 0
        for number in range(n):
            (<Batch> batches[number]).computed = self.columns & wanted
            for i in range((<Batch> batches[number]).n_rows):
                row = (<Batch> batches[number]).row(i)
                if length(row.words):
                    self.store(<Batch> batches[number], row, n_sentences)
                    n_sentences += 1
        return 0

    cdef int load(self, Batch batch, Py_ssize_t* n_sentences) except -1 nogil:
        cdef Text* words = self.work.words + self.work.starts[n_sentences[0]] + 1
        cdef Py_ssize_t start, i
        cdef Text form
        for i in range(batch.n_words):
            form, start = batch.cell(FORM, i), self.spellings.size
            if not add_checked(&self.spellings, form, 0, c"&", 0):
                self.normalizer.read_word(form)
                self.spellings.size = start
                add(&self.spellings, self.normalizer.plain)
            words[i].size = self.spellings.size - start
        start = self.work.starts[n_sentences[0]]
        for i in range(batch.n_rows):
            if length(batch.row(i).words):
                n_sentences[0] += 1
                self.work.starts[n_sentences[0]] = start + batch.row(i).words.end
        return 0

    cdef int load_tags(self, Batch batch, int32_t* known) except -1 nogil:
        # `known` caches the set of allowed tags for each given pair of tags: a hash, and the set's
        # number.
        cdef Py_ssize_t n_tags = self.given.size // (2 * sizeof(Text)), number, word
        cdef Text upos, xpos
        cdef uint64_t key
        cdef int32_t* slot
        for number in range(batch.n_rows):
            for word in range(batch.row(number).words.start, batch.row(number).words.end):
                upos = given_tag(batch, batch.row(number), UPOS, word)
                xpos = given_tag(batch, batch.row(number), XPOS, word)
                key = 3 * hash_bytes(upos)
                key += hash_bytes(xpos)
                slot = known + 2 * (key % KNOWN_SETS)
                if slot[1] < 0 or slot[0] != <int32_t> (key >> 32):
                    slot[0], slot[1] = key >> 32, self.allowed_tags.size // n_tags
                    self.allow(upos, xpos)
                (<int32_t*> extend(&self.tag_sets, sizeof(int32_t)))[0] = (
                    -1 if is_blank(upos) and is_blank(xpos) else slot[1]
                )
        return 0

    cdef int allow(self, Text upos, Text xpos) except -1 nogil:
        # Adds a set of allowed tags: those that agree with both. For a pair that the model lacks,
        # it has those with the same UPOS, or else with the same XPOS, or else all.
        cdef Py_ssize_t n_tags = self.given.size // (2 * sizeof(Text)), tag
        cdef uint8_t* allowed = <uint8_t*> extend(&self.allowed_tags, n_tags)
        cdef const Text* known = <Text*> self.given.data
        cdef int best = 0
        for tag in range(n_tags):
            allowed[tag] = 2 * (is_blank(upos) or equal(upos, known[2 * tag])) + (
                is_blank(xpos) or equal(xpos, known[2 * tag + 1])
            )
            best = max(best, allowed[tag])
        for tag in range(n_tags):
            allowed[tag] = allowed[tag] == best
        return 0

    cdef int store(self, Batch batch, Row* row, Py_ssize_t sentence) except -1 nogil:
        cdef int32_t first = self.work.starts[sentence] + 1
        cdef const states.State* state = &self.work.dependencies.states[sentence]
        cdef Py_ssize_t count = length(row.words), at = row.words.start, i
        cdef uint32_t computed = batch.computed
        if computed >> <int> PRETERMINAL & 1:
            self.store_tags(batch, row, first, PRETERMINAL, XPOS)
        if computed >> <int> UPOS & 1:
            self.store_tags(batch, row, first, UPOS, UPOS)
        if computed >> <int> XPOS & 1:
            self.store_tags(batch, row, first, XPOS, XPOS)
        for i in range(count if computed >> <int> FEATS & 1 else 0):
            batch.columns[<int> FEATS][at + i] = (
                self.names.ids[<int> FEATS][self.work.feats[first + i]]
            )
        for i in range(count if computed >> <int> ENTITY & 1 else 0):
            batch.columns[<int> ENTITY][at + i] = (
                self.names.ids[<int> ENTITY][self.work.entities[first + i]]
            )
        for i in range(count if computed >> <int> HEAD & 1 else 0):
            batch.columns[<int> HEAD][at + i] = state.nodes[i + 1].link[<int> states.HEAD]
            batch.columns[<int> DEPREL][at + i] = (
                self.names.ids[<int> DEPREL][state.nodes[i + 1].label]
            )
        # Without a swap no arcs cross. A head that the caller gave stays.
        if computed >> <int> HEAD & 1 and state.n_swaps and self.punct >= 0:
            if self.work.arc_constraints is None:
                uncross(
                    batch.columns[<int> HEAD] + at - 1, batch.columns[<int> DEPREL] + at - 1,
                    self.punct, count,
                    <int32_t*> reserve(&self.scratch, 3 * (count + 1) * sizeof(int32_t)),
                )
        for i in range(count if computed >> <int> CONFIDENCE & 1 else 0):
            batch.columns[<int> CONFIDENCE][at + i] = batch.add_real(
                self.arcs.values[first - 1 + i]
            )
        if computed >> <int> LEMMA & 1:
            self.store_lemmas(batch, row, first)
        if computed >> <int> PHRASE & 1:
            self.store_phrases(batch, row, sentence)
        row.has |= computed
        if computed >> <int> FEATS & 1 and self.fixed >= 0:
            self.store_external_tags(batch, row, first, state)
        return self.enhancer.run(batch, row) if computed >> <int> DEPS & 1 else 0

    cdef int store_tags(
        self, Batch batch, const Row* row, int32_t first, int column, int given
    ) except -1 nogil:
        cdef const int32_t* tags = self.work.tags + first
        cdef const int32_t* ids = self.names.ids[column]
        cdef Py_ssize_t word
        for word in range(row.words.start, row.words.end):
            if is_blank(given_tag(batch, row, given, word)):
                batch.columns[column][word] = ids[tags[word - row.words.start] - 1]
            elif batch.columns[given][word] < 0 or column == given:
                batch.columns[column][word] = batch.columns[given][word]
            else:  # the two columns number their names differently
                batch.columns[column][word] = batch.add_string(batch.cell(given, word))
        return 0

    cdef int store_external_tags(
        self, Batch batch, const Row* row, int32_t first, const states.State* state
    ) except -1 nogil:
        cdef Py_ssize_t count = length(row.words), at, word
        cdef uint8_t* has_fixed = <uint8_t*> reserve(&self.scratch, count + 1)
        cdef Text tag, upos
        memset(has_fixed, 0, count + 1)
        for word in range(1, count + 1):
            if state.nodes[word].label == self.fixed:
                has_fixed[state.nodes[word].link[<int> states.HEAD]] = True
        for word in range(1, count + 1):
            at = row.words.start + word - 1
            tag = (<Text*> self.acts_as.data)[state.nodes[word].label]
            if tag.size:
                tag.size *= has_fixed[word]
                self.feats.size, upos = 0, given_tag(batch, row, UPOS, at)
                if is_blank(upos):  # without the layer "tags"
                    upos = (<Text*> self.given.data)[2 * (self.work.tags[first + word - 1] - 1)]
                with_external_tag(&self.feats, batch.cell(FEATS, at), tag, not equal(tag, upos))
                if not equal(since(&self.feats, 0), batch.cell(FEATS, at)):
                    batch.columns[<int> FEATS][at] = batch.add_string(since(&self.feats, 0))
        return 0

    cdef int store_lemmas(self, Batch batch, const Row* row, int32_t first) except -1 nogil:
        cdef const Text* words = self.work.words + first
        cdef const int32_t* tags = self.work.tags + first
        cdef int32_t count = length(row.words), source, i
        cdef bint shouted = shouts(words, count)
        cdef Text made
        # The embedder has stored each word's hash. Prefetching with it overlaps the cache misses.
        cdef const uint64_t* keys = <uint64_t*> self.work.scratch[<int> KEYS].data + first
        for i in range(count):
            prefetch(self.lemmatizer.dictionary.home(joined(keys[i], tags[i])))
        for i in range(count):
            source = self.lemmatizer.find(
                words[i], tags[i], self.work.lemmas[first + i], shouted, &self.scratch, &made
            )
            if source < NOT_FOUND:
                source = self.lemmatizer.contractions.choose(
                    NOT_FOUND - 1 - source, words, tags, count, i
                )
            elif source == MADE:
                source = batch.columns[<int> FORM][row.words.start + i]
                if not equal(made, batch.text(FORM, source)):
                    source = batch.add_string(made)
            batch.columns[<int> LEMMA][row.words.start + i] = source
        return 0

    cdef int store_phrases(self, Batch batch, Row* row, Py_ssize_t sentence) except -1 nogil:
        cdef size_t first = self.work.phrases.starts[sentence]
        cdef Py_ssize_t count = self.work.phrases.starts[sentence + 1] - first, i
        cdef Phrase* found = self.work.phrases.items + first
        row.phrases.start = batch.phrases.size // sizeof(Constituent)
        row.phrases.end = row.phrases.start + count
        cdef Constituent* added = <Constituent*> extend(&batch.phrases, count * sizeof(Constituent))
        for i in range(count):
            added[i] = Constituent(
                self.names.ids[<int> PHRASE][found[i].label], NOTHING, found[i].start, found[i].end,
                found[i].parent, NAN,
            )
            if self.phrases is not None:
                added[i].confidence = self.phrases.values[first + i]
        if not batch.computed >> <int> FUNCTION & 1:
            return 0
        cdef Sentence tree
        cdef Text tag
        tree.n_words, tree.n_phrases = length(row.words), count
        tree.n_labels = self.symbols.shape[0]
        cdef Node* nodes = <Node*> reserve(
            &self.scratch, (1 + tree.n_words + count) * (sizeof(Node) + sizeof(int32_t))
        )
        tree.words, tree.phrases = self.work.words + self.work.starts[sentence] + 1, found
        tree.tags = <int32_t*> (nodes + 1 + tree.n_words + count)
        tree.symbols = tree.tags + tree.n_words
        for i in range(tree.n_words):
            tag = batch.cell(PRETERMINAL, row.words.start + i)
            tree.tags[i] = self.functions.features.symbol_of(tag)
        for i in range(count):
            tree.symbols[i] = self.symbols[found[i].label]
        self.functions.tag(nodes, &tree)
        for i in range(count):
            added[i].function = self.names.ids[<int> FUNCTION][
                0 if self.is_tagged[found[i].label % tree.n_labels]
                else found[i].label // tree.n_labels
            ]
        return 0
