"""Training on the states that the model's own choices lead to (Goldberg and Nivre, 2012)."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from srcy.model.architecture import Network
from srcy.model.arrays import Floats, Ids
from srcy.model.vocabulary import Classes
from srcy.training.batches import Minibatcher, Transitions
from srcy.training.kernels import rows
from srcy.training.kernels.rollout import Policy, roll_out
from srcy.training.network.tape import Tape

# A model makes few mistakes on its training data, so its actions are sampled, as in Ballesteros et
# al. (2016). On dev this is as good as taking the best for dependencies, and better for phrases.
_TEMPERATURE = 0.8


def explore(
    tape: Tape,
    batcher: Minibatcher,
    network: Network,
    gold: Transitions,
    vectors: Floats,
    vector_of_token: Ids,
    tag_of_token: Ids,
) -> Transitions:
    """Returns the states to train on in place of `gold`. The last three arguments are as in
    `first_layer`."""
    model, classes = batcher.model, network.heads[0].classes
    explored = tape.random.random(len(gold.n_words)) < model.config.exploration
    # The highest score plus Gumbel noise is a sample from the softmax. No derivation has over
    # two actions a word more than another.
    shape = len(gold.gold) + 2 * int(gold.n_words.sum()), classes.n_types
    noise = np.log(tape.random.standard_exponential(shape, np.float32) + 1e-30) * -_TEMPERATURE
    features, legal, targets, _, lengths = roll_out(
        batcher.systems[network.name],
        model.extractor(network.name),
        policy(tape, network, vectors, vector_of_token, tag_of_token),
        namesakes(classes),
        gold.n_words,
        gold.gold,
        explored.view(np.uint8),
        noise,
    )
    return replace(gold, features=features, legal=legal, gold=targets, lengths=lengths)


def policy(
    tape: Tape, network: Network, vectors: Floats, vector_of_token: Ids, tag_of_token: Ids
) -> Policy:
    """The network without dropout, and with a row ready for each value of each slot."""
    weights, head = tape.weights, network.heads[0]
    lookups = vector_of_token, tag_of_token, np.arange(len(network.labels), dtype=np.int32)
    products, slots = [], []
    n_lookups, n_rows = 0, 1  # row 0 is the bias
    for kind, count, lookup in zip(network.slots._fields, network.slots, lookups, strict=True):
        if not count:
            continue
        embeddings = weights[f"{network.name}.{kind}.embeddings"]
        if kind == "words":
            embeddings = np.concatenate([embeddings, vectors])
        used, numbers = np.unique(lookup, return_inverse=True)
        inputs = embeddings[used]
        products.append((numbers, inputs, weights[f"{network.name}.{kind}.slots"], n_rows))
        slots += [(n_lookups, n_rows + slot * len(used)) for slot in range(count)]
        n_lookups, n_rows = n_lookups + len(lookup), n_rows + count * len(used)
    table = rows.empty(n_rows, network.hidden)
    table[0] = weights[f"{network.name}.bias"]
    for _, inputs, matrices, first in products:
        out = table[first : first + len(matrices) * len(inputs)]
        np.matmul(inputs, matrices, out=out.reshape(len(matrices), len(inputs), -1))
    return Policy(
        table,
        np.concatenate([numbers for numbers, *_ in products], dtype=np.int32),
        np.array(slots, np.int32),
        weights[f"{head.name}.types.weights"],
        weights[f"{head.name}.types.bias"],
        weights[f"{head.name}.weights"],
        weights[f"{head.name}.bias"],
        head.classes.offsets,
    )


@lru_cache(maxsize=2)
def namesakes(classes: Classes) -> Ids:
    """For each action and each type, that type's action with the same label, or -1."""
    kinds = range(classes.n_types)
    return np.array(
        [[classes.index.get((kind, label), -1) for kind in kinds] for label in classes.labels],
        np.int32,
    )
