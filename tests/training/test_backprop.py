import numpy as np
import pytest

import srcy
from srcy._core.linalg.threads import one_blas_thread
from srcy.model.presets import PRESETS
from srcy.training.backprop import backpropagate
from srcy.training.batches import Minibatcher
from srcy.training.initialization import with_pointing
from srcy.training.network.tape import Tape, activation
from tests.small import BRACKETS, CONLLU, small_corpus, untrained
from tests.training.kernels import reference

CASES = [(preset, {}) for preset in PRESETS] + [
    ("kuncoro-lstm", {"output": "hierarchical", "swap": True}),
    ("fast", {"output": "flat", "word_width": 5}),
    ("accurate", {"dropout_masks": 0}),
]


@pytest.fixture(autouse=True)
def _as_in_training():
    with one_blas_thread:
        yield


@pytest.mark.parametrize(("preset", "fields"), CASES)
def test_every_gradient_matches_finite_differences(monkeypatch, preset, fields):
    reference.stand_in(monkeypatch)
    # Some sentences have both trees and some only one, and those in brackets lack UPOS.
    data = [list(srcy.read(CONLLU))[:6], list(srcy.read(BRACKETS))[3:]]
    corpus = small_corpus(preset, data, exploration=0, **fields)
    model = with_pointing(untrained(corpus, spread=0.03))
    batcher = Minibatcher(corpus, model)
    batch = batcher.batch(corpus.examples)
    weights = {name: array.astype(np.float64) for name, array in model.parameters.items()}

    def run(values):
        tape = Tape(values, np.random.default_rng(1), scale=0.1)  # the same dropout every time
        backpropagate(tape, batcher, batch)
        return tape

    gradients = run(weights).gradients
    assert gradients.keys() == weights.keys()
    random = np.random.default_rng(2)
    for name, (values, rows) in gradients.items():
        direction = random.normal(size=weights[name].shape)
        expected = np.vdot(values, direction if rows is None else direction[rows])
        step = 1e-7
        above, below = (
            run(weights | {name: weights[name] + sign * step * direction}).loss for sign in (1, -1)
        )
        # A window of one word never reaches past the sentence's edge.
        assert expected != 0 or (preset == "accurate" and name.endswith("words.embeddings")), name
        assert 0.1 * (above - below) / (2 * step) == pytest.approx(expected, rel=1e-4, abs=1e-7), (
            name
        )


def test_float32_gradients_match_float64_ones(monkeypatch):
    corpus = small_corpus("accurate", scorer="lstm")
    model = untrained(corpus)
    batcher = Minibatcher(corpus, model)
    tapes = []
    for dtype in (np.float32, np.float64):
        weights = {name: array.astype(dtype) for name, array in model.parameters.items()}
        tapes.append(Tape(weights, np.random.default_rng(1), scale=0.1))
        backpropagate(tapes[-1], batcher, batcher.batch(corpus.examples))
        reference.stand_in(monkeypatch)
    for name, gradient in tapes[0].gradients.items():
        assert gradient.values.dtype == np.float32
        np.testing.assert_allclose(gradient.values, tapes[1].gradients[name].values, atol=2e-4)


def test_dropout_zeroes_its_share_and_keeps_the_mean():
    tape = Tape({}, np.random.default_rng(0), scale=1)
    out, _ = activation(tape, "identity", np.ones((500, 200), np.float32), 0.4)
    assert (out == 0).mean() == pytest.approx(0.4, abs=0.01)
    assert out.mean() == pytest.approx(1, abs=0.02)


def gradients_of(sentences, **fields):
    settings = {"input_dropout": 0, "hidden_dropout": 0, "word_dropout": 0} | fields
    corpus = small_corpus("fast", [sentences], **settings)
    model = untrained(corpus)
    batcher = Minibatcher(corpus, model)
    tape = Tape(model.parameters, np.random.default_rng(0), scale=1)
    backpropagate(tape, batcher, batcher.batch(corpus.examples))
    return tape.gradients


def one_word(word, upos):
    return srcy.Sentence([word], upos=[upos], heads=[0], deprels=["root"])


@pytest.mark.parametrize("rate", [0, 0.25])
def test_word_dropout_gives_the_unknown_word_its_share_of_the_gradient(rate):
    sentences = [one_word("go", "VERB")] * 2000 + [one_word("go", "NOUN")]
    values, rows = gradients_of(sentences, word_dropout=rate)["tokens.words"]
    lengths = dict(zip(rows.tolist(), np.linalg.norm(values, axis=1), strict=True))
    assert lengths.get(0, 0) / sum(lengths.values()) == pytest.approx(rate, abs=0.07)


@pytest.mark.parametrize(("masks", "share"), [(1, 1 / 2), (2, 1 / 4), (4, 1 / 16), (0, 0)])
def test_an_input_is_dropped_in_every_state_only_if_all_its_masks_drop_it(masks, share):
    sentences = [one_word("go", "VERB"), one_word("go", "NOUN")] * 8
    fields = {"tagger_features": "0.word", "token_width": 2000, "input_dropout": 0.5}
    values, _ = gradients_of(sentences, dropout_masks=masks, **fields)["tagger.words.slots"]
    assert (~values[0].any(axis=1)).mean() == pytest.approx(share, abs=0.04)
