# cython: language_level=3
"""Who does what to whom: subject-verb-object triples from a corpus, on several threads."""

cimport cython
from cython.parallel cimport prange, threadid
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

cimport srcy.capi as capi
from srcy.capi cimport Phrase, Sentence, Span

from contextlib import ExitStack
from unicodedata import normalize

from srcy.capi import WorkspaceOwner

# Bytes of text for one call: about a batch of prose. Larger chunks leave threads idle at the end.
cdef Py_ssize_t CHUNK = 1 << 15


cdef struct Triple:
    Py_ssize_t text
    Span subject, verb, target    # bytes of the corpus


@cython.final
cdef class Corpus:
    """Texts end to end in one buffer, as srcy takes them."""

    cdef bytes encoded
    cdef const char* data
    cdef Py_ssize_t size
    cdef vector[Span] texts
    cdef vector[Span] chunks    # runs of texts

    def __cinit__(self, texts):
        if isinstance(texts, str):
            raise TypeError("give a list of texts, not one str")
        parts = [normalize("NFC", text).encode() for text in texts]
        self.encoded = b"".join(parts)
        self.data = self.encoded
        cdef Py_ssize_t i, first = 0
        for i, part in enumerate(parts):
            self.texts.push_back(Span(self.size, self.size + len(part)))
            self.size += len(part)
            if self.size - self.texts[first].start >= CHUNK or i + 1 == len(parts):
                self.chunks.push_back(Span(first, i + 1))
                first = i + 1

    cdef str text(self, Span span):
        return self.data[span.start:span.end].decode("utf-8")


@cython.final
cdef class Worker:
    """What one thread needs: a workspace, arrays for srcy to fill, and the triples so far."""

    cdef object owner    # keeps the workspace alive
    cdef capi.Workspace* workspace
    cdef int32_t verb, nsubj, obj, noun_phrase
    cdef capi.Output out    # zeroed, like every field of a cdef class
    cdef vector[Sentence] sentences
    cdef vector[Span] offsets
    cdef vector[int32_t] upos, heads, deprels
    cdef vector[Phrase] phrases
    cdef vector[Triple] triples

    def __cinit__(self, owner):
        self.owner = owner
        self.workspace = capi.workspace_of(owner)
        self.verb = capi.id_of(self.workspace, capi.UPOS, "VERB")
        self.nsubj = capi.id_of(self.workspace, capi.DEPRELS, "nsubj")
        self.obj = capi.id_of(self.workspace, capi.DEPRELS, "obj")
        self.noun_phrase = capi.id_of(self.workspace, capi.PHRASE_LABELS, "NP")

    cdef int make_room(
        self, Py_ssize_t sentences, Py_ssize_t words, Py_ssize_t phrases
    ) except -1 nogil:
        # One place more, as an empty vector is NULL, and that would leave the array out.
        self.sentences.resize(sentences + 1)
        self.offsets.resize(words + 1)
        self.upos.resize(words + 1)
        self.heads.resize(words + 1)
        self.deprels.resize(words + 1)
        self.phrases.resize(phrases + 1)
        self.out.sentences, self.out.sentence_capacity = self.sentences.data(), sentences
        self.out.offsets, self.out.word_capacity = self.offsets.data(), words
        self.out.upos = self.upos.data()
        self.out.heads, self.out.deprels = self.heads.data(), self.deprels.data()
        self.out.phrases, self.out.phrase_capacity = self.phrases.data(), phrases
        return 0

    cdef int parse(self, Corpus corpus, Span chunk) except -1 nogil:
        # A guess that suits prose. If it falls short, srcy says what is needed.
        cdef Py_ssize_t size = corpus.texts[chunk.end - 1].end - corpus.texts[chunk.start].start
        self.make_room(size // 16, size // 3, size // 3)
        while True:
            status = capi.parse_texts(
                self.workspace, corpus.data, corpus.size,
                &corpus.texts[chunk.start], chunk.end - chunk.start, &self.out,
            )
            if status != capi.NEEDS_ROOM:
                break
            self.make_room(self.out.sentence_count, self.out.word_count, self.out.phrase_count)
        if status != capi.OK:
            with gil:
                raise ValueError(capi.status_message(status).decode("utf-8"))
        return 0

    cdef int find_triples(self, Corpus corpus, Span chunk) except -1 nogil:
        cdef const Sentence* sentence
        cdef Py_ssize_t i, subject, verb, target
        self.parse(corpus, chunk)
        for i in range(self.out.sentence_count):
            sentence = &self.sentences[i]
            for target in range(sentence.words.start, sentence.words.end):
                if self.deprels[target] != self.obj or self.heads[target] == 0:
                    continue
                verb = sentence.words.start + self.heads[target] - 1
                if self.upos[verb] != self.verb:
                    continue
                for subject in range(sentence.words.start, sentence.words.end):
                    if (
                        self.deprels[subject] == self.nsubj
                        and self.heads[subject] == self.heads[target]
                    ):
                        self.triples.push_back(Triple(
                            chunk.start + sentence.item,
                            self.argument(sentence, subject, verb),
                            self.offsets[verb],
                            self.argument(sentence, target, verb),
                        ))
        return 0

    cdef Span argument(
        self, const Sentence* sentence, Py_ssize_t word, Py_ssize_t verb
    ) noexcept nogil:
        # The smallest noun phrase that holds the word but not its verb, or else the word alone.
        # Phrases are in pre-order, so the smallest comes last.
        cdef Span found = self.offsets[word]
        cdef Py_ssize_t i, start, end
        for i in range(sentence.phrases.start, sentence.phrases.end):
            start = sentence.words.start + self.phrases[i].start
            end = sentence.words.start + self.phrases[i].end
            if self.phrases[i].label == self.noun_phrase:
                if start <= word < end and not start <= verb < end:
                    found = Span(self.offsets[start].start, self.offsets[end - 1].end)
        return found

    cdef str name(self, capi.Inventory inventory, int32_t id):
        return capi.name_of(self.workspace, inventory, id).decode("utf-8")


def extract(parser, texts, int threads=1):
    """For each text, a list of (subject, verb, object)."""
    if not 1 <= threads <= 64:
        raise ValueError("threads must be from 1 to 64")
    cdef Corpus corpus = Corpus(texts)
    cdef vector[void*] by_thread    # a Python list cannot be read without the GIL
    cdef Worker worker
    cdef Py_ssize_t i, n_chunks = corpus.chunks.size()
    with ExitStack() as stack:
        workers = [Worker(stack.enter_context(WorkspaceOwner(parser))) for _ in range(threads)]
        for worker in workers:
            by_thread.push_back(<void*> worker)
        for i in prange(n_chunks, nogil=True, num_threads=threads, schedule="dynamic"):
            (<Worker> by_thread[threadid()]).find_triples(corpus, corpus.chunks[i])

    found = [[] for _ in range(corpus.texts.size())]
    for worker in workers:
        for triple in worker.triples:
            found[triple.text].append(
                (corpus.text(triple.subject), corpus.text(triple.verb), corpus.text(triple.target))
            )
    return found


def trees(parser, texts):
    """What the triples are read from: for each text, a list of (words, phrases).

    A word is (token, UPOS, head, relation), and a phrase is (label, start, end, parent).
    """
    cdef Corpus corpus = Corpus(texts)
    cdef Worker worker
    cdef Sentence sentence
    cdef Py_ssize_t i, j
    found = [[] for _ in range(corpus.texts.size())]
    if not found:
        return found
    with WorkspaceOwner(parser) as owner:
        worker = Worker(owner)
        with nogil:
            worker.parse(corpus, Span(0, corpus.texts.size()))
    for i in range(worker.out.sentence_count):
        sentence = worker.sentences[i]
        words, phrases = [], []
        for j in range(sentence.words.start, sentence.words.end):
            words.append((
                corpus.text(worker.offsets[j]), worker.name(capi.UPOS, worker.upos[j]),
                worker.heads[j], worker.name(capi.DEPRELS, worker.deprels[j]),
            ))
        for j in range(sentence.phrases.start, sentence.phrases.end):
            phrase = worker.phrases[j]
            label = worker.name(capi.PHRASE_LABELS, phrase.label)
            phrases.append((label, phrase.start, phrase.end, phrase.parent))
        found[sentence.item].append((words, phrases))
    return found
