"""A tree as the decoder leaves it. Its nodes are made only for a caller who looks at them."""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_New
from libc.math cimport NAN, isnan
from libc.stdint cimport uint8_t
from libc.stdlib cimport free

from srcy._core.batch.batch cimport (
    FORM,
    FUNCTION,
    NOTHING,
    PHRASE,
    PRETERMINAL,
    Constituent,
    Slice,
    has,
    length,
)
from srcy._core.text.spaces cimport is_plain
from srcy._runtime.filling cimport fill_tuple
from srcy._runtime.untracked cimport untracked
from srcy._runtime.vector cimport add, add_checked, add_str, decoded, equal, extend, put, since

from array import array

from .node import Tree, rules_of, with_rules
from .notation import escape


cdef extern from "Python.h":
    int Py_tp_descr_set
    void* PyType_GetSlot(type kind, int slot)
    object PyType_GenericAlloc(type kind, Py_ssize_t items)

ctypedef int (*Setter)(PyObject* slot, PyObject* owner, PyObject* value) noexcept

# Filling Tree's slots through their descriptors takes a quarter of the time of its __init__.
cdef type tree_type = Tree
cdef tuple slots = (Tree.label, Tree.children, Tree.start, Tree.end, Tree.word, Tree.confidence)
cdef Setter set_slot = <Setter> PyType_GetSlot(type(Tree.label), Py_tp_descr_set)


cdef inline object node(label, children, start, end, word, confidence):
    tree = PyType_GenericAlloc(tree_type, 0)
    set_slot(<PyObject*> slots[0], <PyObject*> tree, <PyObject*> label)
    set_slot(<PyObject*> slots[1], <PyObject*> tree, <PyObject*> children)
    set_slot(<PyObject*> slots[2], <PyObject*> tree, <PyObject*> start)
    set_slot(<PyObject*> slots[3], <PyObject*> tree, <PyObject*> end)
    set_slot(<PyObject*> slots[4], <PyObject*> tree, <PyObject*> word)
    set_slot(<PyObject*> slots[5], <PyObject*> tree, <PyObject*> confidence)
    return untracked(tree)


cdef Text top = Text(<const uint8_t*> b"TOP", 3)


cdef int add_escaped(Vector* out, Text item) except -1 with gil:
    return add_str(out, escape(decoded(item)))


cdef inline int add_item(Vector* out, Text item) except -1 nogil:
    if add_checked(out, item, c"*", c"\\", 0) and item.size:
        return 0
    out.size -= item.size
    return add_odd_item(out, item)


cdef int add_odd_item(Vector* out, Text item) except -1 nogil:
    cdef Py_ssize_t i
    if not is_plain(item, c"!") or item.data[item.size - 1] == c"\\":
        return add_escaped(out, item)
    for i in range(item.size):
        if item.data[i] in b"()":
            put(out, b"-LRB-" if item.data[i] == c"(" else b"-RRB-")
        else:
            add(out, Text(item.data + i, 1))
    return 0


cdef int add_share(
    Vector* out, Batch batch, const Row* row, Walk* walk, int32_t word, bint leaf
) except -1 nogil:
    cdef const Constituent* phrases = batch.phrase(row.phrases.start)
    cdef Py_ssize_t count = length(row.phrases)
    if word == 0:
        # A TOP root over several trees is itself the outer bracket.
        walk.opened = count > 0 and equal(batch.text(PHRASE, phrases.label), top)
        walk.innermost = walk.opened - 1
        put(out, b"(")
        add(out, walk.root)
    while walk.opened < count and phrases[walk.opened].start == word:
        put(out, b" (") if leaf else put(out, b"(")
        add_item(out, batch.text(PHRASE, phrases[walk.opened].label))
        if phrases[walk.opened].function != NOTHING:
            add(out, batch.text(FUNCTION, phrases[walk.opened].function))
        walk.innermost = walk.opened
        walk.opened += 1
    if leaf:
        put(out, b" (")
        add_item(out, batch.cell(PRETERMINAL, row.words.start + word))
        put(out, b" ")
        add_item(out, batch.cell(FORM, row.words.start + word))
    put(out, b")") if leaf else put(out, b"*")
    while walk.innermost >= 0 and phrases[walk.innermost].end == word + 1:
        put(out, b")")
        walk.innermost = phrases[walk.innermost].parent
    if word + 1 == length(row.words) and not (
        count > 0 and equal(batch.text(PHRASE, phrases.label), top)
    ):
        put(out, b")")
    return 0


cdef FlatTree tree_in(Batch batch, const Row* row, tuple words):
    cdef FlatTree tree = FlatTree.__new__(FlatTree)
    cdef const Constituent* source = batch.phrase(row.phrases.start)
    cdef Py_ssize_t count = length(row.phrases), i
    tree.phrases = PyBytes_FromStringAndSize(NULL, count * sizeof(Phrase))
    cdef Phrase* phrases = <Phrase*> <char*> tree.phrases
    for i in range(count):
        phrases[i] = Phrase(source[i].label, source[i].start, source[i].end, source[i].parent)
        phrases[i].label += max(source[i].function, 0) * batch.names.counts[<int> PHRASE]
    if count and not isnan(source.confidence):
        tree.confidences = [source[i].confidence for i in range(count)]
    tree.labels = batch.names.tagged if has(row, FUNCTION) else batch.names.strings[PHRASE]
    tree.rules, tree.words = batch.names.rules, untracked(words)
    tree.tags = untracked(tuple(batch.values(row, PRETERMINAL)))
    return tree


cdef int put_tree(Batch batch, Row* row, FlatTree tree) except -1:
    cdef const Phrase* source = <const Phrase*> <const char*> tree.phrases
    cdef Py_ssize_t count = len(tree.phrases) // sizeof(Phrase), i
    cdef Py_ssize_t first = batch.phrases.size // sizeof(Constituent)
    cdef Constituent* phrases = <Constituent*> extend(&batch.phrases, count * sizeof(Constituent))
    for i in range(count):
        confidence = None if tree.confidences is None else tree.confidences[i]
        phrases[i] = Constituent(
            batch.add_value(tree.labels[source[i].label]), NOTHING, source[i].start, source[i].end,
            source[i].parent, NAN if confidence is None else confidence,
        )
    row.phrases = Slice(first, first + count)
    row.has |= 1 << <int> PHRASE
    return batch.fill(row, PRETERMINAL, tree.tags if len(tree.tags) == length(row.words) else None)


@cython.final
@cython.no_gc
cdef class FlatTree:
    def build(self):
        """The tree as `Tree` nodes."""
        cdef const Phrase* phrases = <const Phrase*> <const char*> self.phrases
        cdef Py_ssize_t left = len(self.phrases) // sizeof(Phrase), word = len(self.words)
        cdef Py_ssize_t count, depth = 0, i
        cdef const Phrase* phrase
        # Going from right to left, a phrase's children are the finished nodes that end within it.
        cdef list finished = [None] * word, ends = [None] * word
        while word > 0:
            word -= 1
            end = word + 1
            finished[depth] = node(self.tags[word], (), word, end, self.words[word], None)
            if self.rules is not None:
                finished[depth] = with_rules(finished[depth], self.rules)
            ends[depth] = end
            depth += 1
            while left > 0 and phrases[left - 1].start == word:
                left -= 1
                phrase = &phrases[left]
                count = 1
                while <Py_ssize_t> ends[depth - count] < phrase.end:
                    count += 1
                children = PyTuple_New(count)
                for i in range(count):
                    fill_tuple(children, i, finished[depth - 1 - i])
                depth -= count - 1
                finished[depth - 1] = node(
                    self.labels[phrase.label], untracked(children), word, ends[depth - 1], None,
                    None if self.confidences is None else self.confidences[left],
                )
        return finished[0]

    def to_brackets(self):
        """What `Tree.to_brackets` gives for the built tree."""
        cdef Batch batch = Batch.__new__(Batch)
        cdef Row* row = batch.add_row(len(self.words))
        cdef Vector out = Vector(NULL, 0, 0)
        cdef Walk walk = Walk(top, 0, 0)
        cdef int32_t word
        batch.fill(row, FORM, self.words)
        put_tree(batch, row, self)
        try:
            for word in range(len(self.words)):
                add_share(&out, batch, row, &walk, word, True)
            return decoded(since(&out, 0))
        finally:
            free(out.data)


def flattened(tree):
    """The `FlatTree` of some nodes. A phrase with no words is left out."""
    cdef FlatTree flat = FlatTree.__new__(FlatTree)
    cdef list stack = [tree], words = [], tags = [], confidences = []
    cdef dict labels = {}
    cdef Py_ssize_t innermost = -1, at
    rows = array("i")
    while stack:
        item = stack.pop()
        if item is None:  # closes a phrase
            at = 4 * innermost
            rows[at + 2], innermost = len(words), rows[at + 3]
            if rows[at + 1] == len(words):
                del rows[at:]
                confidences.pop()
        elif item.word is None:
            rows.extend((labels.setdefault(item.label, len(labels)), len(words), 0, innermost))
            innermost = len(confidences)
            confidences.append(item.confidence)
            stack.append(None)
            stack += reversed(item.children)
        else:
            words.append(item.word)
            tags.append(item.label)
    flat.phrases, flat.labels = rows.tobytes(), tuple(labels)
    flat.words, flat.tags, flat.rules = tuple(words), tuple(tags), rules_of(tree)
    flat.confidences = confidences if confidences.count(None) < len(confidences) else None
    return flat
