"""The engine's layers in int8, packed from a quantised model.

Whatever is computed here must be the same on every processor, so it uses the int8 kernels, or
NumPy one element at a time, and never BLAS.
"""

import numpy as np

from srcy._core.linalg.linear import Form, Int8Linear, Linear, input_rows
from srcy._core.network.embedder import Embeddings
from srcy._core.network.encoder import Lstm
from srcy._core.network.first_layer import FirstLayer
from srcy._core.network.lstm import Int8Lstm
from srcy._core.network.slots import SlotGroup
from srcy.model.architecture import Network
from srcy.model.arrays import Array, Floats
from srcy.model.model import Model


class Int8Layers:
    form = Form.SIGNED

    def __init__(self, model: Model) -> None:
        self._weights = model.parameters

    def row_bytes(self, network: Network) -> int:
        return network.row_width + -network.row_width % 32

    def hidden_form(self, network: Network) -> Form:
        return Form.UNSIGNED if network.scorer == "relu" else Form.SIGNED

    def embeddings(self, name: str) -> Embeddings:
        return Embeddings(self._weights.stored(name), self._weights.scales[name])

    def recurrent(self, name: str) -> Linear:
        return Int8Linear(Form.SIGNED, *self._matrix(name, slice(None)))

    def classes(self, name: str, form: Form, bias: Floats, which: slice = slice(None)) -> Linear:
        weights, scales = self._matrix(f"{name}.weights", which)
        return Int8Linear(form, weights.T, scales, bias[which])

    def lstm(self, name: str, direction: int) -> Lstm:
        return Int8Lstm(
            self._matrix(f"{name}.inputs", direction),
            self._matrix(f"{name}.recurrent", direction),
            self._weights[f"{name}.bias"][direction],
        )

    def first_layer(self, network: Network, tabled: Floats, typical: Array) -> FirstLayer:
        """A unit's scale fits its largest value in any tag's, label's or `typical` word's row."""
        bias = self._weights[f"{network.name}.bias"]
        reach = np.full(len(bias), 1e-12, np.float32)
        groups = []
        for kind, n_slots in network.slots._asdict().items():
            name = f"{network.name}.{kind}"
            matrices = [self._matrix(f"{name}.slots", slot) for slot in range(n_slots)]
            layers = [Int8Linear(Form.SIGNED, *matrix) for matrix in matrices]
            embeddings = self._weights.get(f"{name}.embeddings", np.zeros((1, 1), np.float32))
            if kind == "words":
                sample = np.concatenate([input_rows(Form.SIGNED, embeddings), typical])
                if len(tabled):
                    embeddings = np.concatenate([embeddings, tabled])
                inputs = input_rows(Form.SIGNED, embeddings)
            else:
                # Row 0 stands for an empty slot. With it in the bias, such slots are skipped.
                for integers, steps in matrices:
                    weights = integers * steps
                    bias = bias + np.cumsum(embeddings[0, :, None] * weights, axis=0)[-1]
                sample = inputs = input_rows(Form.SIGNED, embeddings - embeddings[0])
            for layer in layers:
                reach = np.maximum(reach, np.abs(layer(sample)).max(axis=0))
            groups.append((layers, inputs))
        scales = reach / np.float32(127)
        words, tags, labels = (
            SlotGroup(layers, None, inputs, len(bias), True, scales) for layers, inputs in groups
        )
        return FirstLayer(bias, words, tags, labels, scales)

    def _matrix(self, name: str, part: int | slice) -> tuple[Array, Floats]:
        return self._weights.stored(name)[part], self._weights.scales[name][part].ravel()
