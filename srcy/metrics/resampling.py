"""Bootstrap intervals and a paired test, for scores that are ratios of sums over sentences.

A system is an array of counts, shaped (sentences, scores, 2): each sentence's share of a score's
numerator and denominator. The seed is fixed, so the same files always give the same figures.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SAMPLES = 10_000
CONFIDENCE = 95
# Samples are drawn in blocks of about this many sentences, which bounds the memory.
_BLOCK = 1 << 20


def bootstrap(*systems: Array) -> list[Array]:
    """For each system, its scores on the same `SAMPLES` resamplings of the sentences."""
    random, size = np.random.default_rng(0), len(systems[0])
    blocks: list[list[Array]] = [[] for _ in systems]
    for rows in _blocks(size):
        drawn = random.integers(size, size=(rows, size)) + size * np.arange(rows)[:, None]
        weights = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, size).astype(float)
        for ratios, counts in zip(blocks, systems, strict=True):
            ratios.append(_ratio(np.tensordot(weights, counts, 1)))
    return [np.concatenate(ratios) for ratios in blocks]


def interval(samples: Array) -> list[float]:
    """The percentile interval. Samples that drew no sentence with the score are left out."""
    tail = (100 - CONFIDENCE) / 2
    defined = samples[~np.isnan(samples)]
    return list(map(float, np.percentile(defined, [tail, 100 - tail]))) if defined.size else [0, 0]


def p_values(a: Array, b: Array) -> Array:
    """A two-sided approximate randomisation test of each score.

    It swaps each sentence's two parses at random, and counts how often the scores then differ by
    at least as much as they really do. The real assignment counts as one more sample.
    """
    random = np.random.default_rng(0)
    total_a, total_b, gaps = a.sum(0), b.sum(0), b - a

    def distance(moved: Array | float) -> Array:
        return np.abs(np.nan_to_num(_ratio(total_b - moved) - _ratio(total_a + moved)))

    # A tie counts, whichever way it was rounded.
    observed = distance(0) * (1 - 1e-9)
    reached = np.ones_like(observed)
    for rows in _blocks(len(a)):
        swapped = random.integers(2, size=(rows, len(a)), dtype=np.bool_).astype(float)
        reached += (distance(np.tensordot(swapped, gaps, 1)) >= observed).sum(0)
    return reached / (SAMPLES + 1)


def _blocks(sentences: int) -> Iterator[int]:
    rows = max(1, _BLOCK // sentences)
    return (min(rows, SAMPLES - done) for done in range(0, SAMPLES, rows))


def _ratio(sums: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return sums[..., 0] / sums[..., 1]
