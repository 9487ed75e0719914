# srcy's Cython interface: from UTF-8 to trees with no GIL and no Python objects.
#
#     from srcy.capi cimport Workspace, parse_texts, workspace_of
#     from srcy.capi import WorkspaceOwner
#
#     with WorkspaceOwner(parser) as owner:
#         workspace = workspace_of(owner)
#         with nogil:
#             status = parse_texts(workspace, data, size, texts, text_count, &out)
#
# Ownership. A WorkspaceOwner is a Python object that owns one workspace and keeps the parser's
# model alive. The pointer, and the names that it gives, are valid while you hold a reference to
# the owner. close(), the end of `with`, or dropping the owner frees the working memory. Input and
# output arrays are yours, must not overlap, and are not used after a call returns.
#
# Threads. Give each thread a workspace of its own: any number can share a parser. A workspace may
# move between threads, but serves one call at a time. OpenBLAS has room for a limited number of
# callers, so parse on at most 64 threads at once. A call takes the GIL only if memory runs out.
#
# BLAS. Threaded BLAS is not safe to call from several threads, so BLAS is held at one thread, for
# the whole process, while any owner is open. Closing the last puts back the earlier setting. Do
# not raise the number of BLAS threads in between. This holds the OpenBLAS of SciPy's wheels. It
# may not reach MKL, Accelerate or an OpenBLAS built on OpenMP: limit those in the environment.
#
# Text. It is read as in Python, so accents may be composed or not. Forms keep their spelling.
#
# Stability. No signature, struct or enum value here ever changes, so a compiled module keeps
# working with every later srcy. Releases only add, and then ABI_VERSION goes up.

from libc.stdint cimport int32_t

cdef enum:
    ABI_VERSION = 3

# Take any status but OK for a failure, as later functions may bring more.
cdef enum Status:
    OK = 0
    NEEDS_ROOM = 1     # an array is too small: the counts are the capacities that the call needs
    BAD_ARGUMENT = 2   # a NULL pointer; a negative size, count or capacity; a wrong role or id
    BAD_OFFSETS = 3    # a span or a sentence's end runs backwards, or out of range
    BAD_UTF8 = 4
    TOO_LONG = 5       # parse_words: a sentence has over 100,000 words, or a word over 1 MiB
    NO_TOKENIZER = 6   # parse_texts: the model cannot read running text
    NO_LAYER = 7       # an array was given for something that the parser does not compute
    BUSY = 8           # another thread is using the workspace
    CLOSED = 9         # its owner has been closed
    OUT_OF_MEMORY = 10

# Each has ids from 0 with no gaps. They depend on the model alone.
cdef enum Inventory:
    UPOS = 0
    XPOS = 1
    DEPRELS = 2
    PHRASE_LABELS = 3
    FEATS = 4          # a word's whole FEATS column, such as `Number=Sing|Person=3`, or `_`
    FUNCTION_TAGS = 5  # what follows a phrase's label, such as `-LOC-PRD`. Id 0 is the empty one.
    ENTITY_TAGS = 6    # `B-PER` opens an entity, `I-PER` continues it, and `O` is outside any

cdef struct Workspace

# From start up to, but not including, end.
cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end

cdef struct Sentence:
    Py_ssize_t item    # the number of the text, or the given sentence, that it came from
    Span words         # its places in the arrays over words
    Span phrases       # its places in Output.phrases

# A node of a constituency tree, above the tags. A sentence's phrases are in pre-order. A word
# that is a whole tree by itself has none.
cdef struct Phrase:
    int32_t label      # in PHRASE_LABELS
    int32_t start      # words of the sentence, from 0, as in srcy.Tree
    int32_t end
    int32_t parent     # among the sentence's phrases, from 0; -1 for the root

# Zero it, then set the arrays that you want and their capacities. A NULL array is left out.
cdef struct Output:
    Sentence* sentences
    Py_ssize_t sentence_capacity

    # Arrays over the words of all the sentences.
    Span* offsets      # bytes of the input. The words of one token, as in `didn't`, share them.
    Span* forms        # bytes of `spellings`. Words need not be in the input: `du` is `de le`.
    int32_t* upos
    int32_t* xpos
    int32_t* heads     # as in CoNLL-U: words of the sentence from 1, and 0 for the root
    int32_t* deprels
    Py_ssize_t word_capacity

    char* spellings    # the words in UTF-8, end to end, with no terminators
    Py_ssize_t spelling_capacity

    Phrase* phrases
    Py_ssize_t phrase_capacity

    # A call sets the rest. The counts are 0 unless it returns OK or NEEDS_ROOM. Only OK leaves
    # results in the arrays, and nothing is ever written past a capacity.
    Py_ssize_t sentence_count
    Py_ssize_t word_count
    Py_ssize_t spelling_count
    Py_ssize_t phrase_count    # 0 if `phrases` is NULL
    Py_ssize_t bad_item        # BAD_OFFSETS, BAD_UTF8, TOO_LONG: which text or sentence; else -1
    Py_ssize_t bad_byte        # BAD_UTF8: where the broken character starts in the input; else -1

# More arrays, for the functions that end in `_with`. Zero it too, and set those that you want.
cdef struct Extras:
    # Over the words, with room for Output.word_capacity.
    int32_t* feats
    Span* lemmas           # bytes of `lemma_spellings`
    double* confidences    # the probability that a word's head and label are both right

    # Beside Output.phrases, which must be set, with room for Output.phrase_capacity.
    double* phrase_confidences

    char* lemma_spellings    # the lemmas in UTF-8, end to end, with no terminators
    Py_ssize_t lemma_spelling_capacity

    # A call sets it, like Output's counts. It is 0 if `lemmas` and `lemma_spellings` are NULL.
    Py_ssize_t lemma_spelling_count

# What an Array holds.
cdef enum Role:
    # Input, for parse_words: a tag that stands for each word, or -1 to have it predicted.
    GIVEN_UPOS = 0
    GIVEN_XPOS = 1
    # Output, in FUNCTION_TAGS. Beside Output.phrases, which must be set, with as much room.
    PHRASE_FUNCTIONS = 2
    # Output, in ENTITY_TAGS. Over the words, with room for Output.word_capacity.
    ENTITIES = 3

cdef struct Array:
    Role role
    int32_t* ids


# The ABI_VERSION of the srcy that is running.
cdef int abi_version() noexcept nogil

# Needs the GIL. Raises TypeError unless it is given a srcy.capi.WorkspaceOwner.
cdef Workspace* workspace_of(object owner) except NULL

# Like parser.pipe(texts). Each text is a span of the `size` bytes at `data`. A blank one has no
# sentences. There is no limit to a text's size, or to their number.
cdef Status parse_texts(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out,
) noexcept nogil

# Like parser.parse_many(sentences). Each word is a span of the `size` bytes at `data`. Sentence i
# is the words from sentence_ends[i - 1], or from 0, up to sentence_ends[i]. The last must end at
# word_count. Words and sentences keep their numbers in the output, empty sentences included.
cdef Status parse_words(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out,
) noexcept nogil

# The same two, which also fill `extras` unless it is NULL. Since ABI_VERSION 2.
cdef Status parse_texts_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
) noexcept nogil

cdef Status parse_words_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
) noexcept nogil

# The same two again, which also take `array_count` arrays. Since ABI_VERSION 3.
cdef Status parse_texts_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil

cdef Status parse_words_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil

# Names are UTF-8 with a terminator. An id or a name that the inventory lacks gives NULL or -1,
# and the inventory of a layer that the parser does not compute is empty. Any thread may call
# these at any time, even while the workspace is busy or closed.
cdef const char* name_of(const Workspace* workspace, Inventory inventory, int32_t id) noexcept nogil
cdef int32_t id_of(const Workspace* workspace, Inventory inventory, const char* name) noexcept nogil

# What a status means, in English. The string is static, and never NULL.
cdef const char* status_message(Status status) noexcept nogil
