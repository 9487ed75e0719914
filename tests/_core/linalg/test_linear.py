import numpy as np
import pytest

from srcy import SrcyError
from srcy._core.linalg import linked_blas
from srcy._core.linalg.linear import BlasLinear, Form, Int8Linear, input_rows
from srcy.model.parameters import integers
from srcy.model.quantization import _scales, can_overflow

SHAPES = [(1, 1, 1), (2, 7, 5), (5, 16, 16), (7, 33, 70), (13, 128, 50), (40, 300, 129)]


def quantized(weights):
    scales = _scales("x.slots", weights)
    return integers(weights, scales), scales.ravel()


def plain_product(form, x, weights, scales):
    levels = np.float32(63 if form == Form.SIGNED else 127)
    top = np.maximum(np.abs(x).max(axis=1, keepdims=True), np.float32(1e-30))
    zero = np.float32(64 if form == Form.SIGNED else 0)
    sums = (np.rint(x * (levels / top) + zero) - zero).astype(np.int64) @ weights
    return sums.astype(np.float32) * scales * (top / levels)


@pytest.mark.parametrize("form", [Form.SIGNED, Form.UNSIGNED])
@pytest.mark.parametrize(("rows", "inner", "width"), SHAPES)
def test_int8_gives_the_bits_of_plain_integer_arithmetic(form, rows, inner, width):
    noise = np.random.default_rng(inner)
    x, floats = (noise.normal(size=size).astype("f4") for size in ((rows, inner), (inner, width)))
    x = x if form == Form.SIGNED else np.maximum(x, 0)
    weights, scales = quantized(floats)
    found = Int8Linear(form, weights, scales)(input_rows(form, x))
    assert np.array_equal(found, plain_product(form, x, weights, scales))
    assert np.abs(found - x @ floats).mean() < 0.02 * inner**0.5


@pytest.mark.parametrize("sign", [1, -1])
def test_no_sum_overflows_with_every_weight_and_input_at_its_largest(sign):
    x = np.ones((4, 64), np.float32)
    weights, scales = quantized(np.full((64, 16), sign, np.float32))
    found = Int8Linear(Form.UNSIGNED, weights, scales)(input_rows(Form.UNSIGNED, x))
    assert np.array_equal(found, plain_product(Form.UNSIGNED, x, weights, scales))
    assert not can_overflow("x.slots", weights)
    assert can_overflow("x.slots", weights + sign)


@pytest.mark.parametrize(("rows", "inner", "width"), SHAPES)
def test_the_blas_form_reads_its_weights_in_place(rows, inner, width):
    noise = np.random.default_rng(inner)
    x, weights = (noise.normal(size=size).astype("f4") for size in ((rows, inner), (inner, width)))
    layer = BlasLinear(weights)
    weights *= 2
    assert layer(input_rows(Form.FLOAT32, x)) == pytest.approx(x @ weights, abs=1e-3)


def test_a_scipy_with_64_bit_blas_integers_is_refused(monkeypatch):
    config = {"Build Dependencies": {"blas": {"cython blas ilp64": True}}}
    monkeypatch.setattr("scipy.show_config", lambda mode: config)
    with pytest.raises(SrcyError, match="64-bit BLAS integers"):
        linked_blas.__wrapped__()
