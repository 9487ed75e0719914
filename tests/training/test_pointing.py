import numpy as np
import pytest

import srcy
from srcy.model import file
from srcy.parser import model_of
from srcy.training.batches import Minibatcher
from srcy.training.gradients import batch_gradients
from srcy.training.network import pointing
from srcy.training.network.tape import Tape
from srcy.training.workers import Workers
from tests.small import small_corpus, untrained

TREE = "(S (NP (DT The) (JJ old) (NN dog)) (VP (VBD ate) (NP (PRP it))) (. .))"


def test_a_word_points_at_its_head_and_at_the_far_end_of_its_largest_phrase(tmp_path):
    (tmp_path / "one.mrg").write_text(TREE)
    (sentence,) = srcy.read(tmp_path / "one.mrg")
    sentence.heads = [3, 3, 4, 0, 4, 4]
    sentence.deprels = ["det", "amod", "nsubj", "root", "obj", "punct"]
    corpus = small_corpus("accurate", [[sentence, sentence]])
    found = Minibatcher(corpus, untrained(corpus)).batch(corpus.examples).transitions
    assert found["dependencies"].pointers.tolist() == [2, 2, 3, 3, 3, 3] * 2
    assert found["constituents"].pointers.tolist() == [5, 1, 0, 4, 3, 0] * 2


@pytest.mark.parametrize("lengths", [[3, 7], [3, 500, 7]])
def test_a_word_chooses_within_its_sentence_unless_that_is_very_long(lengths):
    weights = {name: np.zeros(shape) for name, shape in pointing.shapes("arcs", 4).items()}
    tape, size = Tape(weights, np.random.default_rng(0), 1), sum(lengths)
    pointing.point(tape, "arcs", np.ones((size, 4)), np.array(lengths), np.zeros(size, int), 2)
    assert tape.loss == pytest.approx(2 * (3 * np.log(3) + 7 * np.log(7)))


def test_a_trained_model_has_no_weights_for_pointing(trained):
    model = model_of(trained("accurate"))
    assert model.config.head_pointing > 0
    assert b"pointing.dependencies" not in file.to_bytes(model)


def test_exploration_waits_for_its_start():
    def loss(progress, **fields):
        corpus = small_corpus("fast", hidden_dropout=0, input_dropout=0, **fields)
        batcher = Minibatcher(corpus, untrained(corpus))
        return batch_gradients(batcher, corpus.examples, [0], Workers(), progress)[0]

    assert loss(0.4, exploration_start=0.5) == loss(0.4, exploration=0)
    assert loss(0.5, exploration_start=0.5) == loss(0.5) != loss(0.5, exploration=0)
