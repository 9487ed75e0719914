from srcy._core.batch.batch cimport Batch


# Adds a row with only the sentence's words, and returns their number.
cdef Py_ssize_t add_sentence(Batch batch, sentence) except -1
# Copies into every row all that a writer reads. `remarks` makes a row's comments from its sentence.
# Without `tokens`, only sentences from the tokenizer get their tokens.
cdef int complete(Batch batch, bint tokens, bint adds_text, remarks) except -1
