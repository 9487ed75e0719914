from libc.stdint cimport INT32_MAX, uint32_t
from libc.string cimport memset

from srcy._core.text.characters cimport classify, decode, fold
from srcy._core.text.lexicon cimport borrow

# The names in feature templates, in the order of the enums.
LINKS = (
    "parent", "left", "right", "first", "last", "head", "object", "main", "start", "end", "before",
    "after",
)
VALUES = (
    "label", "tag", "word", "stem", "suffix", "shape", "class1", "class2", "class3", "rule",
    "length", "side",
)


def word_key(str text not None):
    """The upper half of a word's feature value. It ignores case and the values of digits."""
    cdef Node nodes[2]
    cdef Text word
    cdef list keep = []
    borrow(text, &word, keep)
    memset(nodes, 0, sizeof(nodes))
    set_word(nodes, 1, 1, word, 0)
    return nodes[1].values[<int> WORD] >> 32


cdef void set_word(
    Node* nodes, int32_t number, int32_t n_words, Text word, int32_t tag
) noexcept nogil:
    cdef int32_t* links = nodes[number].links
    cdef uint64_t* values = nodes[number].values
    cdef uint64_t key = 1, suffix = 0
    cdef Py_ssize_t at = 0, count = 0
    cdef uint32_t code
    links[<int> MAIN] = links[<int> START] = links[<int> END] = number
    links[<int> BEFORE], links[<int> AFTER] = number - 1, number + 1 if number < n_words else 0
    while at < word.size:
        at += decode(word.data + at, word.size - at, &code)
        if count < 2:
            values[<int> SHAPE] = values[<int> SHAPE] << 8 | (classify(code) + 1)
        code = fold(code)
        key, suffix = mix(key, code), suffix << 32 | code
        if count < 4:
            values[<int> STEM] = key
        count += 1
    values[<int> LABEL] = values[<int> TAG] = tag
    values[<int> WORD], values[<int> SUFFIX] = key, suffix


cdef void set_classes(Node* word, int32_t packed) noexcept nogil:
    cdef int i
    for i in range(<int> N_CLASSES):
        word.values[<int> CLASS1 + i] = (packed >> i * CLASS_BITS) & ((1 << CLASS_BITS) - 1)


cdef void set_phrases(
    Node* nodes, int32_t n_words, const Phrase* phrases, int32_t n_phrases,
    const int32_t* symbols, const int32_t* ranks, Py_ssize_t n_columns,
) noexcept nogil:
    cdef int32_t first = n_words + 1, opened = 0, innermost = -1, word, symbol
    for word in range(n_words):
        while opened < n_phrases and phrases[opened].start == word:
            if innermost >= 0:
                adopt(nodes, first + innermost, first + opened)
            innermost = opened
            opened += 1
        if innermost >= 0:
            adopt(nodes, first + innermost, word + 1)
        while innermost >= 0 and phrases[innermost].end == word + 1:
            symbol = symbols[innermost]
            nodes[first + innermost].values[<int> LABEL] = symbol
            finish(nodes, &nodes[first + innermost], first, ranks + symbol * n_columns)
            innermost = phrases[innermost].parent


cdef inline void adopt(Node* nodes, int32_t parent, int32_t child) noexcept nogil:
    cdef int32_t last = nodes[parent].links[<int> LAST]
    nodes[child].links[<int> PARENT], nodes[child].links[<int> LEFT] = parent, last
    if last:
        nodes[last].links[<int> RIGHT] = child
    else:
        nodes[parent].links[<int> FIRST] = child
    nodes[parent].links[<int> LAST] = child


cdef void finish(
    Node* nodes, Node* phrase, int32_t first_phrase, const int32_t* ranks
) noexcept nogil:
    # The phrase's children must be finished already.
    cdef int32_t* links = phrase.links
    cdef int32_t child = links[<int> FIRST], head = child, best = INT32_MAX, rank, length
    cdef int32_t place = 0, head_place = 0, same = 0
    cdef int value
    while child:
        rank = ranks[nodes[child].values[<int> LABEL]]
        if rank < best or (rank == best and rank & 1):
            best, head, head_place = rank, child, place
        phrase.values[<int> RULE] = mix(
            phrase.values[<int> RULE] + 1, nodes[child].values[<int> LABEL]
        )
        child, place = nodes[child].links[<int> RIGHT], place + 1

    child, place = links[<int> FIRST], -head_place
    while child:
        nodes[child].values[<int> SIDE] = 4 + max(-3, min(place, 3))
        if place > 0 and child >= first_phrase:
            links[<int> OBJECT] = links[<int> OBJECT] or child
            if nodes[child].values[<int> LABEL] == phrase.values[<int> LABEL]:
                same = same or child
        child, place = nodes[child].links[<int> RIGHT], place + 1

    links[<int> HEAD] = head
    links[<int> OBJECT] = links[<int> OBJECT] or nodes[head].links[<int> OBJECT]
    links[<int> MAIN] = nodes[same if same and head < first_phrase else head].links[<int> MAIN]
    links[<int> START] = nodes[links[<int> FIRST]].links[<int> START]
    links[<int> BEFORE] = nodes[links[<int> FIRST]].links[<int> BEFORE]
    links[<int> END] = nodes[links[<int> LAST]].links[<int> END]
    links[<int> AFTER] = nodes[links[<int> LAST]].links[<int> AFTER]
    for value in range(<int> TAG, <int> CLASS3 + 1):
        phrase.values[value] = nodes[head].values[value]
    length = links[<int> END] - links[<int> START] + 1
    while length:
        phrase.values[<int> LENGTH] += 1
        length >>= 1
