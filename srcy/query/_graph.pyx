"""A sentence's constituency or dependency tree, as an array of linked nodes."""

cimport cython
from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from libc.stdlib cimport free, realloc

from srcy._core.batch.batch cimport DEPS, HEAD, PHRASE, has, length
from srcy.query._slots cimport Slots, in_slot, prefetch_tree, slot_of
from srcy.tree._flat cimport Phrase, tree_in

from srcy._core.batch.layers import COLUMNS
from srcy.grammar.dependencies import enhanced_arcs
from srcy.grammar.entities import OUTSIDE
from srcy.grammar.head_rules import carried
from srcy.grammar.labels import base_label
from srcy.sentence import Sentence
from srcy.sentence.checks import checked_heads, error_in
from srcy.sentence.entities import entity_tags
from srcy.tree import TOP, Tree
from srcy.tree.node import rules_of

# Farther than any two nodes are apart, and small enough to add to an index.
FAR = 1 << 29

cdef type tree_type = Tree
sample = Tree("label", (None,), word="word")
cdef Slots slots = Slots(
    slot_of(sample, sample.label), slot_of(sample, sample.word), slot_of(sample, sample.children)
)
# The outer node's label. It matches both TOP and ROOT, unlike a word with one of those forms.
OUTER = "\0outer"
cdef str outer = OUTER
cdef dict layers = {column.name: column.layer for column in COLUMNS}
cdef dict numbers = {column.name: number for number, column in enumerate(COLUMNS)}


cdef int32_t following(const Node* nodes, int32_t node, int32_t top, int32_t* depth) noexcept:
    """The next node under `top` in pre-order."""
    if nodes[node].first == NONE:
        return after(nodes, node, top, depth)
    depth[0] += 1
    return nodes[node].first


cdef bint featureless(sentence) except -1:
    """Whether FEATS is None only because every cell was blank, as in a treebank's "Thanks!"."""
    return sentence._origin is not None and sentence.lemmas is not None


cdef inline object field(Py_ssize_t slot, tree):
    cdef bint is_tree = PyObject_TypeCheck(tree, <PyTypeObject*> tree_type)
    if not is_tree or in_slot(<PyObject*> tree, slot) == NULL:
        raise TypeError(f"a tree must be made of whole srcy.Tree nodes, not of {type(tree)}")
    return <object> in_slot(<PyObject*> tree, slot)


cdef inline list as_list(column):
    return column if type(column) is list else list(column)


cdef lacking(sentence, what, layer):
    advice = f": parse it with the layer `{layer}`" if layer else ""
    return error_in(sentence, f"the pattern needs the sentence's {what}{advice}")


@cython.final
cdef class Graph:
    def __cinit__(self, str layer, tuple column_names=(), tuple tests=()):
        """`layer` is "constituents", "dependencies", "enhanced", or None for words alone."""
        self.of_phrases, self.needs_heads = layer == "constituents", layer == "dependencies"
        self.of_arcs = layer == "enhanced"
        self.column_names, self.columns = column_names, [None] * max(1, len(column_names))
        self.trees = []
        self.labels = Labels(tuple([test.read for test in tests]))
        self.initials = tuple([
            test.initials if test.initials and test.initials.isascii() else None for test in tests
        ])

    def __dealloc__(self):
        free(self.nodes)
        free(self.words)

    def depth(self, sentence):
        """The most nodes on a path down from a root."""
        cdef int32_t root, node, depth, deepest = 0
        self.load(sentence)
        if self.unlinked is not None:
            self.link()
        for root in range(self.size):
            node, depth = root if self.nodes[root].parent == NONE else NONE, 1
            while node != NONE:
                deepest = max(deepest, depth)
                node = following(self.nodes, node, root, &depth)
        return deepest

    cdef int load(self, sentence) except -1:
        if not isinstance(sentence, Sentence):
            raise TypeError(f"a pattern searches sentences, not a {type(sentence).__name__}")
        cdef Py_ssize_t size = len(sentence.words), i
        self.size, self.n_words, self.has_trees, self.unlinked = 0, 0, False, None
        self.labels.trim()
        if size == 0:
            return 0
        if self.of_phrases:
            tree = sentence._tree
            if tree is None:
                raise lacking(sentence, "constituency tree", "constituents")
            self.tree, self.find_head = tree, None
            self.columns[0] = as_list(sentence.words)
            self.load_flat_tree(tree) if type(tree) is FlatTree else self.load_tree(tree)
            if self.n_words != size:
                raise error_in(sentence, f"the tree has {self.n_words} words, and not {size}")
            return 0
        if self.needs_heads and sentence.heads is None:
            checked_heads(sentence)
        self.unlinked = sentence if self.needs_heads else None
        self.add_words(size)
        for i, name in enumerate(self.column_names):
            column = list(map(str, range(1, size + 1))) if name == "id" else getattr(sentence, name)
            if name == "_ner":  # in CoNLL-U, a sentence with no entity has no note
                column = entity_tags(sentence) or (sentence._origin and [OUTSIDE] * size)
            if column is None and (name == "misc" or (name == "feats" and featureless(sentence))):
                column = ["_"] * size
            if column is None or len(column) != size:
                what = "entities" if name == "_ner" else f"`{name}`, one for each word"
                raise lacking(sentence, what, layers.get(name))
            self.columns[i] = as_list(column)
        if self.of_arcs:
            if sentence.deps is None or len(sentence.deps) != size:
                raise lacking(sentence, "enhanced dependencies", "enhanced")
            if not self.load_arcs(list(sentence.deps), sentence.heads, sentence.deprels):
                raise error_in(sentence, "a head in DEPS is no word's number: correct it")
        return 0

    cdef int load_row(self, Batch batch, const Row* row) except -1:
        cdef Py_ssize_t i
        self.size, self.n_words, self.has_trees, self.unlinked = 0, 0, False, None
        self.labels.trim()
        if self.of_phrases and not has(row, PHRASE) or self.needs_heads and not has(row, HEAD):
            return False
        for i, name in enumerate(("words",) if self.of_phrases else self.column_names):
            if name not in numbers or not has(row, numbers[name]):
                return False
            self.columns[i] = batch.values(row, numbers[name])
        if self.of_phrases:
            self.tree, self.find_head = tree_in(batch, row, tuple(self.columns[0])), None
            self.load_flat_tree(self.tree)
            return True
        self.add_words(length(row.words))
        if self.of_arcs:
            return has(row, DEPS) and self.load_arcs(batch.values(row, DEPS), None, None)
        return not self.needs_heads or self.load_heads(batch.values(row, HEAD))

    cdef int add_words(self, Py_ssize_t size) except -1:
        cdef Py_ssize_t i
        while self.room < size:
            self.grow()
        for i in range(size):
            self.nodes[i] = Node(NONE, NONE, NONE, NONE, NONE, i, i + 1, NONE, UNKNOWN)
        self.size = self.n_words = size
        return 0

    cdef tuple place(self, int32_t node):
        """As match.Place."""
        cdef const Node* entry = &self.nodes[node]
        label = None
        if self.of_arcs:  # an arc stands for its dependent, as in a tree
            return entry.start, entry.start, entry.end, None, True
        if not is_word(entry):
            label = self.labels.strings[entry.label] if node else TOP
        elif self.of_phrases:
            label = self.columns[0][entry.start]
        return node, entry.start, entry.end, label, is_word(entry)

    cdef int32_t head(self, int32_t node) except -2:
        cdef Node* nodes = self.nodes
        cdef int32_t child = nodes[node].first, under
        if nodes[node].head != UNKNOWN:
            return nodes[node].head
        if child != nodes[node].last:
            labels = []
            while child != NONE:
                label, under = self.labels.strings[nodes[child].label], nodes[child].first
                is_tag = under == NONE or is_word(&nodes[under])
                labels.append(label if is_tag else base_label(label))
                child = nodes[child].next
            if self.find_head is None:
                rules = self.tree.rules if type(self.tree) is FlatTree else rules_of(self.tree)
                self.find_head = carried(rules).head_child
            child = nodes[node].first
            for _ in range(self.find_head(base_label(self.place(node)[3]), labels)):
                child = nodes[child].next
        nodes[node].head = child
        return child

    @cython.boundscheck(True)  # another thread may have shortened the sentence's list
    cdef int32_t read_word(self, int32_t test, int32_t column, int32_t word) except -2:
        label = (<list> self.columns[column])[word]
        cdef str initials = self.initials[test]
        cdef Py_UCS4 initial
        # A word that starts with an entity or a ligature has another initial when it is plain.
        if initials is not None and type(label) is str and len(<str> label) and (
            "&" != (<str> label)[0] < "\x80"
        ):
            for initial in initials:
                if initial == (<str> label)[0]:
                    break
            else:
                return NONE
        return self.labels.read(test, self.labels.id_of(label))

    cdef int grow(self) except -1:
        cdef size_t room = 2 * <size_t> self.room + 256
        cdef void* nodes = realloc(self.nodes, room * sizeof(Node)) if room < 1 << 29 else NULL
        if nodes != NULL:
            self.nodes = <Node*> nodes
        cdef void* words = realloc(self.words, room * sizeof(int32_t)) if nodes else NULL
        if words == NULL:
            raise MemoryError()
        self.trees += [None] * (room - self.room)
        self.words, self.room = <int32_t*> words, room
        return 0

    cdef int32_t add(self, int32_t parent, int32_t label) except -1:
        cdef int32_t node = self.size, word = self.n_words
        if node == self.room:
            self.grow()
        self.nodes[node] = Node(NONE, NONE, NONE, NONE, NONE, word, word, label, UNKNOWN)
        self.size += 1
        if parent != NONE:
            self.attach(node, parent)
        return node

    cdef void attach(self, int32_t node, int32_t parent) noexcept:
        cdef int32_t previous = self.nodes[parent].last
        self.nodes[node].parent, self.nodes[node].previous = parent, previous
        self.nodes[parent].last = node
        if previous == NONE:
            self.nodes[parent].first = node
        else:
            self.nodes[previous].next = node

    cdef int add_word(self, int32_t parent, tag) except -1:
        parent = self.add(parent, self.labels.id_of(tag))
        cdef int32_t node = self.add(parent, NONE)
        self.words[self.n_words] = node
        self.n_words += 1
        self.nodes[parent].end = self.nodes[node].end = self.n_words
        return 0

    cdef int load_tree(self, tree) except -1:
        prefetch_tree(tree, tree_type, slots)
        cdef bint wrapped = field(slots.label, tree) == TOP and field(slots.children, tree)
        cdef tuple children = tuple(field(slots.children, tree)) if wrapped else (tree,)
        cdef list above = []
        cdef int32_t parent = self.add(NONE, self.labels.id_of(outer)), done = 0
        self.trees[0], self.has_trees = tree if wrapped else None, True
        while True:
            if done == len(children):
                self.nodes[parent].end, self.nodes[parent].head = self.n_words, UNKNOWN
                if parent == 0:
                    return 0
                parent = self.nodes[parent].parent
                children, done = above.pop(), self.nodes[parent].head
                continue
            tree = children[done]
            done += 1
            if self.size == self.room:
                self.grow()
            self.trees[self.size - self.n_words] = tree
            label = field(slots.label, tree)
            if in_slot(<PyObject*> tree, slots.word) != <PyObject*> None:
                self.add_word(parent, label)
            else:
                above.append(children)
                self.nodes[parent].head = done  # borrowed while the phrase is open
                parent = self.add(parent, self.labels.id_of(label))
                children, done = tuple(field(slots.children, tree)), 0

    cdef int load_flat_tree(self, FlatTree tree) except -1:
        cdef const Phrase* phrases = <const Phrase*> <const char*> tree.phrases
        cdef Py_ssize_t count = len(tree.phrases) // sizeof(Phrase), word
        cdef Py_ssize_t opened = count > 0 and tree.labels[phrases[0].label] == TOP
        cdef int32_t parent = self.add(NONE, self.labels.id_of(outer))
        for word in range(len(tree.words)):
            while opened < count and phrases[opened].start == word:
                parent = self.add(parent, self.labels.id_of(tree.labels[phrases[opened].label]))
                self.nodes[parent].end = phrases[opened].end
                opened += 1
            self.add_word(parent, tree.tags[word])
            while parent > 0 and self.nodes[parent].end == word + 1:
                parent = self.nodes[parent].parent
        self.nodes[0].end = self.n_words
        return 0

    cdef int link(self) except -1:
        sentence, self.unlinked = self.unlinked, None
        if not self.load_heads(as_list(sentence.heads)):
            checked_heads(sentence)  # it names the fault
            raise error_in(sentence, "the sentence changed while it was searched")
        return 0

    @cython.boundscheck(True)
    cdef int load_arcs(self, list deps, heads, deprels) except -1:
        """Returns whether every head is valid. A word whose heads are all empty nodes gets its
        basic arc."""
        cdef int32_t word, arc
        for word in range(self.n_words):
            self.nodes[word].previous = self.size
            arcs = enhanced_arcs(deps[word])
            for head, label in arcs or zip((heads or ())[word : word + 1], (deprels or ())[word:]):
                if not 0 <= head <= self.n_words:
                    return False
                arc = self.add(head - 1, self.labels.id_of(label))
                self.nodes[arc].start, self.nodes[arc].end = word, word + 1
            self.nodes[word].next = self.size
        return True

    cdef int load_heads(self, list heads) except -1:
        """Returns whether the heads form one or more trees."""
        cdef int32_t word, node, depth = 0
        cdef Py_ssize_t head, reached = 0, size = self.size
        if len(heads) != size:
            return False
        for word in range(size):
            head = heads[word]
            if not 0 <= head <= size:
                return False
            if head:
                self.attach(word, head - 1)
        for word in range(size):
            node = word if self.nodes[word].parent == NONE else NONE
            while node != NONE:
                reached += 1
                node = following(self.nodes, node, word, &depth)
        return reached == size
