"""A tree as the decoder leaves it. Its nodes are made only for a caller who looks at them."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SetItem

from srcy._runtime.string_builder cimport StringBuilder, utf8
from srcy._runtime.untracked cimport untracked

from array import array

from .node import Tree, rules_of, with_rules
from .spelling import TOP, escape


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


cdef int add_item(StringBuilder text, str item) except -1:
    cdef Py_ssize_t size, i
    cdef const char* data = utf8(item, &size)
    cdef bint plain = size > 0
    for i in range(size):
        plain &= c" " < data[i] <= c"~" and data[i] not in b"()\\"
    return text.add(data, size) if plain else text.add_str(escape(item))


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
                    child = finished[depth - 1 - i]
                    Py_INCREF(child)
                    PyTuple_SetItem(children, i, child)
                depth -= count - 1
                finished[depth - 1] = node(
                    self.labels[phrase.label], untracked(children), word, ends[depth - 1], None,
                    None if self.confidences is None else self.confidences[left],
                )
        return finished[0]

    def to_brackets(self):
        """What `Tree.to_brackets` gives for the built tree."""
        cdef const Phrase* phrases = <const Phrase*> <const char*> self.phrases
        cdef Py_ssize_t count = len(self.phrases) // sizeof(Phrase), opened = 0, word
        cdef int32_t innermost = -1
        cdef bint wrapped = count == 0 or self.labels[phrases[0].label] != TOP
        cdef StringBuilder text = StringBuilder.__new__(StringBuilder)
        if wrapped:
            text.add_str(f" ({TOP}")
        for word in range(len(self.words)):
            while opened < count and phrases[opened].start == word:
                text.add(b" (", 2)
                add_item(text, self.labels[phrases[opened].label])
                innermost = opened
                opened += 1
            text.add(b" (", 2)
            add_item(text, self.tags[word])
            text.add(b" ", 1)
            add_item(text, self.words[word])
            text.add(b")", 1)
            while innermost >= 0 and phrases[innermost].end == word + 1:
                text.add(b")", 1)
                innermost = phrases[innermost].parent
        if wrapped:
            text.add(b")", 1)
        return text.since(1)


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
