cimport cython
from libc.string cimport memchr, memcpy, memmove, memset

from srcy._core.text.casing cimport GROWTH, LOWER, recase
from srcy._core.text.lexicon cimport hash_bytes
from srcy._runtime.memory cimport release, reserve
from srcy._runtime.vector cimport equal

from .endings cimport continues, ending_of, growth, replaced

cdef enum:
    # In bytes. A shorter lemma, of another UPOS or at the end of a word, often matches by chance.
    SHORTEST_CONVERSION = 3
    SHORTEST_HEAD = 4


cpdef bytes expanded(str packed):
    """Decodes the result of `srcy.model.lemma_lexicon.packed` to UTF-8 lines, with their line
    breaks."""
    cdef bytes source = packed.encode("utf-8", "surrogatepass") + b"\n"
    cdef bytearray result = bytearray(len(source) + 9 * source.count(b"\n"))
    cdef const char* at = source
    cdef const char* last = at + len(source)
    cdef const char* end
    cdef char* out = result
    cdef Py_ssize_t size = 0, previous = 0, shared
    while at < last:
        end = <const char*> memchr(at, c"\n", last - at)
        if end > at:
            shared = max(0, min(at[0] - c"0", 9, size - previous - 1))
            memcpy(out + size, out + previous, shared)
            memcpy(out + size + shared, at + 1, end - at)
            previous, size = size, size + shared + (end - at)
        at = end + 1
    return out[:size]


@cython.final
cdef class LemmaTable:
    def __init__(self, list by_upos not None):
        """Each UPOS has packed lines: a lemma, or a form, a tab and its lemma."""
        cdef list parts = [expanded(packed) for packed in by_upos]
        self.owner = b"".join(parts)
        self.text = self.owner
        cdef const uint8_t* text = self.text
        cdef const uint8_t* line = text
        cdef const uint8_t* lemma
        cdef const uint8_t* part_end = text
        cdef const uint8_t* end
        cdef uint8_t room[<int> GROWTH * <int> LONGEST]
        cdef int32_t upos, count = 0
        cdef int32_t* slot
        cdef Text key
        lines = self.owner.count(b"\n")
        self.mask = (2 << lines.bit_length()) - 1
        self.slots = <int32_t*> reserve(&self.buffers[0], (self.mask + 1) * sizeof(int32_t))
        memset(self.slots, 0, (self.mask + 1) * sizeof(int32_t))
        self.entries = <Entry*> reserve(&self.buffers[1], (lines + 1) * sizeof(Entry))
        self.entries[0] = Entry(0, 0, 0, 0)
        for upos, part in enumerate(parts):
            part_end += len(part)
            while line < part_end:
                end = <const uint8_t*> memchr(line, c"\n", part_end - line)
                lemma = <const uint8_t*> memchr(line, c"\t", end - line)
                key = Text(line, (end if lemma == NULL else lemma) - line)
                lemma = line if lemma == NULL else lemma + 1
                if key.size <= LONGEST and 0 < end - lemma <= LONGEST:
                    count += 1
                    self.entries[count] = Entry(
                        hash_bytes(recase(key, LOWER, room)), lemma - text, end - lemma, upos
                    )
                    slot = self.slot(self.entries[count].key, upos)
                    slot[0] = slot[0] or count
                line = end + 1

    def __dealloc__(self):
        release(&self.buffers[0])
        release(&self.buffers[1])

    cdef int32_t* slot(self, uint64_t key, int32_t upos) noexcept nogil:
        cdef size_t at = key & self.mask
        cdef const Entry* entry
        while self.slots[at]:
            entry = &self.entries[self.slots[at]]
            if entry.key == key and upos in (ANY_UPOS, entry.upos):
                break
            at = (at + 1) & self.mask
        return &self.slots[at]

    cdef Text find(self, Text key, int32_t upos) noexcept nogil:
        cdef const Entry* entry = &self.entries[self.slot(hash_bytes(key), upos)[0]]
        return Text(self.text + entry.start, entry.size)


@cython.final
cdef class KnownLemmas:
    def __init__(self, list lemmas not None, list irregular not None, list paradigms not None):
        """The lists are by UPOS, and by tag: its UPOS, whether it is inflected, and its endings."""
        cdef Py_ssize_t tag, count = sum([len(changes) for _, _, changes in paradigms])
        cdef Ending* endings = <Ending*> reserve(&self.buffers[0], count * sizeof(Ending))
        self.paradigms = <Paradigm*> reserve(&self.buffers[1], len(paradigms) * sizeof(Paradigm))
        self.lemmas, self.irregular, self.keep = LemmaTable(lemmas), LemmaTable(irregular), []
        for tag, (upos, inflected, changes) in enumerate(paradigms):
            self.paradigms[tag] = Paradigm(upos, inflected, endings, 0)
            for change in changes:
                endings[0] = ending_of(change, self.keep)
                if growth(endings[0]) <= LONGEST:
                    self.paradigms[tag].n_endings += 1
                    endings += 1

    def __dealloc__(self):
        release(&self.buffers[0])
        release(&self.buffers[1])

    cdef bint is_usual(self, Ending ending, int32_t tag) noexcept nogil:
        cdef const Paradigm* paradigm = &self.paradigms[tag]
        cdef const Ending* usual
        cdef Py_ssize_t i
        for i in range(paradigm.n_endings):
            usual = &paradigm.endings[i]
            if equal(usual.old, ending.old) and equal(usual.new, ending.new):
                if equal(usual.edits, ending.edits):
                    return True
        return False

    cdef Text known(
        self, Text word, int32_t tag, int32_t upos, Ending predicted, uint8_t* room
    ) noexcept nogil:
        cdef const Paradigm* paradigm = &self.paradigms[tag]
        cdef Text lemma = replaced(word, predicted, room), irregular
        cdef bint is_lemma = self.lemmas.find(word, upos).size > 0
        cdef bint changes = lemma.size > 0 and not equal(lemma, word)
        cdef Py_ssize_t i
        if is_lemma and not paradigm.inflected and not (changes and self.is_usual(predicted, tag)):
            return word
        irregular = self.irregular.find(word, paradigm.upos)
        if irregular.size:
            return recase(irregular, LOWER, room)
        # A rare rule that leads from one lemma to another is an accident: `beat` is not `bead`.
        if changes and self.lemmas.find(lemma, upos).size:
            if not is_lemma or self.is_usual(predicted, tag):
                return lemma
        if paradigm.inflected or not is_lemma:
            for i in range(paradigm.n_endings):
                lemma = replaced(word, paradigm.endings[i], room)
                if lemma.size > 1 and self.lemmas.find(lemma, upos).size:
                    return lemma
        return Text(word.data, word.size if is_lemma else 0)

    cdef Text best(self, Text word, int32_t tag, Ending predicted, uint8_t* room) noexcept nogil:
        cdef const Paradigm* paradigm = &self.paradigms[tag]
        cdef Text lemma = self.known(word, tag, paradigm.upos, predicted, room), head
        cdef Py_ssize_t cut
        if lemma.size:
            return lemma
        if paradigm.inflected:
            # A new word is often a known one in another UPOS, or ends in one: `texted`, `co-wrote`.
            lemma = self.known(word, tag, ANY_UPOS, predicted, room)
            if lemma.size >= SHORTEST_CONVERSION:
                return lemma
            for cut in range(1, word.size - SHORTEST_HEAD):
                if continues(word.data, cut):
                    continue
                head = Text(word.data + cut, word.size - cut)
                lemma = self.known(head, tag, paradigm.upos, predicted, room)
                if SHORTEST_HEAD <= lemma.size <= 2 * LONGEST and not equal(lemma, head):
                    memmove(room + cut, lemma.data, lemma.size)
                    memcpy(room, word.data, cut)
                    return Text(room, cut + lemma.size)
        lemma = replaced(word, predicted, room)
        return lemma if lemma.size and self.is_usual(predicted, tag) else word
