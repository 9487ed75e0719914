"""The engine's layers in float32, on BLAS and on the model's own buffers."""

import math

import numpy as np

from srcy._core.linalg.linear import BlasLinear, Form, Linear, input_rows
from srcy._core.network.embedder import Embeddings
from srcy._core.network.encoder import Lstm
from srcy._core.network.first_layer import FirstLayer
from srcy._core.network.lstm import BlasLstm
from srcy._core.network.slots import SlotGroup
from srcy.model.architecture import Network
from srcy.model.arrays import Array, Floats
from srcy.model.model import Model

_Group = tuple[Floats, Floats]
"""The slots of one kind of feature: weights [slots, inner, width] and embeddings [ids, inner]."""


class Float32Layers:
    """With `int16_rows`, the tables of ReLU layers are quantised to 16 bits a value."""

    form = Form.FLOAT32

    def __init__(self, model: Model, *, tables: bool, int16_rows: bool) -> None:
        self._weights = model.parameters
        self._encoded = model.config.encoder_layers > 0
        self._tables = tables
        self._int16_rows = tables and int16_rows
        self._lengths: dict[str, float] = {}  # by embedding, the `longest_vector`

    def row_bytes(self, network: Network) -> int:
        return network.row_width * (2 if self._has_int16_rows(network) else 4)

    def hidden_form(self, network: Network) -> Form:
        return Form.FLOAT32

    def embeddings(self, name: str) -> Embeddings:
        return Embeddings(self._weights[name])

    def recurrent(self, name: str) -> Linear:
        return BlasLinear(self._weights[name])

    def classes(self, name: str, form: Form, bias: Floats, which: slice = slice(None)) -> Linear:
        return BlasLinear(self._weights[f"{name}.weights"][which], bias[which])

    def lstm(self, name: str, direction: int) -> Lstm:
        parts = ("inputs", "recurrent", "bias")
        return BlasLstm(*(self._weights[f"{name}.{part}"][direction] for part in parts))

    def first_layer(self, network: Network, tabled: Floats, typical: Array) -> FirstLayer:
        name, width = network.name, network.row_width
        nothing = np.empty((0, 1, width), np.float32), np.empty((0, 1), np.float32)
        words, *others = (
            (self._weights[f"{name}.{kind}.slots"], self._weights[f"{name}.{kind}.embeddings"])
            if n_slots
            else nothing
            for kind, n_slots in network.slots._asdict().items()
        )
        bias, found = self._weights[f"{name}.bias"], None
        if self._has_int16_rows(network):
            found = int16_scales(bias, words, others, self._vector_length(network))
        scales, word_limits = found or (None, None)

        def group(arrays: _Group, limits: Floats | None) -> SlotGroup:
            weights, embeddings = arrays
            layers, joined = list(map(BlasLinear, weights)), BlasLinear(weights.reshape(-1, width))
            inputs = input_rows(Form.FLOAT32, embeddings)
            return SlotGroup(layers, joined, inputs, width, self._tables, scales, limits)

        if len(tabled):
            words = words[0], np.concatenate([words[1], tabled])
        widest = np.full(width, 32767, np.float32)
        tags, labels = (group(other, widest) for other in others)
        return FirstLayer(bias, group(words, word_limits), tags, labels, scales)

    def _has_int16_rows(self, network: Network) -> bool:
        return self._int16_rows and network.scorer == "relu"

    def _vector_length(self, network: Network) -> float | None:
        if self._encoded and not network.separate_words:
            return None
        name = "parsers" if network.separate_words else "tokens"
        if name not in self._lengths:
            words, affixes = self._weights[f"{name}.words"], self._weights.get(f"{name}.affixes")
            self._lengths[name] = longest_vector(words, affixes)
        return self._lengths[name]


def longest_vector(words: Floats, affixes: Floats | None) -> float:
    """An upper bound on a token vector's norm. It is the sum of one word's row and seven hashed
    ones."""

    def longest(rows: Floats) -> float:
        return math.sqrt(np.einsum("ij,ij->i", rows, rows).max())

    return longest(words) + (0 if affixes is None else 7 * longest(affixes))


@np.errstate(all="ignore")
def int16_scales(
    bias: Floats, words: _Group, others: list[_Group], vector_length: float | None
) -> tuple[Floats, Floats] | None:
    """The least scales with which no sum of rows can overflow, and the limits of a word's row.

    They depend on the weights alone, so trees do not change with the size of the tables. With no
    `vector_length`, the vectors are an LSTM's, from -1 to 1. None if no scale fits.
    """
    weights, nothing = words
    if vector_length is None:
        reach = np.abs(weights).sum(axis=1)
    else:
        reach = vector_length * np.linalg.norm(weights, axis=1)
    word_bound = np.maximum(reach, _largest_rows(weights, nothing)).max(axis=0, initial=0)
    total = np.abs(bias) + len(weights) * word_bound
    total += sum(_largest_rows(*group).sum(axis=0) for group in others)
    if not (total < 1e30).all():
        return None
    # Each row can be rounded up by half a unit.
    n_rows = 1 + sum(len(group[0]) for group in (words, *others))
    scales = np.maximum(total / (32767 - 2 * n_rows), 1e-30).astype(np.float32)
    return scales, np.ceil(word_bound / scales).astype(np.float32)


def _largest_rows(weights: Floats, embeddings: Floats) -> Array:
    """Returns [slots, width]."""
    rows = [np.abs(embeddings @ slot).max(axis=0, initial=0) for slot in weights]
    return np.reshape(rows, (len(weights), weights.shape[2]))
