# What the parts of the lemmatizer share: words as UTF-8, and changes of their spelling.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from srcy._runtime.vector cimport Text, equal, text_of


cdef enum:
    ANY_NUMBER = 255


cdef struct Ending:
    Text old, new
    # If not empty, these edits replace the two endings. Each is a byte for how many characters to
    # keep, then the old piece and the new, each after a byte for its size.
    Text edits
    Py_ssize_t fixed    # characters that the edits keep or replace, apart from the ANY_NUMBER


cdef inline uint64_t joined(uint64_t key, uint64_t other) noexcept nogil:
    # Saved contractions depend on this hash.
    key = (key ^ other) * 0xD6E8FEB86659FD93ULL + other
    return key ^ (key >> 29)


cdef inline Ending ending_of(change, list keep) except *:
    # Parses a change, which must pass `srcy.model.lemmas.is_change`.
    cdef Text nothing = Text(<const uint8_t*> b"", 0)
    if len(change) == 2:
        return Ending(text_of(change[0], keep), text_of(change[1], keep), nothing, 0)
    cdef bytes edits = b""
    cdef Py_ssize_t i, fixed = 0
    for i in range(0, len(change), 3):
        kept = ANY_NUMBER if change[i] == "*" else int(change[i])
        fixed += kept % ANY_NUMBER + len(change[i + 1])
        edits += bytes([kept])
        for piece in change[i + 1 : i + 3]:
            piece = piece.encode("utf-8", "surrogatepass")
            edits += bytes([len(piece)]) + piece
    keep.append(edits)
    return Ending(nothing, nothing, Text(<const uint8_t*> edits, len(edits)), fixed)


cdef inline Py_ssize_t growth(Ending ending) noexcept nogil:
    # The most bytes that applying the ending can add.
    return ending.new.size + ending.edits.size


cdef inline bint continues(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    return text[at] & 0xC0 == 0x80


cdef inline Text edited(Text word, Ending ending, uint8_t* room) noexcept nogil:
    cdef const uint8_t* edit = ending.edits.data
    cdef Py_ssize_t at, kept, size = 0, stem = -ending.fixed
    for at in range(word.size):
        stem += not continues(word.data, at)
    if stem < 1:
        return Text(room, 0)
    at = 0
    while edit < ending.edits.data + ending.edits.size:
        kept = stem if edit[0] == ANY_NUMBER else edit[0]
        while at < word.size and (kept > 0 or continues(word.data, at)):
            kept -= not continues(word.data, at)
            room[size] = word.data[at]
            size += 1
            at += 1
        if edit[1] > word.size - at or memcmp(word.data + at, edit + 2, edit[1]) != 0:
            return Text(room, 0)
        at += edit[1]
        edit += 2 + edit[1]
        memcpy(room + size, edit + 1, edit[0])
        size += edit[0]
        edit += 1 + edit[0]
    return Text(room, size)


cdef inline Text replaced(Text word, Ending ending, uint8_t* room) noexcept nogil:
    # Applies the ending. The result is empty if the word lacks the part to be replaced.
    if ending.edits.size:
        return edited(word, ending, room)
    cdef Py_ssize_t stem = word.size - ending.old.size
    if stem < 0 or not equal(Text(word.data + stem, ending.old.size), ending.old):
        return Text(room, 0)
    memcpy(room, word.data, stem)
    memcpy(room + stem, ending.new.data, ending.new.size)
    return Text(room, stem + ending.new.size)
