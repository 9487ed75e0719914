# Scratch memory that is sized before a batch, so that no step allocates.

from libc.stdlib cimport free, malloc


cdef struct Buffer:
    void* data     # aligned to a cache line
    void* block    # what malloc returned
    size_t size


cdef inline void* reserve(Buffer* buffer, size_t size) except NULL nogil:
    # Returns room for size bytes. The old contents are lost if the buffer has to grow.
    if buffer.block == NULL or size > buffer.size:
        free(buffer.block)
        buffer.size = size + size // 4
        buffer.block = malloc(buffer.size + 64)
        if buffer.block == NULL:
            with gil:
                raise MemoryError()
        buffer.data = <void*> ((<size_t> buffer.block + 63) & ~(<size_t> 63))
    return buffer.data


cdef inline void release(Buffer* buffer) noexcept nogil:
    free(buffer.block)
    buffer.block = NULL
