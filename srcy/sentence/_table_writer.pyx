"""One row a word, as Arrow's buffers or as lines of CSV, with no Python object for any cell."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memchr, memset

from srcy._runtime.string_builder cimport StringBuilder, utf8

from srcy.errors import InputError

from .conllu_cells import encodable
from .fields import brackets_of
from .spreadsheet_cells import short_cell, spreadsheet_cell

# Every table has all of them, with their types in Arrow, so that any two tables can be joined.
COLUMNS = {
    "doc_id": "string", "sent_id": "string", "id": "int64", "form": "string", "lemma": "string",
    "upos": "string", "xpos": "string", "feats": "string", "head": "int64", "deprel": "string",
    "start": "int64", "end": "int64", "constituents": "string", "confidence": "double",
    "deps": "string", "misc": "string",
}


cdef inline StringBuilder builder():
    cdef StringBuilder made = StringBuilder.__new__(StringBuilder)
    made.grow(0)
    return made


cdef inline char* room(StringBuilder out, Py_ssize_t size) except NULL:
    # Adds bytes, for the caller to fill.
    if out.size + size >= out.capacity:
        out.grow(size)
    out.size += size
    return out.data + out.size - size


@cython.final
cdef class Column:
    """Laid out as in Arrow, except that `valid` has a byte for each cell and not a bit."""

    cdef StringBuilder data, valid, offsets  # only strings have offsets
    cdef bint of_reals

    def __init__(self, kind):
        self.data, self.valid, self.of_reals = builder(), builder(), kind == "double"
        if kind == "string":
            self.offsets = builder()
            self.end_string()

    cdef inline int end_string(self) except -1:
        if self.data.size > INT32_MAX:
            raise InputError("a sentence has over 2 GB of text, which a table cannot hold")
        (<int32_t*> room(self.offsets, 4))[0] = self.data.size
        return 0

    cdef int add_nulls(self, Py_ssize_t count) except -1:
        memset(room(self.valid, count), 0, count)
        if self.offsets is None:
            memset(room(self.data, 8 * count), 0, 8 * count)
        else:
            for _ in range(count):
                self.end_string()
        return 0

    cdef int add_repeated(self, value, Py_ssize_t count) except -1:
        cdef Py_ssize_t size
        cdef const char* data
        if value is None:
            return self.add_nulls(count)
        value = encodable(str.__str__(str(value)))
        data = utf8(value, &size)
        memset(room(self.valid, count), 1, count)
        for _ in range(count):
            self.data.add(data, size)
            self.end_string()
        return 0

    cdef int add_layer(self, layer, Py_ssize_t count) except -1:
        cdef Py_ssize_t size
        cdef const char* data
        if layer is None:
            return self.add_nulls(count)
        cdef tuple values = tuple(layer)
        if len(values) != count:
            raise InputError(f"a layer has {len(values)} values for {count} words: give one a word")
        for value in values:
            if value is None:
                self.add_nulls(1)
            elif self.of_reals:
                self.add_real(value)
            elif self.offsets is None:
                self.add_integer(value)
            else:
                size = 0
                if type(value) is str:
                    data = utf8(<str> value, &size)
                if size == 0:
                    self.add_repeated(value, 1)
                else:
                    self.add_text(data, size)
        return 0

    cdef inline int add_text(self, const char* data, Py_ssize_t size) except -1:
        room(self.valid, 1)[0] = 1
        self.data.add(data, size)
        return self.end_string()

    cdef inline int add_integer(self, int64_t value) except -1:
        room(self.valid, 1)[0] = 1
        (<int64_t*> room(self.data, 8))[0] = value
        return 0

    cdef inline int add_real(self, double value) except -1:
        room(self.valid, 1)[0] = 1
        (<double*> room(self.data, 8))[0] = value
        return 0

    cdef list buffers(self):
        cdef Py_ssize_t count = self.valid.size, i
        cdef uint8_t* bits
        valid = None
        if memchr(self.valid.data, 0, count) != NULL:
            valid = bytearray((count + 7) // 8)
            bits = valid
            for i in range(count):
                bits[i >> 3] |= self.valid.data[i] << (i & 7)
        data = self.data.data[: self.data.size]
        if self.offsets is None:
            return [valid, data]
        return [valid, self.offsets.data[: self.offsets.size], data]

    cdef int spell(self, Py_ssize_t row, StringBuilder out, str delimiter) except -1:
        # Adds the cell as CSV has it.
        cdef int64_t number
        if not self.valid.data[row]:
            return 0
        if self.of_reals:
            return out.add_str(f"{(<double*> self.data.data)[row]:.6g}")
        if self.offsets is None:
            number = (<int64_t*> self.data.data)[row]
            return out.add_number(number) if number >= 0 else out.add_str(str(number))
        cdef const int32_t* ends = <int32_t*> self.offsets.data + row
        cdef const char* data = self.data.data + ends[0]
        cdef Py_ssize_t size = ends[1] - ends[0], i
        cdef bint plain = size > 0 and c" " < data[0] <= c"~" and data[0] not in b"'-+=@"
        for i in range(size):
            plain &= <uint8_t> data[i] >= c" " and data[i] not in b',;"'
        if plain:
            return out.add(data, size)
        cell = short_cell if size < 64 else spreadsheet_cell
        return out.add_str(cell(data[:size].decode("utf-8"), delimiter))


@cython.final
cdef class Rows:
    """The rows of the sentences added so far."""

    cdef tuple columns
    cdef str root_label
    cdef StringBuilder scratch
    cdef readonly Py_ssize_t count

    def __init__(self, str root_label not None="TOP"):
        self.columns = tuple([Column(kind) for kind in COLUMNS.values()])
        self.root_label, self.scratch = root_label, builder()

    def add(self, sentence, doc_id, sent_id):
        """After an error, the rows are of no more use."""
        cdef Column doc, sent, number, form, lemma, upos, xpos, feats, head, deprel
        cdef Column start, end, constituents, confidence, deps, misc
        cdef list words = list(sentence.words)
        cdef Py_ssize_t count = len(words), word, size
        cdef const char* tree
        (
            doc, sent, number, form, lemma, upos, xpos, feats, head, deprel,
            start, end, constituents, confidence, deps, misc,
        ) = self.columns
        doc.add_repeated(doc_id, count)
        sent.add_repeated(sent_id, count)
        for word in range(count):
            number.add_integer(word + 1)
        form.add_layer(words, count)
        lemma.add_layer(sentence.lemmas, count)
        upos.add_layer(sentence.upos, count)
        xpos.add_layer(sentence.xpos, count)
        feats.add_layer(sentence.feats, count)
        head.add_layer(sentence.heads, count)
        deprel.add_layer(sentence.deprels, count)
        confidence.add_layer(sentence.confidences, count)
        deps.add_layer(sentence.deps, count)
        misc.add_layer(sentence.misc, count)

        find_places(self.scratch, sentence, words)
        if self.scratch.size == 16 * count:
            for word in range(count):
                start.add_integer((<int64_t*> self.scratch.data)[2 * word])
                end.add_integer((<int64_t*> self.scratch.data)[2 * word + 1])
        else:
            start.add_nulls(count)
            end.add_nulls(count)

        if sentence._tree is None:
            constituents.add_nulls(count)
        else:
            brackets = brackets_of(sentence, self.root_label).replace("\0", "_")
            tree = utf8(brackets, &size)
            for _ in range(count):
                tree = word_brackets(self.scratch, tree)
                constituents.add_text(self.scratch.data, self.scratch.size)
        self.count += count

    def size(self):
        """Roughly the bytes that the rows take."""
        cdef Py_ssize_t total = 0
        for column in self.columns:
            total += (<Column> column).data.size
        return total

    def text(self, str delimiter not None):
        """The rows as lines of CSV or TSV."""
        cdef StringBuilder out = builder()
        cdef char between = ord(delimiter)
        cdef Py_ssize_t row
        for row in range(self.count):
            for column in self.columns:
                (<Column> column).spell(row, out, delimiter)
                room(out, 1)[0] = between
            out.data[out.size - 1] = c"\n"
        return out.data[: out.size]

    def buffers(self):
        """For each column, the buffers of an Arrow array."""
        return [(<Column> column).buffers() for column in self.columns]


@cython.boundscheck(True)
cdef int find_places(StringBuilder out, sentence, list words) except -1:
    # Each word's start and end as two int64, or nothing if they are not known.
    cdef Py_ssize_t first = 0, count, i
    cdef int64_t offset
    cdef list spans
    out.size = 0
    if sentence._surface is not None:
        text, offset, spans = sentence._surface
        for i in range(0, len(spans), 3):
            count = spans[i + 2]
            if count == 1:
                add_place(out, offset + <int64_t> spans[i], offset + <int64_t> spans[i + 1])
            else:
                token = text[spans[i] : spans[i + 1]]
                add_places(out, token, offset + <int64_t> spans[i], words[first : first + count])
            first += count
        if first == len(words):  # or else words have been added or removed since
            return 0
        out.size = 0
    if sentence.text is not None:
        for token in sentence.tokens:
            if token.start is not None:
                add_places(out, token.text, token.start, token.words)
    return 0


cdef int add_places(StringBuilder out, token, int64_t start, words) except -1:
    # Words that spell their token have a part of it each. Others, as in French "du", have it all.
    cdef bint spelled = "".join(words) == token
    for word in words:
        add_place(out, start, start + len(word if spelled else token))
        start += len(word) * spelled
    return 0


cdef inline int add_place(StringBuilder out, int64_t start, int64_t end) except -1:
    out.add(<char*> &start, 8)
    return out.add(<char*> &end, 8)


cdef const char* word_brackets(StringBuilder out, const char* tree) except NULL:
    # The next word's share of the brackets, as in CoNLL-2012: "(S(NP*" or "*))". Returns the rest.
    cdef const char* opening
    cdef const char* end
    out.size = 0
    while tree[0] == c" " or tree[0] == c"(":
        opening = tree + (tree[0] == c" ")
        end = opening + (opening[0] != 0)
        while end[0] not in b"()\0":
            end += 1
        if end[0] != c"(":  # a tag and its word
            out.add(b"*", 1)
            tree = end + (end[0] != 0)
            break
        out.add(opening, end - 1 - opening)
        tree = end
    while tree[0] == c")":
        out.add(b")", 1)
        tree += 1
    return tree
