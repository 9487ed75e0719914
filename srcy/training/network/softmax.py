"""Softmax outputs with their cross-entropy. Each adds to the tape's loss and returns d_hidden.

`legal` has the bits of each state's legal action types.
"""

import numpy as np

from srcy.model.architecture import Head
from srcy.model.arrays import Array, Floats, Ids
from srcy.training.kernels import losses
from srcy.training.network.tape import Backward, Tape


def flat(tape: Tape, head: Head, hidden: Floats, gold: Ids, legal: Array) -> Floats:
    """One softmax over the actions of the legal types."""
    scores, back = _linear(tape, head.name, hidden)
    tape.loss += losses.cross_entropy(scores, head.classes.offsets, legal, gold, tape.scale)
    return back(scores)


def hierarchical(tape: Tape, head: Head, hidden: Floats, gold: Ids, legal: Array) -> Floats:
    """p(action) = p(type) * p(label | type), so only the gold type's label head is computed.

    Where gold is ~action, only that action's type is known.
    """
    scores, back = _linear(tape, f"{head.name}.types", hidden)
    one_each = np.arange(head.classes.n_types + 1, dtype=np.int32)
    types = head.classes.types[np.maximum(gold, ~gold)]
    tape.loss += losses.cross_entropy(scores, one_each, legal, types, tape.scale)
    return label_heads(tape, head, hidden, gold, back(scores))


def label_heads(tape: Tape, head: Head, hidden: Floats, gold: Ids, d_hidden: Floats) -> Floats:
    """A softmax over the labels of each row's gold type, added to d_hidden. Gold -1 has no loss."""
    weights, bias = tape.weights[f"{head.name}.weights"], tape.weights[f"{head.name}.bias"]
    loss, d_weights, d_bias = losses.label_heads(
        hidden, weights, bias, head.classes.offsets, gold, tape.scale, d_hidden
    )
    tape.loss += loss
    tape.record(f"{head.name}.weights", d_weights)
    tape.record(f"{head.name}.bias", d_bias)
    return d_hidden


def partly_labelled(tape: Tape, head: Head, hidden: Floats, allowed: Array) -> tuple[Floats, Ids]:
    """The hierarchical softmax where gold is a set of classes [rows, classes].

    The loss is that of the set's summed probability. So a treebank with XPOS alone trains the
    same pairs of UPOS and XPOS as one with both. Also returns the greedy choices.
    """
    type_scores, types_back = _linear(tape, f"{head.name}.types", hidden)
    scores, labels_back = _linear(tape, head.name, hidden)
    loss, chosen = losses.marginal(
        type_scores, scores, head.classes.offsets, allowed.view(np.uint8), tape.scale
    )
    tape.loss += loss
    d_hidden = types_back(type_scores)
    d_hidden += labels_back(scores)
    return d_hidden, chosen


def one_of(tape: Tape, head: Head, hidden: Floats, allowed: Array) -> Floats:
    """The same for a head that has one type."""
    scores, back = _linear(tape, head.name, hidden)
    one_type = np.zeros((len(scores), 1), scores.dtype)
    offsets = head.classes.offsets
    tape.loss += losses.marginal(one_type, scores, offsets, allowed.view(np.uint8), tape.scale)[0]
    return back(scores)


def _linear(tape: Tape, name: str, hidden: Floats) -> tuple[Floats, Backward]:
    weights = tape.weights[f"{name}.weights"]
    scores = hidden @ weights.T
    scores += tape.weights[f"{name}.bias"]

    def backward(d_scores: Floats) -> Floats:
        tape.record(f"{name}.weights", d_scores.T @ hidden)
        # NumPy sums short rows one call at a time.
        tape.record(f"{name}.bias", np.ones(len(hidden), hidden.dtype) @ d_scores)
        return d_scores @ weights

    return scores, backward
