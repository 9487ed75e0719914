"""srcy.capi through ctypes, which can pass what Cython would not compile, and lets go of the GIL.

The layouts and numbers are spelled out, as they are in a compiled consumer.
"""

import ctypes
import enum
import itertools
from ctypes import c_char_p, c_int, c_int32, c_ssize_t, c_void_p, py_object

import numpy as np

from srcy import capi

Status = enum.IntEnum(
    "Status",
    "OK NEEDS_ROOM BAD_ARGUMENT BAD_OFFSETS BAD_UTF8 TOO_LONG NO_TOKENIZER NO_LAYER BUSY CLOSED "
    "OUT_OF_MEMORY",
    start=0,
)
UPOS, XPOS, DEPRELS, PHRASE_LABELS, FEATS, FUNCTION_TAGS, ENTITY_TAGS = range(7)

# For each array of an Output: what it counts, and the type and number of an item's fields.
ARRAYS = {
    "sentences": ("sentence", np.intp, 5),
    "offsets": ("word", np.intp, 2),
    "forms": ("word", np.intp, 2),
    "upos": ("word", np.int32, 1),
    "xpos": ("word", np.int32, 1),
    "heads": ("word", np.int32, 1),
    "deprels": ("word", np.int32, 1),
    "spellings": ("spelling", np.uint8, 1),
    "phrases": ("phrase", np.int32, 4),
}
UNITS = ("sentence", "word", "spelling", "phrase")
TOKENS = ("sentences", "offsets", "forms", "spellings")
FILLER = 77


class Output(ctypes.Structure):
    _fields_ = [
        (name, c_void_p if name in ARRAYS else c_ssize_t)
        for name in """sentences sentence_capacity offsets forms upos xpos heads deprels
        word_capacity spellings spelling_capacity phrases phrase_capacity sentence_count word_count
        spelling_count phrase_count bad_item bad_byte""".split()  # noqa: SIM905
    ]

    def __init__(self, wanted=ARRAYS, **capacities):
        """Each array goes on past its capacity, so that a stray write can be seen."""
        self.arrays = {}
        for unit in UNITS:
            setattr(self, f"{unit}_capacity", capacities.get(unit, 0))
        for name in wanted:
            unit, kind, width = ARRAYS[name]
            self.arrays[name] = np.full((capacities.get(unit, 0) + 64, width), FILLER, kind)
            setattr(self, name, self.arrays[name].ctypes.data)

    def counts(self):
        return {unit: getattr(self, f"{unit}_count") for unit in UNITS}

    def overran(self):
        return any(np.any(array[-64:] != FILLER) for array in self.arrays.values())

    def untouched(self):
        return all(np.all(array == FILLER) for array in self.arrays.values())

    def results(self):
        found = {name: a[: self.counts()[ARRAYS[name][0]]] for name, a in self.arrays.items()}
        return {name: (a if a.shape[1] > 1 else a[:, 0]).tolist() for name, a in found.items()}


class Extras(ctypes.Structure):
    KINDS = {  # noqa: RUF012
        "feats": np.int32,
        "lemmas": (np.intp, 2),
        "confidences": np.float64,
        "phrase_confidences": np.float64,
        "lemma_spellings": np.uint8,
    }
    _fields_ = [
        *((name, c_void_p) for name in KINDS),
        ("lemma_spelling_capacity", c_ssize_t),
        ("lemma_spelling_count", c_ssize_t),
    ]

    def __init__(self, wanted=KINDS, word=0, phrase=0, lemma_spelling=0):
        sizes = {"phrase_confidences": phrase, "lemma_spellings": lemma_spelling}
        self.lemma_spelling_capacity = lemma_spelling
        self.arrays = {
            name: np.empty(sizes.get(name, word) + 64, self.KINDS[name]) for name in wanted
        }
        for name, array in self.arrays.items():
            array.fill(FILLER)
            setattr(self, name, array.ctypes.data)

    overran = Output.overran

    def results(self):
        return {name: array[:-64].tolist() for name, array in self.arrays.items()}


def _function(name, *types, kind=ctypes.CFUNCTYPE):
    capsule, python = capi.__pyx_capi__[name], ctypes.pythonapi
    signature = ctypes.PYFUNCTYPE(c_char_p, py_object)(("PyCapsule_GetName", python))
    pointer = ctypes.PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", python))
    return kind(*types)(pointer(capsule, signature(capsule)))


_ARRAY = c_void_p, c_ssize_t
workspace_of = _function("workspace_of", c_void_p, py_object, kind=ctypes.PYFUNCTYPE)
parse_texts = _function("parse_texts", c_int, c_void_p, *_ARRAY * 2, ctypes.POINTER(Output))
parse_words = _function("parse_words", c_int, c_void_p, *_ARRAY * 3, ctypes.POINTER(Output))
_BOTH = ctypes.POINTER(Output), ctypes.POINTER(Extras)
parse_texts_with = _function("parse_texts_with", c_int, c_void_p, *_ARRAY * 2, *_BOTH)
parse_words_with = _function("parse_words_with", c_int, c_void_p, *_ARRAY * 3, *_BOTH)
parse_texts_with_arrays = _function(
    "parse_texts_with_arrays", c_int, c_void_p, *_ARRAY * 2, *_BOTH, *_ARRAY
)
parse_words_with_arrays = _function(
    "parse_words_with_arrays", c_int, c_void_p, *_ARRAY * 3, *_BOTH, *_ARRAY
)
name_of = _function("name_of", c_char_p, c_void_p, c_int, c_int32)
id_of = _function("id_of", c_int32, c_void_p, c_int, c_char_p)
status_message = _function("status_message", c_char_p, c_int)


def integers(values):
    flat = np.array(values, np.intp).ravel()
    return (c_ssize_t * len(flat))(*flat)


def packed(pieces):
    """The arguments for pieces of UTF-8 that lie end to end."""
    pieces = [piece if isinstance(piece, bytes) else piece.encode() for piece in pieces]
    spans = list(itertools.pairwise(itertools.accumulate(map(len, pieces), initial=0)))
    data = b"".join(pieces)
    return data, len(data), integers(spans), len(spans)


def _call(owner, arguments, plain, with_extras, with_arrays):
    def call(out, *more):
        function = {0: plain, 1: with_extras, 3: with_arrays}[len(more)]
        return Status(function(workspace_of(owner), *arguments, out, *more))

    return call


def texts_call(owner, texts):
    arguments = packed(texts)
    return _call(owner, arguments, parse_texts, parse_texts_with, parse_texts_with_arrays)


def words_call(owner, sentences):
    ends = integers(list(itertools.accumulate(map(len, sentences))))
    arguments = *packed(itertools.chain(*sentences)), ends, len(ends)
    return _call(owner, arguments, parse_words, parse_words_with, parse_words_with_arrays)


def results(call, wanted=ARRAYS):
    """Asks how much room the call needs, and then gives it exactly that."""
    out = Output(wanted)
    if call(out) != Status.OK:
        out = Output(wanted, **out.counts())
        assert call(out) == Status.OK
    assert not out.overran()
    return out.results()


def names(owner, inventory):
    every = (name_of(workspace_of(owner), inventory, id) for id in itertools.count())
    return [name.decode() for name in itertools.takewhile(lambda name: name is not None, every)]
