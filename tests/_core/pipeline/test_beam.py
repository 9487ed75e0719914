import pickle

import numpy as np
import pytest
from scipy.special import log_softmax

import srcy
from srcy._core.transitions.state import States
from srcy.model.model import with_beam
from srcy.model.presets import PRESETS
from srcy.model.quantization import with_precision
from srcy.parser import Parser, model_of
from tests._core.reference import Reference, lstm_step
from tests.grammar.replay import trees
from tests.small import EN_SMALL, mixed, small_corpus, untrained

# Few labels, so that every derivation can be tried.
TREE = "(X (X (X (T a)) (T b) (T c)) (X (T d) (T e) (T f)))"
WORDS = list("abcdef")
GOLD = srcy.Sentence(
    WORDS,
    xpos=["T"] * 6,
    heads=[2, 0, 2, 2, 3, 5],
    deprels=["x", "root", "x", "x", "x", "x"],
    tree=srcy.Tree.from_brackets(TREE),
)


def every_tree(model, words, layer):
    """Each tree's best log-probability, from a plain walk over all derivations."""
    reference, network = Reference(model, words), model.networks[layer]
    system, extractor, head = model.system(layer), model.extractor(layer), network.heads[0]
    w, types, best = reference.weights, head.classes.types, {}

    def after(actions):
        states = States([len(words)])
        return states, extractor.replay(system, states, np.array(actions, np.int32))[0]

    def visit(actions, score, hidden, cell):
        states, _ = after(actions)
        if states.finished(0):
            if layer == "dependencies":
                key = str(states.arcs(0, tuple(model.vocabulary.dependency_labels)))
            else:
                key = str(trees(model.vocabulary, states, [(words, ["T"] * len(words))])[0])
            best[key] = max(best.get(key, -np.inf), score)
            return
        legal = sorted(system.allowed(states, 0))
        choices = np.flatnonzero(np.isin(types, legal))
        x = reference.first_layer(network, after([*actions, choices[0]])[1][-1])
        if network.scorer == "lstm":
            hidden, cell = lstm_step(
                x, hidden, cell, w[f"{layer}.recurrent"], w[f"{layer}.peepholes"]
            )
        else:
            hidden = np.maximum(x, 0) if network.scorer == "relu" else x**3
        scores = w[f"{head.name}.weights"] @ hidden + w[f"{head.name}.bias"]
        if head.kind == "flat":
            scores[choices] = log_softmax(scores[choices])
        else:
            of_types = w[f"{head.name}.types.weights"] @ hidden + w[f"{head.name}.types.bias"]
            for kind, of_type in zip(legal, log_softmax(of_types[legal]), strict=True):
                scores[types == kind] = of_type + log_softmax(scores[types == kind])
        for action in choices:
            visit([*actions, action], score + scores[action], hidden, cell)

    visit([], 0.0, np.zeros(network.hidden), np.zeros(network.hidden))
    return sorted(best.items(), key=lambda item: -item[1])


@pytest.mark.parametrize(
    ("preset", "fields", "layer", "size"),
    [
        ("kuncoro-cube", {}, "dependencies", 6),
        ("kuncoro-lstm", {}, "dependencies", 5),
        ("kuncoro-cube", {"swap": True, "output": "hierarchical"}, "dependencies", 4),
        ("zhou-hierarchical", {}, "constituents", 3),
        ("zhou-flat", {}, "constituents", 3),
        ("zhou-flat", {}, "constituents", 1),
    ],
)
def test_a_wide_beam_finds_the_k_best_of_every_derivation(preset, fields, layer, size):
    model = untrained(small_corpus(preset, [[GOLD]], **fields), spread=0.15)
    expected = every_tree(model, WORDS[:size], layer)[:12]
    parser = Parser(with_beam(model, 10_000))

    def key(s):
        return str((s.heads, s.deprels) if layer == "dependencies" else s.tree)

    found = parser.k_best(WORDS[:size], 12, layer)
    assert [key(sentence) for sentence, _ in found] == [tree for tree, _ in expected]
    assert [score for _, score in found] == pytest.approx([s for _, s in expected], abs=1e-3)
    assert key(parser.parse(WORDS[:size])) == expected[0][0]


@pytest.mark.parametrize("spread", [0.1, 1e30, np.nan])
@pytest.mark.parametrize("preset", PRESETS)
def test_any_weights_give_one_whole_tree_under_a_beam(preset, spread):
    model = with_beam(untrained(small_corpus(preset), 0, spread), 5)
    for sentence in Parser(model).parse_many(mixed(12)):
        if sentence.heads:
            assert sentence.subtree(sentence.heads.index(0)) == list(range(len(sentence.words)))
        assert sentence.tree is None or sentence.tree.words == sentence.words


@pytest.mark.parametrize("preset", ["fast", "kuncoro-lstm"])
def test_a_sentence_gets_the_same_search_in_any_batch(trained, preset):
    model = with_beam(with_precision(model_of(trained(preset)), "int8"), 7)
    parser, batch = Parser(model, [*model.layers, "confidence"]), mixed(90)
    together = [sentence.to_dict() for sentence in parser.parse_many(batch)]
    assert together == [parser.parse(words).to_dict() for words in batch]
    assert together != [
        s.to_dict() for s in Parser(with_beam(model, 1), parser.layers).parse_many(batch)
    ]
    assert [s.to_dict() for s in pickle.loads(pickle.dumps(parser)).parse_many(batch)] == together


def test_a_beam_that_agrees_with_greedy_decoding_has_its_confidence():
    layers = ["dependencies", "constituents", "confidence"]
    words = ["The", "cat", "sat", "on", "the", "mat", "."]
    greedy, beam = (
        srcy.load(EN_SMALL, layers=layers, beam=width, precision="int8").parse(words)
        for width in (1, 8)
    )
    assert beam.to_dict() == greedy.to_dict()


def test_k_best_gives_the_second_reading_and_changes_nothing_else():
    parser = srcy.load(EN_SMALL)
    words = ["I", "saw", "the", "man", "with", "the", "telescope", "."]
    found = parser.k_best(words, 20)
    assert {sentence.heads[6] for sentence, _ in found[:3]} >= {2, 4}
    assert len({(*s.heads, *s.deprels) for s, _ in found}) == 20
    scores = [score for _, score in found]
    assert scores == sorted(scores, reverse=True)
    assert 0.5 < np.exp(scores).sum() <= 1.001
    assert all((s.tree, s.lemmas) == (found[0][0].tree, found[0][0].lemmas) for s, _ in found)
    assert len({str(s.tree) for s, _ in parser.k_best(words, 20, "constituents")}) == 20


def test_a_sentence_too_long_for_a_beam_is_parsed_greedily_and_has_no_k_best(trained):
    model, batch = model_of(trained("fast")), [["The", "cat"] * 501, ["The", "cat"]]
    parser = Parser(with_beam(model, 4))
    assert next(parser.parse_many(batch)) == trained("fast").parse(batch[0])
    with pytest.raises(srcy.SrcyError, match="limit for k_best is 1,000"):
        parser.k_best(batch[0], 2)


def test_wrong_calls_are_named(trained):
    parser = trained("kuncoro-cube")
    with pytest.raises(srcy.SrcyError, match="beam must be from 1"):
        srcy.load(EN_SMALL, beam=0)
    with pytest.raises(srcy.SrcyError, match="k must be from 1"):
        parser.k_best(["a"], 0)
    with pytest.raises(srcy.SrcyError, match="this parser computes tags, dependencies"):
        parser.k_best(["a"], 2, "constituents")
