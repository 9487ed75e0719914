from srcy._runtime.vector cimport Text, Vector


cdef void replace_surrogates(Vector* text, Py_ssize_t start) noexcept nogil
cdef int add_csv_cell(Vector* out, Text text, char delimiter) except -1 nogil
