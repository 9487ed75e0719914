"""From `Sentence` objects to a batch."""

from srcy._core.batch.batch cimport (
    DEPREL,
    ENTITY,
    FORM,
    LEMMA,
    NOTHING,
    PHRASE,
    PRETERMINAL,
    UPOS,
    XPOS,
    Row,
    Slice,
    Token,
    has,
    length,
)
from srcy._runtime.vector cimport extend
from srcy.tree._flat cimport FlatTree, put_tree, tree_in

from srcy._core.batch.layers import COLUMNS
from srcy.tree._flat import flattened
from srcy.tree.notation import with_original_escapes

from .entities import entity_tags
from .fields import detokenized, fitting_surface

cdef tuple NAMES = tuple([column.name for column in COLUMNS])


cdef Py_ssize_t add_sentence(Batch batch, sentence) except -1:
    cdef tuple words = tuple(sentence.words)
    batch.objects[batch.n_rows] = sentence
    batch.fill(batch.add_row(len(words)), FORM, words)
    return len(words)


def batch_of(sentences, document=None):
    cdef Batch batch = Batch.__new__(Batch)
    for sentence in sentences:
        add_sentence(batch, sentence)
    batch.runs.append((document, batch.n_rows, False))
    return batch


def batch_with_trees(sentences):
    """A batch with the sentences' words, tags, lemmas and dependency trees."""
    cdef Batch batch = batch_of(sentences)
    cdef int column
    for number, sentence in batch.objects.items():
        for column in range(<int> LEMMA, <int> DEPREL + 1):
            batch.fill(batch.row(number), column, getattr(sentence, NAMES[column]))
    return batch


def add_tags(Batch batch not None):
    """Copies the sentences' tags into the batch, so that the engine keeps them."""
    for number, sentence in batch.objects.items():
        batch.fill(batch.row(number), UPOS, sentence.upos or None)
        batch.fill(batch.row(number), XPOS, sentence.xpos or None)


cdef int complete(Batch batch, bint tokens, bint adds_text, remarks) except -1:
    cdef Py_ssize_t number = 0
    cdef Row* row
    for document, end, _ in batch.runs:
        doc_id = NOTHING if document is None else batch.add_value(document.id)
        for number in range(number, <Py_ssize_t> end):
            row = batch.row(number)
            row.doc_id = doc_id
            if batch.objects and (sentence := batch.objects.get(number)) is not None:
                add_rest(batch, row, sentence, tokens, adds_text)
                row.remarks = batch.add_value(remarks and remarks(sentence))
        number = end
    return 0


cdef int add_rest(Batch batch, Row* row, sentence, bint tokens, bint adds_text) except -1:
    cdef Py_ssize_t column, computed = batch.computed if length(row.words) else 0
    for column in range(<int> LEMMA, <int> PRETERMINAL):
        if not computed >> column & 1:
            batch.fill(row, column, getattr(sentence, NAMES[column]))
    if tokens and not has(row, ENTITY):  # CoNLL-U, which needs no tokens, has them in MISC already
        batch.fill(row, ENTITY, entity_tags(sentence))
    row.space_after, row.new_paragraph = sentence._space_after, sentence._new_paragraph
    if sentence.doc_id or row.doc_id == NOTHING:
        row.doc_id = batch.add_value(sentence.doc_id)
    if row.sent_id == NOTHING:
        row.sent_id = batch.add_value(sentence.sent_id)
    text = sentence.text or detokenized(sentence) if adds_text else sentence.text
    row.text, row.surface, row.tokens = batch.add_value(text), NOTHING, Slice(0, 0)
    if surface := fitting_surface(sentence):
        row.surface = row.text if text == surface[0] else batch.add_value(surface[0])
        row.offset = surface[1]
        add_spans(batch, row, surface[0], surface[2])
        for number, (form, is_spaced) in (sentence._mended or {}).items():
            if 0 <= number < length(row.tokens):
                batch.token(row.tokens.start + number).form = batch.add_value(form)
                batch.token(row.tokens.start + number).is_spaced = is_spaced
    elif tokens:
        for text, start, end, words in sentence.tokens:
            place = Slice(-1, -1) if start is None else Slice(start, end)
            add_token(batch, row, batch.place(batch.add_value(text)), place, len(words))

    cdef FlatTree tree = None
    cdef tuple forms = tuple(sentence.words)
    if computed >> <int> PHRASE & 1:
        tree = tree_in(batch, row, forms) if sentence._spellings else None
    elif (nodes := sentence._tree) is not None:
        tree = nodes if type(nodes) is FlatTree else flattened(nodes)
        put_tree(batch, row, tree)
    else:
        row.has &= ~(1 << <int> PHRASE)
    if tree is not None and (sentence._spellings or tree.words != forms):
        brackets = with_original_escapes(tree.to_brackets(), sentence._spellings or {})
        row.brackets = batch.add_value(brackets)
    return 0


cdef int add_spans(Batch batch, Row* row, str text, list spans) except -1:
    cdef Slice whole = batch.place(batch.add_value(text)), part
    cdef Py_ssize_t i, start, end
    for i in range(0, len(spans) - 2, 3):
        start, end = spans[i], spans[i + 1]
        part = Slice(whole.start + start, whole.start + end)
        if not 0 <= start <= end <= len(text) == length(whole):
            part = batch.place(batch.add_value(text[start:end]))
        add_token(batch, row, part, Slice(row.offset + start, row.offset + end), spans[i + 2])
        batch.token(row.tokens.end - 1).is_spaced = i + 3 < len(spans) and spans[i + 3] > end
    return 0


cdef int add_token(
    Batch batch, Row* row, Slice bytes, Slice characters, Py_ssize_t n_words
) except -1:
    if not length(row.tokens):
        row.tokens.start = row.tokens.end = batch.tokens.size // sizeof(Token)
    (<Token*> extend(&batch.tokens, sizeof(Token)))[0] = Token(
        bytes, characters, n_words, NOTHING, False
    )
    row.tokens.end += 1
    return 0
