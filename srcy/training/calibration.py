"""Fits the confidence layer on dev data."""

from collections.abc import Sequence

import numpy as np

from srcy._core.pipeline.confidence import features
from srcy.metrics.verdicts import arc_verdicts, bracket_verdicts
from srcy.model.arrays import Array
from srcy.model.calibration import Calibration
from srcy.model.model import Model
from srcy.parser.annotator import Annotator
from srcy.parser.batching import sized_batches
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.training.linear import softmax_regression

# With fewer right or wrong items than this, a fit would be worse than none.
_LEAST_OF_EACH = 100


def calibrate(model: Model, dev: Sequence[Sentence]) -> Calibration:
    """Weights for each of the model's parsers that the sentences have enough trees for."""
    usable = {
        "dependencies": [s for s in dev if s.heads and s.deprels],
        "constituents": [s for s in dev if s.tree],
    }
    calibration = {}
    for layer, gold in usable.items():
        if layer in model.layers and gold:
            surprisals, right = outcomes(model, layer, gold)
            if min(right.sum(), (~right).sum()) >= _LEAST_OF_EACH:
                inputs, classes = features(surprisals), right.astype(int)
                (weights,) = softmax_regression(inputs, classes, 2, np.ones(len(classes)))
                calibration[layer] = weights.round(5).tolist()
    return calibration


def outcomes(model: Model, layer: str, gold: Sequence[Sentence]) -> tuple[Array, Array]:
    """Parse the gold words. Gives each arc or bracket its surprisals, and whether it is right."""
    annotator = Annotator(model, [layer, "confidence"])
    judge = arc_verdicts if layer == "dependencies" else bracket_verdicts
    surprisals, verdicts = [], []
    for batch in sized_batches(gold, lambda sentence: len(sentence.words)):
        predicted = [unchecked(sentence.words) for sentence in batch]
        surprisals.append(annotator.surprisals(predicted, layer))
        for pair in zip(batch, predicted, strict=True):
            verdicts += judge(*pair)
    scored = np.array([verdict is not None for verdict in verdicts], bool)
    return np.concatenate(surprisals)[scored], np.array(verdicts, bool)[scored]
