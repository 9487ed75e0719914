# cython: language_level=3
"""Uses every function of ABI version 1, and parses on a thread that Python does not know."""

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_start_new_thread,
    PyThread_type_lock,
)
from libc.stdint cimport int32_t
from libc.string cimport memset

from srcy cimport capi

# The code in docs/cython.md.
include "manual.pxi"


cdef extern from "pythread.h":
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int) nogil


cdef struct Job:
    capi.Workspace* workspace
    const char* text
    capi.Span span
    capi.Output out
    capi.Status status
    PyThread_type_lock running


cdef void work(void* argument) noexcept nogil:
    cdef Job* job = <Job*> argument
    job.status = capi.parse_words(job.workspace, NULL, 0, NULL, 0, NULL, 0, &job.out)
    if job.status == capi.OK:
        job.status = capi.parse_texts(job.workspace, job.text, job.span.end, &job.span, 1, &job.out)
    PyThread_release_lock(job.running)


def versions():
    return capi.ABI_VERSION, capi.abi_version()


def id_of(owner, bytes deprel):
    return capi.id_of(capi.workspace_of(owner), capi.DEPRELS, deprel)


def parse(owner, bytes text, long long seconds):
    """Keeps the GIL for up to `seconds`. Returns whether that was enough, and the results."""
    cdef int32_t deprels[16]
    cdef capi.Phrase phrases[16]
    cdef Job job
    memset(&job, 0, sizeof(job))
    job.workspace, job.running = capi.workspace_of(owner), PyThread_allocate_lock()
    job.text, job.span.end = text, len(text)
    job.out.deprels, job.out.word_capacity = deprels, 16
    job.out.phrases, job.out.phrase_capacity = phrases, 16
    PyThread_acquire_lock(job.running, WAIT_LOCK)
    PyThread_start_new_thread(work, &job)
    cdef bint in_time = PyThread_acquire_lock_timed(job.running, seconds * 1000000, 0)
    if not in_time:
        with nogil:
            PyThread_acquire_lock(job.running, WAIT_LOCK)
    PyThread_free_lock(job.running)
    if job.status != capi.OK:
        return in_time, capi.status_message(job.status)
    return (
        in_time,
        [capi.name_of(job.workspace, capi.DEPRELS, deprels[i]) for i in range(job.out.word_count)],
        [phrases[i] for i in range(job.out.phrase_count)],
    )
