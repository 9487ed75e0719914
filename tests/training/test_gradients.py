import numpy as np
import pytest

from srcy.training.batches import Minibatcher
from srcy.training.gradients import batch_gradients
from srcy.training.workers import Workers
from tests.small import BRACKETS, CONLLU, small_corpus, untrained, without

NO_NOISE = {"exploration": 0, "input_dropout": 0, "hidden_dropout": 0, "word_dropout": 0}


def whole_gradients(**fields):
    # The shortest sentences lack a constituency tree, so some shares have no gradient for that.
    data = [CONLLU, BRACKETS, sorted(without("feats"), key=lambda s: len(s.words))[:1] * 9]
    corpus = small_corpus("accurate", data, **NO_NOISE | fields)
    model = untrained(corpus)
    with Workers(corpus.config.threads) as workers:
        loss, gradients = batch_gradients(Minibatcher(corpus, model), corpus.examples, [0], workers)
    whole = {name: np.zeros_like(array) for name, array in model.parameters.items()}
    for name, (values, rows) in gradients.items():
        whole[name][... if rows is None else rows] = values
    return loss, whole, len(corpus.joined("forms"))


@pytest.mark.parametrize("threads", [2, 3, 40])
def test_the_shares_of_a_batch_add_up_to_its_gradient(threads):
    loss, expected, _ = whole_gradients()
    split_loss, found, _ = whole_gradients(threads=threads)
    assert split_loss == pytest.approx(loss)
    for name in expected:
        np.testing.assert_allclose(found[name], expected[name], atol=1e-5)


def test_a_summed_loss_has_the_mean_gradient_times_the_words():
    (_, mean, n_words), (_, summed, _) = whole_gradients(), whole_gradients(loss="sum")
    np.testing.assert_allclose(summed["tagger.bias"], n_words * mean["tagger.bias"], atol=1e-4)
