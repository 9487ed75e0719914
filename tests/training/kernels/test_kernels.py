"""Each kernel against its NumPy form: what it returns, and what it leaves in its arguments."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chisquare

from srcy.training.kernels import losses, lstm, rows, updates
from tests.training.kernels import reference

RANDOM = np.random.default_rng(0)
OFFSETS = np.array([0, 1, 4, 23, 25], np.int32)
# Below a vector, whole panels, and whole vectors with a remainder.
widths = pytest.mark.parametrize("width", [3, 32, 77])


def floats(*shape, spread=1):
    return RANDOM.normal(0, spread, shape).astype(np.float32)


def ids(end, *shape):
    return RANDOM.integers(end, size=shape, dtype=np.int32)


def noise(size):
    return RANDOM.integers(256, size=size, dtype=np.uint8)


def agree(kernel, *arguments):
    def outcome(function, precision):
        copies = [
            a.astype(precision if a.dtype == np.float32 else a.dtype) if hasattr(a, "dtype") else a
            for a in arguments
        ]
        result = function(*copies)
        returned = result if isinstance(result, tuple) else [result]
        return [value for value in (*returned, *copies) if not isinstance(value, str | None)]

    expected = outcome(getattr(reference, kernel.__name__), np.float64)
    for found, wanted in zip(outcome(kernel, np.float32), expected, strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=2e-4)


@widths
def test_gathering_and_scattering(width):
    agree(rows.gather_sum, floats(13, width), ids(13, 20, 9))
    agree(rows.scatter_sum, 13, ids(13, 20, 9), floats(20, width))
    agree(rows.gather_dropout, floats(13, width), ids(13, 20), noise(20 * width), 100)
    agree(rows.scatter_dropout, 13, ids(13, 20), floats(20, width), noise(20 * width), 100)


@pytest.mark.parametrize("threshold", [0, 200])
@pytest.mark.parametrize("name", ["relu", "cube", "tanh", "identity"])
def test_activations_with_dropout(name, threshold):
    agree(rows.activate, name, floats(9, 77, spread=30 ** (name == "tanh")), noise(693), threshold)


@widths
def test_products_of_all_slots(width):
    for kernel in (rows.slot_products, rows.slot_gradients):
        agree(kernel, floats(25, 7), floats(4, 7, width), OFFSETS, floats(25, width))
        agree(
            kernel,
            floats(250, 160),
            floats(4, 160, 8 * width),
            10 * OFFSETS,
            floats(250, 8 * width),
        )


@widths
def test_the_lstm_forward_and_backward(width):
    counts = np.array([17, 12, 7, 5, 4, 3, 2, 1, 1], np.int32)
    gates, bias = floats(52, 4 * width), floats(4 * width)
    weights = floats(width, 4 * width, spread=0.2), floats(3, width), counts
    agree(lstm.forward, gates, bias, *weights)
    outputs = lstm.forward(gates, bias, *weights)
    agree(lstm.backward, gates, outputs, *weights, floats(52, width))


@pytest.mark.parametrize("spread", [1, 8])
def test_the_losses(spread):
    gold = ids(25, 600)  # more rows of one type than a block holds
    legal = (ids(16, 600) | 1 << np.searchsorted(OFFSETS, gold, "right") - 1).astype(np.uint32)
    agree(losses.cross_entropy, floats(600, 25, spread=spread), OFFSETS, legal, gold, 0.5)
    heads = floats(25, 11), floats(25, spread=spread), OFFSETS
    agree(losses.label_heads, floats(600, 11), *heads, gold - 1, 0.5, floats(600, 11))
    allowed = ((np.arange(25) == gold[:, None]) | (ids(9, 600, 25) == 0)).astype(np.uint8)
    scores = floats(600, 4, spread=spread / 2), floats(600, 25, spread=spread / 2)
    agree(losses.marginal, *scores, OFFSETS, allowed, 0.5)


def test_pairs_are_numbered_slot_by_slot_and_mask_by_mask():
    keys, lookup = np.int32([[2, 2], [1, 2], [2, 0]]), np.int32([0, 2, 4])
    numbers = np.empty_like(keys)
    pair_ids, starts = rows.number_pairs(keys, lookup, numbers)
    assert (pair_ids.tolist(), starts.tolist()) == ([4, 2, 4, 0], [0, 2, 4])
    assert numbers.tolist() == [[0, 2], [1, 2], [0, 3]]
    rows.number_pairs(keys, lookup, numbers, first=10, n_masks=2)
    assert numbers.tolist() == [[10, 12], [11, 13], [10, 14]]


def test_noise_is_uniform_and_independent_within_a_seed_and_between_seeds():
    first, *others = (rows.noise(seed, 100_001) for seed in (7, 8, 7 + 2**32))
    assert chisquare(np.bincount(first, minlength=256)).pvalue > 0.001
    for other in (*others, np.roll(first, 1), np.roll(first, 4), np.roll(others[0], -4)):
        assert abs(np.corrcoef(first, other)[0, 1]) < 0.015


@pytest.mark.parametrize("row", [-1, 3])
def test_a_row_out_of_range_is_refused(row):
    table, wrong = floats(3, 2), np.int32([[row]])
    for call in (
        lambda: rows.gather_sum(table, wrong),
        lambda: rows.scatter_sum(3, wrong, table[:1]),
        lambda: rows.gather_dropout(table, wrong[0], noise(2), 0),
        lambda: rows.scatter_dropout(3, wrong[0], table[:1], noise(2), 0),
        lambda: rows.number_pairs(wrong, ids(3, 3), wrong.copy()),
        lambda: updates.adagrad(table, table.copy(), table[:1], 0.1, rows=wrong[0]),
    ):
        with pytest.raises(ValueError, match="does not fit"):
            call()


def test_the_portable_loops_agree_too():
    script = """if True:
        from tests.training.kernels import test_kernels as tests
        tests.test_gathering_and_scattering(77)
        tests.test_activations_with_dropout("tanh", 200)
        tests.test_the_lstm_forward_and_backward(32)
        tests.test_the_losses(1)"""
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"SRCY_KERNELS": "portable"}, check=True
    )
