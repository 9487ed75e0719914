"""Makes the dictionaries in which the word segmenter and the ranker of readings look words up."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from srcy._core.tokenizer.dictionary import CLASSES, blank_entries
from srcy.grammar.labels import UPOS
from srcy.training.tokenizer.text import Line

FOLDS = 8

CLASS_OF = {tag: number for number, tag in enumerate(UPOS, 1)}


def entries(keys: NDArray[np.uint64], tags: Iterable[str]) -> NDArray[np.int32]:
    """Return an entry for each word. A tag that is no UPOS counts as X."""
    return blank_entries(keys) | np.array([CLASS_OF.get(tag, 1) for tag in tags], np.int32)


def usual(found: NDArray[np.int32], known: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
    """Return a dictionary with each word's commonest entry, or its entry among the `known`."""
    distinct, counts = np.unique(found, return_counts=True)
    ranked = distinct[np.argsort(-counts, kind="stable")]
    ranked = ranked if known is None else np.concatenate([known, ranked])
    return ranked[np.unique(ranked // CLASSES, return_index=True)[1]]


def folds_of(lines: Sequence[Line]) -> NDArray[np.int64]:
    """Return the cross-validation fold of each token.

    In training, a line sees only the other folds' words, so that some of its own are unknown, as in
    new text. The fold depends on the tokens' lengths, so a copy in another script gets the same
    one.
    """
    lengths = ([len(form) for form in line.forms] for line in lines)
    folds = [zlib.crc32(repr(sizes).encode()) % FOLDS for sizes in lengths]
    return np.repeat(np.array(folds, np.int64), [len(line.forms) for line in lines])
