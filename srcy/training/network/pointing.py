"""A loss that makes each word point at another: its head, or the far end of its largest phrase.

It teaches the encoder about distant words sooner than transitions do. The decoder has no use for
it, so its weights are dropped after training.
"""

import numpy as np

from srcy.model.architecture import Shapes
from srcy.model.arrays import Floats, Ids
from srcy.model.config import Config
from srcy.training.network.tape import Tape

WIDTH = 48
_FARTHEST = 16  # each distance up to this has a bias of its own
_LONGEST = 128  # a longer sentence has no loss, whose cost grows with the square of the length


def loss_weights(config: Config) -> dict[str, float]:
    """The weight of each parser's pointing loss. Only a parser that reads an encoder has one."""
    weights = {"dependencies": config.head_pointing, "constituents": config.span_pointing}
    return weights if config.encoder_layers and not config.word_width else {}


def shapes(parser: str, vector_width: int) -> Shapes:
    return {
        f"pointing.{parser}.maps": (vector_width, 2 * WIDTH),
        f"pointing.{parser}.distances.bias": (2 * _FARTHEST + 1,),
    }


def point(
    tape: Tape, parser: str, vectors: Floats, lengths: Ids, targets: Ids, weight: float
) -> Floats:
    """Adds to the tape's loss, and returns the gradient of the vectors [words, width].

    A word scores each word of its sentence by the dot product of its own query and the other's
    key. `targets` count from 0 in each sentence.
    """
    maps_name, bias_name = shapes(parser, 0)
    maps, bias = tape.weights[maps_name], tape.weights[bias_name]
    kept = np.flatnonzero(np.repeat(lengths <= _LONGEST, lengths))
    if not len(kept):
        return np.zeros_like(vectors)
    lengths = lengths[lengths <= _LONGEST]
    places = np.arange(lengths.max())
    present = places < lengths[:, None]  # [sentences, longest]
    padded = np.zeros((*present.shape, 2 * WIDTH), vectors.dtype)
    padded[present] = (vectors @ maps)[kept]
    queries, keys = padded[..., :WIDTH], padded[..., WIDTH:]

    distances = np.clip(places - places[:, None], -_FARTHEST, _FARTHEST) + _FARTHEST
    scores = queries @ keys.transpose(0, 2, 1)
    scores += bias[distances]
    scores -= (1e4 * ~present[:, None]).astype(scores.dtype)
    scores -= scores.max(axis=2, keepdims=True)
    sentences, words = np.nonzero(present)
    gold = sentences, words, targets[kept]
    gold_scores = scores[gold]
    # Subnormal probabilities would slow the products down.
    shares = np.exp(np.maximum(scores, -40, out=scores), out=scores)
    totals = shares.sum(axis=2)
    tape.loss += weight * float((np.log(totals[present]) - gold_scores).sum())

    scale = weight * tape.scale
    d_scores = np.multiply(shares, (present / totals * scale)[..., None], out=shares)
    d_scores[gold] -= scale
    d_padded = np.concatenate([d_scores @ keys, d_scores.transpose(0, 2, 1) @ queries], axis=2)
    d_mapped = np.zeros((len(vectors), 2 * WIDTH), vectors.dtype)
    d_mapped[kept] = d_padded[present]
    d_bias = np.bincount(distances.ravel(), d_scores.sum(axis=0).ravel(), len(bias))
    tape.record(maps_name, vectors.T @ d_mapped)
    tape.record(bias_name, d_bias.astype(bias.dtype))
    return np.asarray(d_mapped @ maps.T)
