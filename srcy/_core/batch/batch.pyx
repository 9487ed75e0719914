cimport cython
from cpython.list cimport PyList_New
from libc.stdint cimport INT32_MAX, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from srcy._runtime.filling cimport fill_list
from srcy._runtime.memory cimport out_of_memory
from srcy._runtime.untracked cimport untracked
from srcy._runtime.vector cimport add, add_str, decoded, extend

from array import array

from srcy.errors import InputError
from srcy.grammar.labels import with_functions

cdef enum:
    KEY_BYTES = 7
    CACHE_BITS = 13

# A cache of short Python strings, as sharing one costs far less than making and freeing it. Each
# slot keeps its latest string, keyed by its bytes and length. The GIL guards the cache.
cdef uint64_t cached_keys[1 << CACHE_BITS]
cdef list cached_strings = [None] * (1 << CACHE_BITS)
cdef uint64_t key_masks[KEY_BYTES + 1]
for _size in range(KEY_BYTES + 1):
    memset(&key_masks[<int> _size], 0xFF, _size)


@cython.final
cdef class Names:
    def __cinit__(self, dict by_number not None, str rules):
        """`by_number` maps the engine's class numbers to names, for each column.

        None marks a class that is never output. Ids follow the sorted names, but lemmas keep the
        engine's numbers.
        """
        cdef int column
        cdef Py_ssize_t i, start
        cdef Text* texts
        cdef object memory
        self.strings, self.keep, self.rules = [()] * <int> N_COLUMNS, [], rules
        for column, names in by_number.items():
            if column != LEMMA:
                ids = {name: id for id, name in enumerate(sorted(set(names) - {None}))}
                self.keep.append(memory := array("i", [ids.get(x, 0) for x in names]).tobytes())
                self.ids[column], names = <const int32_t*> <char*> memory, ids
            self.strings[column], self.counts[column] = tuple(names), len(names)
            self.keep.append(memory := bytearray(len(names) * sizeof(Text)))
            self.texts[column] = texts = <Text*> <char*> memory
            for i, name in enumerate(names):
                start = self.bytes.size
                add_str(&self.bytes, name)
                texts[i].size = self.bytes.size - start
                add(&self.bytes, Text(<const uint8_t*> b"", 1))
        start = 0
        for column in by_number:
            texts = <Text*> self.texts[column]
            for i in range(self.counts[column]):
                texts[i].data = self.bytes.data + start
                start += texts[i].size + 1
        labels, functions = self.strings[PHRASE], self.strings[FUNCTION]
        self.tagged = with_functions(labels, functions) if functions else labels

    def __dealloc__(self):
        free(self.bytes.data)


@cython.final
cdef class Batch:
    def __cinit__(self):
        self.objects, self.runs = {}, []

    def __dealloc__(self):
        free(self.columns[0])
        free(self.rows.data)
        free(self.tokens.data)
        free(self.phrases.data)
        free(self.reals.data)
        free(self.strings.data)
        free(self.bytes.data)

    def words(self, Py_ssize_t number):
        return self.values(checked_row(self, number), FORM)

    def head(self, Py_ssize_t number, sent_id, before, bint opens_document=False):
        """Sets the row's fields that depend on the whole output, such as its sentence id."""
        cdef Row* row = checked_row(self, number)
        row.sent_id, row.before = self.add_value(sent_id), self.add_value(before or None)
        row.opens_document = opens_document

    cdef void clear(self) noexcept nogil:
        self.n_rows = self.n_words = self.computed = self.rows.size = self.tokens.size = 0
        self.phrases.size = self.reals.size = self.strings.size = self.bytes.size = 0

    cdef Row* add_row(self, Py_ssize_t n_words) except NULL nogil:
        cdef Py_ssize_t capacity = 2 * (self.n_words + n_words), column
        cdef int32_t* old = self.columns[0]
        cdef int32_t* cells
        if self.n_words + n_words > self.capacity:
            cells = <int32_t*> malloc(<int> PHRASE * capacity * sizeof(int32_t))
            if cells == NULL:
                out_of_memory()
            for column in range(<int> PHRASE):
                if self.n_words:
                    memcpy(cells, self.columns[column], self.n_words * sizeof(int32_t))
                self.columns[column], cells = cells, cells + capacity
            self.capacity = capacity
            free(old)
        cdef Row* row = <Row*> memset(extend(&self.rows, sizeof(Row)), 0, sizeof(Row))
        row.words, row.has = Slice(self.n_words, self.n_words + n_words), 1 << <int> FORM
        row.surface = row.doc_id = row.sent_id = row.text = NOTHING
        row.before = row.brackets = row.remarks = NOTHING
        self.n_rows += 1
        self.n_words += n_words
        return row

    cdef int32_t add_slice(self, Slice part) except 0 nogil:
        cdef Py_ssize_t count = self.strings.size // <Py_ssize_t> sizeof(Slice)
        if count >= INT32_MAX - 1:
            out_of_memory()
        (<Slice*> extend(&self.strings, sizeof(Slice)))[0] = part
        return ~count

    cdef int32_t add_string(self, Text text) except 0 nogil:
        add(&self.bytes, text)
        return self.add_slice(Slice(self.bytes.size - text.size, self.bytes.size))

    cdef int32_t add_real(self, double value) except -1 nogil:
        (<double*> extend(&self.reals, sizeof(double)))[0] = value
        return self.reals.size // sizeof(double) - 1

    cdef int32_t add_value(self, value) except 0:
        if value is None:
            return NOTHING
        cdef Py_ssize_t start = self.bytes.size
        add_str(&self.bytes, value if type(value) is str else str(value))
        return self.add_slice(Slice(start, self.bytes.size))

    cdef int fill(self, Row* row, int column, values) except -1:
        cdef int32_t* cell = self.columns[column] + row.words.start
        row.has &= ~(1 << column)
        if values is None:
            return 0
        cdef tuple cells = tuple(values)
        if len(cells) != length(row.words):
            raise InputError(
                f"a layer has {len(cells)} values for {length(row.words)} words: give one a word"
            )
        for value in cells:
            if value is None or not (column == HEAD or column == CONFIDENCE):
                cell[0] = self.add_value(value)
            elif column == HEAD:
                if not NOTHING < value <= INT32_MAX:
                    raise InputError(f"a head is {value}, which is no word's number: correct it")
                cell[0] = value
            else:
                cell[0] = self.add_real(value)
            cell += 1
        row.has |= 1 << column
        return 0

    cdef object string(self, int column, int32_t id):
        cdef uint64_t key
        if id >= 0:
            return (<tuple> self.names.strings[column])[id]
        cdef Text text = self.text(column, id)
        if id == NOTHING or text.size > KEY_BYTES:
            return None if id == NOTHING else decoded(text)
        memcpy(&key, text.data, sizeof(key))
        key = key & key_masks[text.size] | ~key_masks[KEY_BYTES] & (
            0x0101010101010101ULL * (text.size + 1)
        )
        cdef size_t slot = key * 0x9E3779B97F4A7C15ULL >> 64 - CACHE_BITS
        if cached_keys[slot] != key:
            cached_strings[slot] = decoded(text)
            cached_keys[slot] = key
        return cached_strings[slot]

    cdef list values(self, const Row* row, int column):
        cdef list values = PyList_New(length(row.words))
        cdef const int32_t* cells = self.columns[column] + row.words.start
        cdef Py_ssize_t i
        for i in range(length(row.words)):
            if column == HEAD:
                fill_list(values, i, cells[i])
            elif column == CONFIDENCE:
                fill_list(values, i, self.real(cells[i]))
            else:
                fill_list(values, i, self.string(column, cells[i]))
        return untracked(values)

    cdef list spans(self, const Row* row):
        cdef list spans = PyList_New(3 * length(row.tokens))
        cdef const Token* tokens = self.token(row.tokens.start)
        cdef Py_ssize_t i
        for i in range(length(row.tokens)):
            fill_list(spans, 3 * i, tokens[i].characters.start - row.offset)
            fill_list(spans, 3 * i + 1, tokens[i].characters.end - row.offset)
            fill_list(spans, 3 * i + 2, tokens[i].n_words)
        return untracked(spans)
