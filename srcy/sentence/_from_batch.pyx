"""From a batch to `Sentence` objects, for a Python caller who asks for them."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.list cimport PyList_New
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from srcy._core.batch.batch cimport (
    DEPREL,
    FORM,
    LEMMA,
    NOTHING,
    PHRASE,
    PRETERMINAL,
    UPOS,
    Batch,
    Row,
    Token,
    checked_row,
    has,
    length,
)
from srcy._runtime.filling cimport fill_list
from srcy._runtime.untracked cimport untracked
from srcy.tree._flat cimport tree_in

from ._lists cimport Packed

from .building import unchecked


def sentences_of(Batch batch not None):
    """A `Sentence` for each row. One that was given as an object gets the computed layers. After
    this, the objects hold the data, and the batch's columns are ignored."""
    cdef list sentences = []
    for document, end, _ in batch.runs:
        while len(sentences) < end:
            sentences.append(sentence_in(batch, len(sentences), document))
    batch.objects, batch.computed = dict(enumerate(sentences)), 0
    return sentences


cpdef sentence_in(Batch batch, Py_ssize_t number, document):
    cdef const Row* row = checked_row(batch, number)
    cdef int column
    sentence = batch.objects.get(number) if batch.objects else None
    if sentence is None:
        sentence = unchecked(batch.values(row, FORM))
        sentence.text = text = batch.string(FORM, row.surface)
        sentence._surface = text, row.offset, batch.spans(row)
        sentence._space_after, sentence._new_paragraph = row.space_after, row.new_paragraph
        if row.is_mended:
            sentence._mended = mended_in(batch, row)
        if document is not None:
            sentence.doc_id = document.id
            sentence._origin = (document.source, row.item) if row.item else None
    if not (batch.computed and length(row.words)):
        return sentence
    cdef list layers = sentence._lists, words = sentence.words
    if len(words) != length(row.words):
        raise ValueError("a sentence's words changed while it was parsed")
    cdef Packed ids = packed(batch, row)
    for column in range(<int> LEMMA, <int> PRETERMINAL):
        if batch.computed >> column & 1:
            if column == LEMMA:
                layers[column] = lemmas_in(batch, row, words)
            else:
                is_packed = column <= DEPREL and not has_own_strings(batch, row, column)
                layers[column] = ids if is_packed else batch.values(row, column)
    if batch.computed >> <int> PHRASE & 1:
        sentence._tree = tree_in(batch, row, tuple(words))
    return sentence


cdef dict mended_in(Batch batch, const Row* row):
    cdef const Token* tokens = batch.token(row.tokens.start)
    cdef Py_ssize_t i, last = length(row.tokens) - 1
    return {
        i: (batch.string(FORM, tokens[i].form), tokens[i].is_spaced)
        for i in range(last + 1)
        if tokens[i].form != NOTHING
        or (
            i < last
            and tokens[i].is_spaced != (tokens[i + 1].characters.start > tokens[i].characters.end)
        )
    }


cdef Packed packed(Batch batch, const Row* row):
    cdef Packed ids = Packed.__new__(Packed)
    cdef Py_ssize_t size = length(row.words) * sizeof(int32_t)
    cdef int column
    ids.strings = batch.names.strings
    ids.cells = PyBytes_FromStringAndSize(NULL, (<int> DEPREL + 1 - <int> UPOS) * size)
    for column in range(<int> UPOS, <int> DEPREL + 1):
        if has(row, column):
            memcpy(
                <char*> ids.cells + (column - <int> UPOS) * size,
                batch.columns[column] + row.words.start, size,
            )
    return ids


cdef bint has_own_strings(Batch batch, const Row* row, int column) noexcept:
    cdef int32_t signs = 0
    cdef Py_ssize_t word
    for word in range(row.words.start, row.words.end):
        signs |= batch.columns[column][word]
    return signs < 0


cdef list lemmas_in(Batch batch, const Row* row, list words):
    # Most lemmas equal their word, and share its string.
    cdef list values = PyList_New(len(words))
    cdef const int32_t* ids = batch.columns[<int> LEMMA] + row.words.start
    cdef const int32_t* forms = batch.columns[<int> FORM] + row.words.start
    cdef Py_ssize_t i
    for i in range(len(words)):
        fill_list(values, i, words[i] if ids[i] == forms[i] else batch.string(LEMMA, ids[i]))
    return untracked(values)
