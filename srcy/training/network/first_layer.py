"""The first layer of a scorer, computed as the decoder's tables are.

A feature recurs in many states of a batch. So each distinct pair of a slot and a feature is
multiplied by W1 once, and a state's input is a sum of those rows. The states of a pair share its
dropout mask, unless `n_masks` is 0: then each state is multiplied by W1 under a mask of its own.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from srcy.model.architecture import Network
from srcy.model.arrays import Floats, Ids
from srcy.training.kernels import rows
from srcy.training.network.tape import Backward, Tape

# From d_out to the gradient of the bias, and those of each group's W1 and embeddings.
_Backward = Callable[[Floats], tuple[Floats, list[tuple[Floats, Floats]]]]


class _SlotGroup(NamedTuple):
    """The slots of one kind of feature."""

    weights: Floats  # [slots, inner, width]
    embeddings: Floats
    features: Ids  # [states, slots]
    lookup: Ids  # the embedding row of each feature value


def first_layer(
    tape: Tape,
    network: Network,
    features: Ids,
    vectors: Floats,
    vector_of_token: Ids,
    tag_of_token: Ids,
    *,
    rate: float,
    n_masks: int,
) -> tuple[Floats, Backward]:
    """Bias plus rows for features [states, slots]. The backward pass returns d_vectors.

    In the two maps from tokens, 0 is "nothing there", so vectors and tags count from 1.
    """
    lookups = vector_of_token, tag_of_token, np.arange(len(network.labels), dtype=np.int32)
    groups, first = {}, 0
    for kind, count, lookup in zip(network.slots._fields, network.slots, lookups, strict=True):
        if count:
            name = f"{network.name}.{kind}"
            embeddings = tape.weights[f"{name}.embeddings"]
            if kind == "words":
                embeddings = np.concatenate([embeddings, vectors])
            columns = features[:, first : first + count]
            groups[name] = _SlotGroup(tape.weights[f"{name}.slots"], embeddings, columns, lookup)
            first += count
    bias = tape.weights[f"{network.name}.bias"]
    if rate and not n_masks:
        out, back = _by_state(tape, [*groups.values()], bias, rate)
    else:
        out, back = _by_pair(tape, [*groups.values()], bias, rate, n_masks if rate else 1)

    def backward(d_out: Floats) -> Floats:
        d_bias, gradients = back(d_out)
        tape.record(f"{network.name}.bias", d_bias)
        for name, (d_weights, d_embeddings) in zip(groups, gradients, strict=True):
            tape.record(f"{name}.slots", d_weights)
            tape.record(
                f"{name}.embeddings", d_embeddings[: len(tape.weights[f"{name}.embeddings"])]
            )
        return gradients[0][1][1:]

    return out, backward


def _inputs(tape: Tape, group: _SlotGroup, ids: Ids, rate: float) -> tuple[Floats, Backward]:
    size, width = group.embeddings.shape
    noise = tape.noise(len(ids) * width, rate)
    inputs = rows.gather_dropout(group.embeddings, ids, *noise)
    return inputs, lambda d_inputs: rows.scatter_dropout(size, ids, d_inputs, *noise)


def _by_pair(
    tape: Tape, groups: Sequence[_SlotGroup], bias: Floats, rate: float, n_masks: int
) -> tuple[Floats, _Backward]:
    # Row 0 of the table is the bias, which every state adds.
    numbers = np.zeros((len(groups[0].features), 1 + sum(len(g.weights) for g in groups)), np.int32)
    parts, size, column = [], 1, 1
    for group in groups:
        columns = numbers[:, column : column + len(group.weights)]
        ids, starts = rows.number_pairs(group.features, group.lookup, columns, size, n_masks)
        span = slice(size, size + len(ids))
        parts.append((group.weights, *_inputs(tape, group, ids, rate), starts, span))
        size, column = span.stop, column + len(group.weights)
    table = rows.empty(size, len(bias))
    table[0] = bias
    for weights, inputs, _, starts, span in parts:
        rows.slot_products(inputs, weights, starts, table[span])

    def backward(d_out: Floats) -> tuple[Floats, list[tuple[Floats, Floats]]]:
        d_table = rows.scatter_sum(size, numbers, d_out)
        return d_table[0].copy(), [
            (rows.slot_gradients(inputs, weights, starts, d_table[span]), inputs_back(inputs))
            for weights, inputs, inputs_back, starts, span in parts
        ]

    return rows.gather_sum(table, numbers), backward


def _by_state(
    tape: Tape, groups: Sequence[_SlotGroup], bias: Floats, rate: float
) -> tuple[Floats, _Backward]:
    out = np.tile(bias, (len(groups[0].features), 1))
    parts = []
    for group in groups:
        inputs, inputs_back = _inputs(tape, group, group.lookup[group.features].ravel(), rate)
        inputs = inputs.reshape(len(out), -1)
        out += inputs @ group.weights.reshape(-1, len(bias))
        parts.append((group.weights, inputs, inputs_back))

    def backward(d_out: Floats) -> tuple[Floats, list[tuple[Floats, Floats]]]:
        gradients: list[tuple[Floats, Floats]] = []
        for weights, inputs, inputs_back in parts:
            d_inputs = (d_out @ weights.reshape(-1, len(bias)).T).reshape(-1, weights.shape[1])
            gradients.append(((inputs.T @ d_out).reshape(weights.shape), inputs_back(d_inputs)))
        return d_out.sum(axis=0), gradients

    return out, backward
