"""The Cython interface. capi.pxd is its contract."""

cimport cython
from cpython.exc cimport PyErr_Clear
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport uint8_t
from libc.string cimport memset, strcmp

from srcy._capi.call cimport Call, Request, wants_lemmas
from srcy._capi.checks cimport Limits, check_texts, check_words, is_array
from srcy._core.batch cimport batch as columns
from srcy._core.batch.batch cimport Names

import weakref

from srcy._core.linalg.threads import one_blas_thread
from srcy.parser import Parser, annotator_of, model_of, segmenter_of
from srcy.parser.inputs import MAX_TOKEN_BYTES, MAX_WORDS

__all__ = ["WorkspaceOwner"]

cdef Limits LIMITS = Limits(MAX_WORDS, MAX_TOKEN_BYTES)
# Each Inventory's column in a batch.
cdef int[7] COLUMNS = [
    columns.UPOS, columns.XPOS, columns.DEPREL, columns.PHRASE, columns.FEATS, columns.FUNCTION,
    columns.ENTITY,
]


@cython.final
@cython.no_gc
cdef class _Session:
    """What a Workspace* points to."""

    cdef Names names
    cdef PyThread_type_lock lock    # guards the call
    cdef readonly Call call         # None once closed

    def __cinit__(self, parser):
        self.lock = PyThread_allocate_lock()
        if self.lock == NULL:
            raise MemoryError()
        tokenizer = model_of(parser).tokenizer and segmenter_of(parser).tokenizer
        self.call = Call(tokenizer, annotator_of(parser).engine(), annotator_of(parser).worker())
        self.names = self.call.worker.names
        one_blas_thread.hold()

    def __dealloc__(self):
        if self.lock != NULL:
            PyThread_free_lock(self.lock)

    def close(self):
        with nogil:
            PyThread_acquire_lock(self.lock, WAIT_LOCK)
        was_open = self.call is not None
        self.call = None
        PyThread_release_lock(self.lock)
        if was_open:
            one_blas_thread.release()

    cdef inline bint lacks(self, int column, bint is_wanted) noexcept nogil:
        return is_wanted and not self.call.worker.columns >> column & 1

    cdef Status check(self, const Request* request) noexcept nogil:
        cdef Output* out = request.out
        cdef const Extras* extras = request.extras
        cdef const int32_t* upos = request.arrays[<int> GIVEN_UPOS]
        cdef const int32_t* xpos = request.arrays[<int> GIVEN_XPOS]
        cdef const int32_t* functions = request.arrays[<int> PHRASE_FUNCTIONS]
        cdef Py_ssize_t word
        cdef int role
        if self.call is None:
            return CLOSED
        if request.is_text and self.call.layout is None:
            return NO_TOKENIZER
        if (
            self.lacks(columns.UPOS, out.upos != NULL or upos != NULL)
            or self.lacks(columns.XPOS, out.xpos != NULL or xpos != NULL)
            or self.lacks(columns.HEAD, out.heads != NULL or out.deprels != NULL)
            or self.lacks(columns.PHRASE, out.phrases != NULL)
            or self.lacks(columns.FEATS, extras.feats != NULL)
            or self.lacks(columns.LEMMA, wants_lemmas(extras))
            or self.lacks(columns.CONFIDENCE, extras.confidences != NULL)
            or self.lacks(columns.FUNCTION, functions != NULL)
            or self.lacks(columns.ENTITY, request.arrays[<int> ENTITIES] != NULL)
            or (extras.phrase_confidences != NULL and self.call.worker.phrases is None)
        ):
            return NO_LAYER
        if min(
            out.sentence_capacity, out.word_capacity, out.spelling_capacity, out.phrase_capacity,
            extras.lemma_spelling_capacity,
        ) < 0 or ((extras.phrase_confidences != NULL or functions != NULL) and out.phrases == NULL):
            return BAD_ARGUMENT
        for role in range(<int> GIVEN_UPOS, <int> GIVEN_XPOS + 1):
            if request.arrays[role] != NULL and request.is_text:
                return BAD_ARGUMENT
            for word in range(request.span_count if request.arrays[role] != NULL else 0):
                if not -1 <= request.arrays[role][word] < self.names.counts[COLUMNS[role]]:
                    return BAD_ARGUMENT
        if request.is_text:
            return check_texts(request.data, request.size, request.spans, request.span_count, out)
        return check_words(
            request.data, request.size, request.spans, request.span_count,
            request.sentence_ends, request.sentence_count, LIMITS, out,
        )


class WorkspaceOwner:
    """Owns one thread's workspace for a parser. BLAS stays at one thread while it is open."""

    def __init__(self, parser):
        if not isinstance(parser, Parser):
            raise TypeError(
                f"a workspace is made from a Parser, not a {type(parser).__name__}: "
                "get one from srcy.load(name_or_path)"
            )
        self._session = _Session(parser)
        # Exit must not wait for a call in a daemon thread.
        weakref.finalize(self, self._session.close).atexit = False

    def close(self):
        """Wait for any call in progress, free the working memory, and let go of BLAS."""
        self._session.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def __reduce__(self):
        raise TypeError("a workspace cannot be copied or pickled: make another from the parser")


cdef int abi_version() noexcept nogil:
    return ABI_VERSION


cdef Workspace* workspace_of(object owner) except NULL:
    if not isinstance(owner, WorkspaceOwner):
        raise TypeError(f"expected a srcy.capi.WorkspaceOwner, not a {type(owner).__name__}")
    cdef _Session session = <_Session?> owner._session
    return <Workspace*> <void*> session


cdef Status parse_texts(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out,
) noexcept nogil:
    return serve(workspace, of_texts(data, size, texts, text_count), out, NULL, NULL, 0)


cdef Status parse_texts_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
) noexcept nogil:
    return serve(workspace, of_texts(data, size, texts, text_count), out, extras, NULL, 0)


cdef Status parse_texts_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* texts, Py_ssize_t text_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil:
    cdef Request request = of_texts(data, size, texts, text_count)
    return serve(workspace, request, out, extras, arrays, array_count)


cdef Status parse_words(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out,
) noexcept nogil:
    cdef Request request = of_words(data, size, words, word_count, sentence_ends, sentence_count)
    return serve(workspace, request, out, NULL, NULL, 0)


cdef Status parse_words_with(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
) noexcept nogil:
    cdef Request request = of_words(data, size, words, word_count, sentence_ends, sentence_count)
    return serve(workspace, request, out, extras, NULL, 0)


cdef Status parse_words_with_arrays(
    Workspace* workspace, const char* data, Py_ssize_t size,
    const Span* words, Py_ssize_t word_count,
    const Py_ssize_t* sentence_ends, Py_ssize_t sentence_count, Output* out, Extras* extras,
    const Array* arrays, Py_ssize_t array_count,
) noexcept nogil:
    cdef Request request = of_words(data, size, words, word_count, sentence_ends, sentence_count)
    return serve(workspace, request, out, extras, arrays, array_count)


cdef inline Request of_texts(
    const char* data, Py_ssize_t size, const Span* texts, Py_ssize_t count
) noexcept nogil:
    return Request(True, <const uint8_t*> data, size, texts, count, NULL, 0, NULL, NULL, NULL)


cdef inline Request of_words(
    const char* data, Py_ssize_t size, const Span* words, Py_ssize_t count,
    const Py_ssize_t* ends, Py_ssize_t n_ends,
) noexcept nogil:
    return Request(False, <const uint8_t*> data, size, words, count, ends, n_ends, NULL, NULL, NULL)


cdef Status serve(
    void* session, Request asked, Output* out, Extras* extras, const Array* arrays,
    Py_ssize_t array_count,
) noexcept nogil:
    cdef Request* request = &asked
    cdef Extras none = Extras(NULL, NULL, NULL, NULL, NULL, 0, 0)
    cdef int32_t* by_role[<int> ENTITIES + 1]
    cdef Py_ssize_t i
    request.out, request.extras = out, &none if extras == NULL else extras
    request.extras.lemma_spelling_count = 0
    if request.out == NULL:
        return BAD_ARGUMENT
    clear_counts(request)
    request.out.bad_item = request.out.bad_byte = -1
    if session == NULL or not is_array(arrays, array_count):
        return BAD_ARGUMENT
    request.arrays = <int32_t**> memset(by_role, 0, sizeof(by_role))
    for i in range(array_count):
        if not 0 <= <int> arrays[i].role <= ENTITIES:
            return BAD_ARGUMENT
        request.arrays[<int> arrays[i].role] = arrays[i].ids
    if not PyThread_acquire_lock((<_Session> session).lock, NOWAIT_LOCK):
        return BUSY
    cdef Status status = (<_Session> session).check(request)
    if status == OK:
        if (<Unchecked> <void*> parse)(<_Session> session, request) == -1:
            forget_error()
            clear_counts(request)
            status = OUT_OF_MEMORY
        elif (<_Session> session).call.overflowed():
            status = NEEDS_ROOM
    PyThread_release_lock((<_Session> session).lock)
    return status


# `except` needs the GIL, so `serve` calls `parse` as this type and tests the result itself.
ctypedef int (*Unchecked)(_Session, const Request*) noexcept nogil


cdef int parse(_Session session, const Request* request) except -1 nogil:
    return session.call.answer(request)


cdef void forget_error() noexcept with gil:
    PyErr_Clear()


cdef inline void clear_counts(const Request* request) noexcept nogil:
    cdef Output* out = request.out
    out.sentence_count = out.word_count = out.spelling_count = out.phrase_count = 0
    request.extras.lemma_spelling_count = 0


cdef const char* name_in(const void* session, int inventory, int32_t id) noexcept nogil:
    if session == NULL or not 0 <= inventory <= ENTITY_TAGS:
        return NULL
    if not 0 <= id < (<_Session> session).names.counts[COLUMNS[inventory]]:
        return NULL
    return <const char*> (<_Session> session).names.texts[COLUMNS[inventory]][id].data


cdef const char* name_of(
    const Workspace* workspace, Inventory inventory, int32_t id
) noexcept nogil:
    return name_in(workspace, inventory, id)


cdef int32_t id_of(
    const Workspace* workspace, Inventory inventory, const char* name
) noexcept nogil:
    cdef int32_t id = 0
    while name != NULL and name_in(workspace, inventory, id) != NULL:
        if strcmp(name_in(workspace, inventory, id), name) == 0:
            return id
        id += 1
    return -1


cdef const char* status_message(Status status) noexcept nogil:
    if status == OK:
        return "no error"
    if status == NEEDS_ROOM:
        return "an output array is too small: the counts give the capacities needed"
    if status == BAD_ARGUMENT:
        return "a pointer is NULL, a size, count or capacity is negative, or a role or id is wrong"
    if status == BAD_OFFSETS:
        return "a span or a sentence's end runs backwards, or out of range"
    if status == BAD_UTF8:
        return "the input is not valid UTF-8"
    if status == TOO_LONG:
        return "a sentence or a word is too long: split it, or parse it as running text"
    if status == NO_TOKENIZER:
        return "this model has no tokenizer, so it cannot read running text: give it words"
    if status == NO_LAYER:
        return "an array was given for a layer that this parser does not compute"
    if status == BUSY:
        return "another thread is using the workspace: give each thread its own"
    if status == CLOSED:
        return "the workspace has been closed"
    if status == OUT_OF_MEMORY:
        return "out of memory"
    return "unknown status"
