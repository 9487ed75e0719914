import numpy as np
import pytest

from srcy.training.batches import Minibatcher
from srcy.training.development import Development
from srcy.training.loop import Loop
from srcy.training.treebanks import treebanks
from tests.small import BRACKETS, small_corpus, untrained


def test_the_dev_parse_sees_the_latest_update_without_a_copy():
    corpus = small_corpus("fast", [BRACKETS], epochs=25, learning_rate=0.01, input_dropout=0)
    model = untrained(corpus)
    addresses = {name: array.ctypes.data for name, array in model.parameters.items()}
    development = Development(model, treebanks(BRACKETS, "utf-8", "stop"))
    assert development()["dev"] < 50
    Loop(Minibatcher(corpus, model), corpus.examples).run()
    assert development()["dev"] == 100
    assert addresses == {name: array.ctypes.data for name, array in model.parameters.items()}

    # The same engine, with no chance to rebuild anything, reads a write to the trainer's array.
    with model.parameters.update():
        assert development()["dev"] == 100
        model.parameters["constituents.actions.types.weights"][...] = 0
        assert development()["dev"] < 50


def test_weights_cannot_be_written_behind_the_tables():
    model = untrained(small_corpus("fast"))
    for array in model.parameters.values():
        with pytest.raises(ValueError, match="read-only"):
            array += 1


def test_training_stops_early_and_keeps_the_best_epoch():
    corpus = small_corpus("fast", epochs=20, patience=2)
    model = untrained(corpus)
    seen, scores = [], iter([10, 30, 20, 25, 99])

    def evaluate():
        seen.append(model.parameters["tagger.bias"].copy())
        return {"dev": next(scores)}

    loop = Loop(Minibatcher(corpus, model), corpus.examples, evaluate)
    loop.run()
    assert (loop.progress.scores, loop.progress.best_epoch) == ([10, 30, 20, 25], 2)
    assert np.array_equal(model.parameters["tagger.bias"], seen[1])
    assert not np.array_equal(seen[1], seen[3])
