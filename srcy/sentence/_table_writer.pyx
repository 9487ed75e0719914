"""One row a word, as Arrow's buffers or as lines of CSV."""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memchr

from srcy._core.batch.batch cimport (
    CONFIDENCE,
    FORM,
    N_COLUMNS,
    NOTHING,
    PHRASE,
    PRETERMINAL,
    Batch,
    Row,
    Token,
    count_characters,
    has,
    length,
)
from srcy._runtime.vector cimport (
    Text,
    Vector,
    add,
    add_checked,
    add_number,
    add_str,
    equal,
    extend,
    since,
)
from srcy.tree._flat cimport Walk, add_share

from ._csv_cells cimport add_csv_cell, replace_surrogates
from ._serializer cimport Serializer
from ._to_batch cimport complete

from srcy._core.batch.layers import COLUMNS, TABLE
from srcy.errors import InputError

# After the batch's own columns, those that only a table has.
cdef enum:
    DOC_ID = <int> N_COLUMNS
    SENT_ID
    ID
    START
    END
    N_SOURCES

cdef enum Kind:
    STRING, INTEGER, REAL


# Laid out as in Arrow, except that `valid` has a byte for each cell and not a bit.
cdef struct Cells:
    Vector data, valid, ends


cdef int n_columns = len(TABLE)
cdef int order[N_SOURCES]
cdef Kind kinds[N_SOURCES]
_sources = {column.header: number for number, column in enumerate(COLUMNS)} | {
    "doc_id": DOC_ID, "sent_id": SENT_ID, "id": ID, "start": START, "end": END,
    "constituents": <int> PHRASE,
}
for _place, (_header, _kind) in enumerate(TABLE.items()):
    order[<int> _place] = _sources[_header]
    kinds[order[<int> _place]] = {"string": STRING, "int64": INTEGER, "double": REAL}[_kind]


cdef int too_large() except -1 with gil:
    raise InputError("a sentence has over 2 GB of text, which a table cannot hold")


cdef inline int end_string(Cells* cells, bint valid) except -1 nogil:
    if cells.data.size > INT32_MAX:
        too_large()
    (<uint8_t*> extend(&cells.valid, 1))[0] = valid
    (<int32_t*> extend(&cells.ends, 4))[0] = cells.data.size
    return 0


cdef inline int add_string(Cells* cells, Text text) except -1 nogil:
    add_checked(&cells.data, text, 0, 0, 0)
    return end_string(cells, text.data != NULL)


cdef inline int add_integer(Cells* cells, int64_t value, bint valid) except -1 nogil:
    (<uint8_t*> extend(&cells.valid, 1))[0] = valid
    (<int64_t*> extend(&cells.data, 8))[0] = value * valid
    return 0


cdef int add_real(Vector* out, double value) except -1 with gil:
    return add_str(out, f"{value:.6g}")


@cython.final
cdef class Rows(Serializer):
    """The rows of the sentences added so far. After an error, they are of no more use."""

    cdef Cells columns[N_SOURCES]
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t most_rows, most_bytes
    cdef readonly bint is_full

    def __dealloc__(self):
        cdef int source
        for source in range(N_SOURCES):
            free(self.columns[source].data.data)
            free(self.columns[source].valid.data)
            free(self.columns[source].ends.data)

    def add(self, Batch batch not None, Py_ssize_t first, most_rows, most_bytes):
        """Adds sentences from that row until it is full, and returns the next one's number."""
        if first == 0:
            complete(batch, True, False, None)
        self.batch, self.most_rows, self.most_bytes = batch, most_rows, most_bytes
        return self.write_rows(first)

    cdef int write_row(self, Py_ssize_t number) except -1 nogil:
        cdef const Row* row = self.batch.row(number)
        cdef Cells* columns = self.columns
        cdef Walk walk = Walk(self.root, 0, 0)
        cdef Py_ssize_t word, size = 0
        cdef int32_t cell
        cdef int column
        for column in range(<int> PRETERMINAL):
            for word in range(row.words.start, row.words.end):
                cell = self.batch.columns[column][word] if has(row, column) else NOTHING
                if kinds[column] == STRING:
                    add_string(columns + column, self.batch.text(column, cell))
                else:
                    add_integer(columns + column, cell, cell != NOTHING)
                    if kinds[column] == REAL and cell != NOTHING:
                        (<double*> columns[column].data.data)[
                            self.count + word - row.words.start
                        ] = self.batch.real(cell)
        for word in range(length(row.words)):
            add_string(columns + DOC_ID, self.batch.text(FORM, row.doc_id))
            add_string(columns + SENT_ID, self.batch.text(FORM, row.sent_id))
            add_integer(columns + ID, word + 1, True)
            if has(row, PHRASE):
                add_share(&columns[<int> PHRASE].data, self.batch, row, &walk, word, False)
            end_string(columns + <int> PHRASE, has(row, PHRASE))
        self.add_places(row)
        self.count += length(row.words)
        for column in range(N_SOURCES):
            size += columns[column].data.size
        self.is_full = self.count >= self.most_rows or size >= self.most_bytes
        return self.is_full

    cdef int add_places(self, const Row* row) except -1 nogil:
        # If the words add up to their token, each has a part of it. Those of French "du" each have
        # all.
        cdef Py_ssize_t word = row.words.start, number, start, end, last, i
        cdef const Token* token
        cdef bint words_add_up
        for number in range(row.tokens.start, row.tokens.end):
            token = self.batch.token(number)
            start, end = token.characters.start, token.characters.end
            last, words_add_up, self.tree.size = min(word + token.n_words, row.words.end), False, 0
            if token.n_words > 1:
                for i in range(word, last):
                    add(&self.tree, self.batch.cell(FORM, i))
                words_add_up = equal(since(&self.tree, 0), self.batch.part(token.bytes))
            for i in range(word, last):
                if words_add_up:
                    end = start + count_characters(self.batch.cell(FORM, i))
                add_integer(self.columns + START, start, token.characters.start >= 0)
                add_integer(self.columns + END, end, token.characters.start >= 0)
                start = end if words_add_up else start
            word = last
        for _ in range(word, row.words.end):
            add_integer(self.columns + START, 0, False)
            add_integer(self.columns + END, 0, False)
        return 0

    def text(self, str delimiter not None):
        """The rows as lines of CSV or TSV."""
        cdef char between = ord(delimiter)
        if not self.count:
            return b""
        if memchr(self.columns[<int> CONFIDENCE].valid.data, 1, self.count):
            self.add_lines(between)
        else:
            with nogil:
                self.add_lines(between)
        return self.out.data[: self.out.size]

    cdef int add_lines(self, char delimiter) except -1 nogil:
        cdef Py_ssize_t row, start
        cdef const Cells* cells
        cdef int place
        for row in range(self.count):
            for place in range(n_columns):
                cells = self.columns + order[place]
                if not cells.valid.data[row]:
                    pass
                elif kinds[order[place]] == INTEGER:
                    add_number(&self.out, (<int64_t*> cells.data.data)[row])
                elif kinds[order[place]] == REAL:
                    add_real(&self.out, (<double*> cells.data.data)[row])
                else:
                    start = (<int32_t*> cells.ends.data)[row - 1] if row else 0
                    add_csv_cell(
                        &self.out,
                        Text(cells.data.data + start, (<int32_t*> cells.ends.data)[row] - start),
                        delimiter,
                    )
                (<char*> extend(&self.out, 1))[0] = delimiter if place + 1 < n_columns else c"\n"
        replace_surrogates(&self.out, 0)
        return 0

    def buffers(self):
        """For each column, the buffers of an Arrow array. There must be some rows."""
        cdef Cells* cells
        cdef uint8_t* bits
        cdef Py_ssize_t row
        cdef int place
        arrays = []
        for place in range(n_columns):
            cells, parts = self.columns + order[place], [None]
            if memchr(cells.valid.data, 0, self.count):
                parts[0] = valid = bytearray((self.count + 7) // 8)
                bits = valid
                for row in range(self.count):
                    bits[row >> 3] |= cells.valid.data[row] << (row & 7)
            if kinds[order[place]] == STRING:
                replace_surrogates(&cells.data, 0)
                parts.append(bytes(4) + cells.ends.data[: cells.ends.size])
            arrays.append([*parts, cells.data.data[: cells.data.size] if cells.data.size else b""])
        return arrays
