# UD's feature ExtPos says which UPOS a fixed expression acts as. FEATS are predicted without the
# tree, so the two must be brought into line.

from libc.string cimport memcmp

from srcy._runtime.vector cimport Text, Vector, add, is_blank, put, since


cdef inline int with_external_tag(
    Vector* out, Text feats, Text tag, bint is_needed
) except -1 nogil:
    # Writes `feats` with `tag` as the value of ExtPos, or without that feature if `tag` is empty.
    # Unless it `is_needed`, FEATS that lack the feature do not get it.
    cdef Py_ssize_t start = 0, end, first = out.size
    cdef Text feature
    is_needed = is_needed and tag.size
    while start < feats.size and not is_blank(feats):
        end = start
        while end < feats.size and feats.data[end] != c"|":
            end += 1
        feature, start = Text(feats.data + start, end - start), end + 1
        if feature.size > 7 and memcmp(feature.data, b"ExtPos=", 7) == 0:
            is_needed = tag.size
            continue
        if is_needed and feature.data[0] > c"E":  # features are in alphabetical order
            add_feature(out, b"ExtPos=", tag)
            is_needed = False
        add_feature(out, b"", feature)
    if is_needed:
        add_feature(out, b"ExtPos=", tag)
    if not since(out, first).size:
        return put(out, b"_")
    out.size -= 1
    return 0


cdef inline int add_feature(Vector* out, const char* start, Text rest) except -1 nogil:
    put(out, start)
    add(out, rest)
    return put(out, b"|")
