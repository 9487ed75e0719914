"""The NumPy form of each fused kernel, under its name and signature, at any precision."""

import itertools

import numpy as np
from scipy.special import expit, log_softmax, softmax

from srcy.training.kernels import losses, lstm, rows


def _mask(shape, noise, threshold):
    return (noise >= threshold).reshape(shape) * 256 / (256 - threshold)


def empty(count, width):
    return np.empty((count, width))


def gather_sum(table, ids):
    return table[ids].sum(axis=1)


def scatter_sum(size, ids, d_out):
    table = np.zeros((size, d_out.shape[1]), d_out.dtype)
    np.add.at(table, ids, d_out[:, None])
    return table


def gather_dropout(table, ids, noise, threshold):
    return table[ids] * _mask((len(ids), -1), noise, threshold)


def scatter_dropout(size, ids, d_out, noise, threshold):
    return scatter_sum(size, ids[:, None], d_out * _mask(d_out.shape, noise, threshold))


def activate(name, x, noise, threshold):
    value, slope = {
        "relu": (np.maximum(x, 0), x > 0),
        "cube": (x**3, 3 * x**2),
        "tanh": (np.tanh(x), 1 - np.tanh(x) ** 2),
        "identity": (x, 1),
    }[name]
    mask = _mask(x.shape, noise, threshold)
    x[...] = value * mask
    return slope * mask


def _spans(bounds):
    return [slice(*pair) for pair in itertools.pairwise(bounds)]


def slot_products(inputs, weights, starts, out):
    for matrix, span in zip(weights, _spans(starts), strict=True):
        out[span] = inputs[span] @ matrix


def slot_gradients(inputs, weights, starts, d_rows):
    d_weights = np.stack([inputs[span].T @ d_rows[span] for span in _spans(starts)])
    slot_products(d_rows, weights.transpose(0, 2, 1), starts, inputs)
    return d_weights


def _time_steps(counts):
    """Each time step's rows, and the same sequences' rows in the step before."""
    steps = _spans(np.cumsum([0, *counts]))
    earlier = [slice(a.start, a.start + b.stop - b.start) for a, b in itertools.pairwise(steps)]
    return list(zip(steps, [None, *earlier], strict=True))


def forward(gates, bias, recurrent, peepholes, counts):
    cells, tanh_cells, hidden = outputs = np.empty((3, len(gates), len(recurrent)), gates.dtype)
    for now, before in _time_steps(counts):
        old = cells[before] if before else 0
        gates[now] += bias + (hidden[before] @ recurrent if before else 0)
        i, f, g, o = np.hsplit(gates[now], 4)
        i[:], f[:], g[:] = expit(i + peepholes[0] * old), expit(f + peepholes[1] * old), np.tanh(g)
        cells[now] = f * old + i * g
        o[:] = expit(o + peepholes[2] * cells[now])
        tanh_cells[now] = np.tanh(cells[now])
        hidden[now] = o * tanh_cells[now]
    return outputs


def backward(gates, outputs, recurrent, peepholes, counts, d_hidden):
    cells, tanh_cells, _ = outputs
    d_cells = np.zeros_like(cells)
    for now, before in reversed(_time_steps(counts)):
        old = cells[before] if before else 0
        i, f, g, o = np.hsplit(gates[now].copy(), 4)
        d_o = d_hidden[now] * tanh_cells[now] * o * (1 - o)
        d_cell = d_cells[now] + d_hidden[now] * o * (1 - tanh_cells[now] ** 2) + peepholes[2] * d_o
        d_i, d_f = d_cell * g * i * (1 - i), d_cell * old * f * (1 - f)
        gates[now] = np.hstack([d_i, d_f, d_cell * i * (1 - g**2), d_o])
        if before:
            d_cells[before] = d_cell * f + peepholes[0] * d_i + peepholes[1] * d_f
            d_hidden[before] += gates[now] @ recurrent.T


def _types(offsets):
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def _masked_loss(scores, mask, gold, scale):
    chosen, log_p = (np.arange(len(gold)), gold), log_softmax(np.where(mask, scores, -np.inf), 1)
    scores[...] = scale * np.exp(log_p)
    scores[chosen] -= scale
    return -log_p[chosen].sum()


def cross_entropy(scores, offsets, legal, gold, scale):
    return _masked_loss(scores, legal[:, None] >> _types(offsets) & 1, gold, scale)


def label_heads(hidden, weights, bias, offsets, gold, scale, d_hidden):
    known, types = gold >= 0, _types(offsets)
    scores = hidden[known] @ weights.T + bias
    loss = _masked_loss(scores, types[gold[known], None] == types, gold[known], scale)
    d_hidden[known] += scores @ weights
    return loss, scores.T @ hidden[known], scores.sum(axis=0)


def marginal(type_scores, scores, offsets, allowed, scale):
    types = _types(offsets)
    chosen = np.where(types == type_scores.argmax(axis=1)[:, None], scores, -np.inf).argmax(axis=1)
    p_type = softmax(type_scores, 1)
    p_label = np.hstack([softmax(scores[:, span], 1) for span in _spans(offsets)])
    joint = p_label * p_type[:, types] * allowed
    posterior = joint / joint.sum(axis=1, keepdims=True)
    type_posterior = np.add.reduceat(posterior, offsets[:-1], axis=1)
    type_scores[...] = scale * (p_type - type_posterior)
    scores[...] = scale * (type_posterior[:, types] * p_label - posterior)
    return -np.log(joint.sum(axis=1)).sum(), chosen.astype(np.int32)


def stand_in(monkeypatch):
    """Makes the trainer use these forms, so that it can run in float64."""
    for module in (losses, lstm, rows):
        for name, form in globals().items():
            if getattr(form, "__module__", None) == __name__ and hasattr(module, name):
                monkeypatch.setattr(module, name, form)
