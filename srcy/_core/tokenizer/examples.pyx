"""Shows the trainer a text as the tokenizer sees it."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from srcy._core.tokenizer.affixes cimport (
    MAX_READINGS,
    READING_FEATURES,
    Affixes,
    Letters,
    Reading,
    write_reading,
)
from srcy._core.tokenizer.expansion cimport Expansion
from srcy._core.tokenizer.features cimport (
    FIRST_JOIN_FEATURES,
    FORM_ROWS,
    GATE_FEATURES,
    JOIN_FEATURES,
    MULTIWORD_FEATURES,
    form_rows,
    gap_class,
    gate_features,
    join_features,
    mark_joins,
    may_join,
    multiword_features,
)
from srcy._core.tokenizer.marks cimport fold_in_word
from srcy._core.tokenizer.units cimport (
    ADDRESS,
    AS_SPACE,
    CASELESS,
    EDGE,
    PADDING,
    STOP,
    Rules,
    Scan,
    Unit,
    join,
    key_of,
    scan_units,
    skip_gap,
)

KINDS = {"edge": EDGE, "caseless": CASELESS, "stop": STOP, "address": ADDRESS}
UNIT = np.dtype(
    [
        ("key", "u8"), ("shape", "u4"), ("suffix", "u4"), ("start", "i4"), ("end", "i4"),
        ("kind", "u1"), ("spaced", "u1"), ("length", "u1"), ("plain", "u1"), ("gapped", "u1"),
        ("joined", "u1"), ("raised", "u1"),
    ],
    align=True,
)


def find_units(bytes text, bint split_caseless, bint revised, bint unspaced=False):
    """The units of all paragraphs in one array, with padding around and between them."""
    cdef const uint8_t* data = text
    cdef Py_ssize_t size = len(text), position = skip_gap(data, size), i
    cdef Unit[::1] units = np.zeros(1024, UNIT)
    cdef Rules rules = Rules(split_caseless, revised, unspaced, AS_SPACE)
    cdef Scan scan
    if size >= 2**31:
        raise OverflowError("the text is too long to train on")
    parts = [np.zeros(PADDING, UNIT)]
    parts[0]["spaced"] = True
    while position < size:
        scan = scan_units(
            data + position, size - position, rules, &units[PADDING],
            units.shape[0] - 2 * PADDING,
        )
        if scan.count == units.shape[0] - 2 * PADDING:
            units = np.zeros(4 * units.shape[0], UNIT)
            continue
        for i in range(PADDING, PADDING + scan.count):
            units[i].start += <int32_t> position
            units[i].end += <int32_t> position
        parts.append(units.base[PADDING : 2 * PADDING + scan.count].copy())
        position += scan.position
        position += skip_gap(data + position, size - position)
    # np.concatenate would compare the fields of every part.
    return np.frombuffer(bytearray().join([part.tobytes() for part in parts]), UNIT)


def decide_joins(
    Unit[::1] units, const uint8_t[::1] joinable, const float[::1] weights, bint revised
):
    """Set each unit's `joined` as the model would."""
    mark_joins(
        &units[PADDING - 1], units.shape[0] - 2 * PADDING + 1, &joinable[0], &weights[0],
        weights.shape[0], revised,
    )


def join_units(bytes text, Unit[::1] units, bint revised):
    """The tokens that result when each unit marked `joined` joins the one before."""
    cdef Unit[::1] tokens = np.zeros(units.shape[0], UNIT)
    cdef Py_ssize_t count = 0, first = 0, i
    for i in range(units.shape[0]):
        if i + 1 == units.shape[0] or not units[i + 1].joined:
            tokens[count] = (
                units[i] if first == i else join(text, &units[first], &units[i], revised)
            )
            count += 1
            first = i + 1
    return tokens.base[:count]


def folded_word(str word, bint revised):
    return "".join([chr(fold_in_word(ord(character), revised)) for character in word])


def word_keys(words):
    return np.array([key_of(word) for word in words], np.uint64)


def gap_classes(Unit[::1] units):
    """Each unit's index in the table of gaps, or -1 where a rule forbids joining."""
    cdef int32_t[::1] classes = np.full(units.shape[0], -1, np.int32)
    cdef Py_ssize_t i
    for i in range(PADDING, units.shape[0] - PADDING):
        if units[i].kind and units[i - 1].kind and may_join(&units[i]):
            classes[i] = <int32_t> gap_class(&units[i])
    return classes.base


def network_examples(Unit[::1] tokens, Py_ssize_t buckets):
    """Each token's suffix, shape and kind rows, counted from the end of the vocabulary's rows."""
    cdef int32_t[:, ::1] rows = np.empty((tokens.shape[0], FORM_ROWS), np.int32)
    cdef Py_ssize_t i
    for i in range(tokens.shape[0]):
        form_rows(&tokens[i], <uint32_t> buckets, &rows[i, 0])
    return rows.base


ctypedef void (*Features)(const Unit* unit, uint32_t* hashes) noexcept nogil


cdef object hashes_at(Unit[::1] units, const int64_t[::1] places, Features features, int count):
    cdef uint32_t[:, ::1] hashes = np.empty((places.shape[0], count), np.uint32)
    cdef Py_ssize_t i
    for i in range(places.shape[0]):
        features(&units[places[i]], &hashes[i, 0])
    return hashes.base


def join_examples(units, places, bint revised):
    hashes = hashes_at(units, places, join_features, JOIN_FEATURES)
    return hashes if revised else hashes[:, :FIRST_JOIN_FEATURES]


def multiword_examples(tokens, places):
    return hashes_at(tokens, places, multiword_features, MULTIWORD_FEATURES)


def gate_examples(tokens, places):
    return hashes_at(tokens, places, gate_features, GATE_FEATURES)


def reading_examples(Affixes affixes not None, bytes text, Unit[::1] tokens, places):
    """The features of all readings, and for each token their words, with a space between two.

    A token has no readings unless it has several.
    """
    cdef Letters letters
    cdef Reading readings[MAX_READINGS]
    cdef uint32_t hashes[READING_FEATURES]
    cdef Expansion out
    cdef Py_ssize_t place
    cdef int count, i, j
    features, readings_found = bytearray(), []
    for place in places:
        count = affixes.find_readings(text, &tokens[place], &letters, readings)
        texts = []
        for i in range(count if count > 1 else 0):
            affixes.features(text, &tokens[place], &letters, readings[i], hashes)
            features += (<char*> hashes)[: sizeof(hashes)]
            write_reading(text, &letters, readings[i], &out)
            words = [out.room[out.ends[j - 1] if j else 0 : out.ends[j]] for j in range(out.count)]
            texts.append(b" ".join(words).decode("utf-8", "surrogatepass"))
        readings_found.append(texts)
    return np.frombuffer(features, np.uint32).reshape(-1, READING_FEATURES), readings_found
