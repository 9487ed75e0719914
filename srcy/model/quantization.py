"""Rounds a model's weights to int8, with a scale for each output unit or embedding row."""

import dataclasses

import numpy as np

from srcy.errors import SettingError, SrcyError
from srcy.model.arrays import Array, Floats
from srcy.model.model import PRECISIONS, Model
from srcy.model.parameters import Parameters, integers

MAX_WEIGHT = 65504  # the largest float16. Sound training stays a thousand times below it.
_EMBEDDINGS = ("tokens.words", "tokens.affixes", "parsers.words")
# AVX2 adds eight products of a weight and an input of up to 127 in 16 bits. They cannot overflow
# if those weights' positive ones, and their negative ones, sum to no more than this.
_MOST_IN_A_GROUP = 32767 // 127


def with_precision(model: Model, precision: str | None) -> Model:
    """The model converted to that precision. With none, it is returned unchanged."""
    if precision is None:
        return model
    if precision not in PRECISIONS:
        raise SettingError(f"there is no precision {precision!r}: use {' or '.join(PRECISIONS)}")
    if precision == "float32" or model.parameters.scales:
        return dataclasses.replace(model, precision=precision)
    weights = model.parameters
    scales = {name: _scales(name, weights[name]) for name in weights if scale_axis(name)}
    rounded = {name: integers(weights[name], scale) for name, scale in scales.items()}
    parameters = Parameters({**weights, **rounded}, scales)
    return dataclasses.replace(model, parameters=parameters, precision="int8")


def as_saved(model: Model) -> Model:
    """A newly trained model, rounded as its file will be, so that both parse alike.

    Only the papers' scorers, whose results are to be compared with theirs, stay in float32.
    """
    model.parameters.assign({name: halved(array) for name, array in model.parameters.items()})
    return with_precision(model, "int8" if model.config.scorer == "relu" else "float32")


def halved(array: Array, vectors: bool = False) -> Array:
    """Converts a float matrix to float16, and with `vectors` a float vector too. Others are
    unchanged."""
    if not in_range(array):
        raise SrcyError("training diverged: lower learning_rate, or set clip")
    is_halved = array.dtype == np.float32 and (vectors or array.ndim > 1)
    return array.astype(np.float16) if is_halved else array


def in_range(array: Array) -> bool:
    if array.dtype == np.float16:
        # NumPy's float16 arithmetic is slow. Infinity and NaN have all their exponent bits set.
        return bool((array.view(np.uint16) & 0x7C00).max(initial=0) < 0x7C00)
    return array.dtype.kind != "f" or bool(np.abs(array).max(initial=0) <= MAX_WEIGHT)


def scale_axis(name: str) -> int | None:
    """The axis along which an array's weights share a scale, or None if it stays in floats."""
    if name in _EMBEDDINGS or name.endswith(".weights"):
        return -1
    return -2 if name.endswith((".slots", ".inputs", ".recurrent")) else None


def can_overflow(name: str, weights: Array) -> bool:
    """Whether these int8 weights could give another result on AVX2 than elsewhere."""
    return name not in _EMBEDDINGS and _group_sums(name, weights).max() > _MOST_IN_A_GROUP


def _scales(name: str, weights: Floats) -> Floats:
    scales = np.abs(weights).max(axis=scale_axis(name), keepdims=True) / np.float32(127)
    if name not in _EMBEDDINGS:
        # Rounding can add a half to each of the eight.
        sums = _group_sums(name, weights).reshape(scales.shape)
        scales = np.maximum(scales, sums / np.float32(_MOST_IN_A_GROUP - 5))
    return np.asarray(np.maximum(scales, np.float32(1e-12)))


def _group_sums(name: str, weights: Array) -> Array:
    """For each unit, the largest sum of weights of one sign that AVX2 makes in 16 bits.

    Of every 16 inputs, one group is 0, 1, 4, 5, 8, 9, 12 and 13, and the other is the rest.
    """
    inputs = np.moveaxis(weights, scale_axis(name) or 0, 0)
    padded = np.zeros(
        (len(inputs) + -len(inputs) % 16, inputs[0].size), np.result_type(inputs, "h")
    )
    padded[: len(inputs)] = inputs.reshape(len(inputs), -1)
    panels = padded.reshape(-1, 4, 2, 2, padded.shape[1])
    signed = np.maximum([panels, -panels], 0)
    sums = sum(signed[:, :, quad, :, i] for quad in range(4) for i in range(2))
    return np.asarray(np.max(sums, axis=(0, 1, 2)))
