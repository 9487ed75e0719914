"""The score that picks the best epoch."""

import statistics
from collections.abc import Sequence

from srcy.errors import InputError
from srcy.metrics import score
from srcy.model.model import Model
from srcy.parser.annotator import Annotator
from srcy.parser.batching import sized_batches
from srcy.sentence import Sentence
from srcy.sentence.building import unchecked
from srcy.training.epoch_log import Record
from srcy.training.treebanks import Treebank

_ATTRIBUTES = {"dependencies": "heads", "constituents": "tree", "entities": "entities"}


def _layers(model: Model) -> list[str]:
    return [layer for layer in _ATTRIBUTES if layer in model.layers]


class Development:
    """Parses dev data with the decoder itself, on the weights that are being trained."""

    def __init__(self, model: Model, treebanks: Sequence[Treebank]) -> None:
        self._sets: list[tuple[str, str, list[Sentence]]] = []
        metrics = model.config.select_by, "f1", "entities"
        self._metrics, layers = dict(zip(_ATTRIBUTES, metrics, strict=True)), _layers(model)
        for treebank in treebanks:
            sentences = list(treebank.sentences)
            before = len(self._sets)
            for layer in layers:
                gold = [s for s in sentences if getattr(s, _ATTRIBUTES[layer]) is not None]
                if layer == "entities":  # a sentence with no note may have none
                    gold = sentences if any(sentence.entities for sentence in gold) else []
                if gold:
                    self._sets.append((treebank.name, layer, gold))
                    if self._metrics[layer] == "las" and not any(s.deprels for s in gold):
                        cause = "it has no labels (DEPREL) to score: add them, or set select_by=uas"
                        raise InputError(cause, treebank.name)
            if len(self._sets) == before:
                kinds = " or ".join(layers)
                raise InputError(f"it has no {kinds} to score the model on", treebank.name)
        self._model = model

    def __call__(self, other: Model | None = None) -> Record:
        """The "scores" on each dev file, and as "dev" their mean: of LAS (or UAS) and the F1s.

        `other` is a model to score in place of its own. It gets 0 for a layer that it lacks.
        """
        model = other or self._model
        scores: list[Record] = []
        annotators = {layer: Annotator(model, [layer]) for layer in _layers(model)}
        for name, layer, gold in self._sets:
            metric, value = self._metrics[layer], 0.0
            if layer in annotators:
                predicted = [unchecked(sentence.words) for sentence in gold]
                for batch in sized_batches(predicted, lambda sentence: len(sentence.words)):
                    annotators[layer].annotate(batch)
                value = float(score(gold, predicted)[metric])
            scores.append({"treebank": name, "metric": metric, "score": value})
        return {"dev": statistics.fmean(entry["score"] for entry in scores), "scores": scores}
