"""The two uses of the LSTM: over a sentence's transitions, and both ways over its words."""

import numpy as np

from srcy.model.arrays import Array, Floats, Ids
from srcy.training.kernels import rows
from srcy.training.network.lstm import Packing, lstm, unpack
from srcy.training.network.tape import Backward, Tape, activation


def transition_lstm(tape: Tape, name: str, sums: Floats, lengths: Ids) -> tuple[Floats, Backward]:
    """`sums` holds the four input products of each state; `lengths` the states of each sentence."""
    packing = Packing(lengths)
    order = packing.forwards
    recurrent, peepholes = f"{name}.recurrent", f"{name}.peepholes"
    weights = tape.weights[recurrent], tape.weights[peepholes]
    hidden, lstm_back = lstm(sums[order], np.zeros_like(sums[0]), *weights, packing)

    def backward(d_hidden: Floats) -> Floats:
        d_sums, d_recurrent, d_peepholes = lstm_back(d_hidden[order])
        assert d_peepholes is not None
        tape.record(recurrent, d_recurrent)
        tape.record(peepholes, d_peepholes)
        return unpack(d_sums, order)

    return unpack(hidden, order), backward


def encoder(
    tape: Tape, x: Floats, row_of_token: Array, lengths: Ids, n_layers: int, rate: float
) -> tuple[Floats, Backward]:
    """Runs the BiLSTM. The input has a row for each distinct form, and the output one for each
    token."""
    packing = Packing(lengths)
    passes = []
    for layer in range(n_layers):
        x, drop_back = activation(tape, "identity", x, rate)
        x, layer_back = _bidirectional(tape, f"encoder.{layer}", x, row_of_token, packing)
        passes += [drop_back, layer_back]
        row_of_token = np.arange(len(x))

    def backward(d_x: Floats) -> Floats:
        for back in reversed(passes):
            d_x = back(d_x)
        return d_x

    return x, backward


def _bidirectional(
    tape: Tape, name: str, x: Floats, row_of_token: Array, packing: Packing
) -> tuple[Floats, Backward]:
    names = [f"{name}.{part}" for part in ("inputs", "recurrent", "bias")]
    inputs, recurrent, bias = (tape.weights[part] for part in names)
    count, orders = len(row_of_token), (packing.forwards, packing.backwards)
    # The two directions are multiplied as two slots would be. A row that several tokens share is
    # multiplied once, as in the decoder's tables. Otherwise it costs less to pack the rows first.
    both = np.concatenate([row_of_token[order] for order in orders]).astype(np.int32)[:, None]
    shared = len(x) < count
    picked = np.tile(np.arange(len(x), dtype=np.int32), 2)[:, None] if shared else both
    starts = np.arange(3, dtype=np.int32) * len(x)
    packed, gates = rows.gather_sum(x, picked), rows.empty(2 * len(x), bias.shape[1])
    rows.slot_products(packed, inputs, starts, gates)
    if shared:
        both[count:] += len(x)
        gates = rows.gather_sum(gates, both)
    halves = gates.reshape(2, count, -1)
    out = np.empty((count, 2, recurrent.shape[1]), x.dtype)
    sweeps = []
    for side, order in enumerate(orders):
        out[order, side], lstm_back = lstm(halves[side], bias[side], recurrent[side], None, packing)
        sweeps.append(lstm_back)

    def backward(d_out: Floats) -> Floats:
        d_sides = d_out.reshape(out.shape)
        # Each sweep leaves the gates' gradients in their place.
        d_recurrent = [sweeps[side](d_sides[order, side])[1] for side, order in enumerate(orders)]
        d_products = rows.scatter_sum(len(packed), both, gates) if shared else gates
        tape.record(names[0], rows.slot_gradients(packed, inputs, starts, d_products))
        tape.record(names[1], np.stack(d_recurrent))
        tape.record(names[2], np.ones(len(x), x.dtype) @ d_products.reshape(2, len(x), -1))
        return rows.scatter_sum(len(x), picked, packed)

    return out.reshape(count, -1), backward
