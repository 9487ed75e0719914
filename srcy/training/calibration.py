"""Fits the confidence layer on dev data."""

from collections.abc import Sequence

import numpy as np

from srcy._core.linalg.threads import one_blas_thread
from srcy._core.pipeline.confidence import features
from srcy.metrics.verdicts import arc_verdicts, bracket_verdicts
from srcy.model.arrays import Array
from srcy.model.calibration import Calibration
from srcy.model.model import Model
from srcy.parser.annotator import Annotator
from srcy.parser.batching import sized_batches
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked

# With fewer right or wrong items than this, a fit would be worse than none.
_LEAST_OF_EACH = 100
_RIDGE = 1.0
_NEWTON_STEPS = 25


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
                calibration[layer] = _logistic_regression(features(surprisals), right)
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


def _logistic_regression(inputs: Array, right: Array) -> list[float]:
    weights = np.zeros(inputs.shape[1])
    ridge = _RIDGE * np.eye(len(weights))
    with one_blas_thread:
        for _ in range(_NEWTON_STEPS):
            chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
            curvature = (inputs.T * (chances * (1 - chances))) @ inputs + ridge
            weights -= np.linalg.solve(curvature, inputs.T @ (chances - right) + ridge @ weights)
    return [round(float(weight), 5) for weight in weights]
