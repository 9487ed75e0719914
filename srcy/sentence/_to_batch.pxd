from srcy._core.batch.batch cimport Batch


# Returns its number of words, which are all that the batch gets for now.
cdef Py_ssize_t add_sentence(Batch batch, sentence) except -1
# Gives every row all that a writer reads. `remarks` makes a row's from its sentence. Without
# `tokens`, only a tokenizer's sentences get theirs.
cdef int complete(Batch batch, bint tokens, bint spells_text, remarks) except -1
