import functools
import random

import numpy as np
import pytest

import srcy
from srcy._core.transitions.state import States
from srcy.grammar.actions import ArcStandard, ShiftReduce
from srcy.grammar.projective import projectivize
from srcy.training import exploration
from srcy.training.batches import Minibatcher
from srcy.training.kernels.rollout import roll_out
from srcy.training.network.first_layer import first_layer
from srcy.training.network.tape import Tape
from tests.small import BRACKETS, BY_HEART, CONLLU, SIZES, memorize, small_corpus, untrained

SHIFT, LEFT_ARC, RIGHT_ARC, SWAP, _ = ArcStandard


class Rollouts:
    """Drives an untrained parser through sentences, by the types that it is told to take."""

    def __init__(self, name, data):
        corpus = small_corpus("fast", [CONLLU, BRACKETS, data])
        self.model, self.name = untrained(corpus), name
        self.batcher = Minibatcher(corpus, self.model)
        self.network = self.model.networks[name]
        self.classes = self.network.heads[0].classes
        self.examples = corpus.examples[-len(data) :] if data else corpus.examples
        self.tape = Tape(self.model.parameters, np.random.default_rng(0), 1)
        vectors = np.random.default_rng(1).normal(size=(300, SIZES["token_width"]))
        tags = np.arange(301, dtype=np.int32) % len(self.model.vocabulary.tags)
        self.inputs = vectors.astype(np.float32), np.arange(301, dtype=np.int32), tags
        self.policy = exploration.policy(self.tape, self.network, *self.inputs)

    def gold(self, example):
        return self.batcher.batch([example]).transitions[self.name]

    def run(self, example, types=(), spread=0.0, seed=0):
        gold = self.gold(example)
        shape = 4 * len(gold.gold), self.classes.n_types
        noise = np.random.default_rng(seed).normal(0, spread, shape).astype(np.float32)
        noise[np.arange(len(types)), np.array(types, int)] = 1e9
        system, extractor = self.batcher.systems[self.name], self.model.extractor(self.name)
        namesakes = exploration.namesakes(self.classes)
        on = np.ones(1, np.uint8)
        features, trained, targets, taken, _ = roll_out(
            system, extractor, self.policy, namesakes, gold.n_words, gold.gold, on, noise
        )
        return features, trained, np.maximum(targets, ~targets), taken, targets >= 0

    def best_types(self, example, trained, targets, taken):
        """At each step, the target's type and those that are left out of the loss."""
        system, states = self.batcher.systems[self.name], States([len(example.forms)])
        for bits, target, action in zip(trained, targets, taken, strict=True):
            spared = {kind for kind in system.allowed(states, 0) if not bits >> kind & 1}
            yield spared | {self.classes.types[target]}
            system.step(states, 0, action)


def random_sentence(chance, n):
    order = chance.sample(range(1, n + 1), n)
    heads = [0] * n
    for i, word in enumerate(order[1:], 1):
        heads[word - 1] = chance.choice(order[:i])
    heads = projectivize(heads)
    deprels = [chance.choice(["obj", "det"]) if head else "root" for head in heads]
    return srcy.Sentence([f"w{chance.random()}" for _ in heads], heads=heads, deprels=deprels)


def moves(heads, stack, front):
    """Each arc-standard move, with the gold arcs that it makes and the state that it leads to."""
    if front <= len(heads):
        yield SHIFT, 0, (*stack, front), front + 1
    if len(stack) > 1:
        *rest, under, top = stack
        yield LEFT_ARC, heads[under - 1] == top, (*rest, top), front
        yield RIGHT_ARC, heads[top - 1] == under, (*rest, under), front


@functools.cache
def most_arcs(heads, stack, front):
    ways = [gain + most_arcs(heads, *after) for _, gain, *after in moves(heads, stack, front)]
    return max(ways) if ways else int(heads[stack[0] - 1] == 0)


def test_the_arc_oracle_agrees_with_trying_every_derivation():
    chance = random.Random(0)
    sentences = [random_sentence(chance, chance.randint(2, 11)) for _ in range(400)]
    rollouts = Rollouts("dependencies", sentences)
    n_with_a_choice = 0
    for seed, (sentence, example) in enumerate(zip(sentences, rollouts.examples, strict=True)):
        _, trained, targets, taken, labelled = rollouts.run(example, spread=100, seed=seed)
        heads, stack, front = tuple(sentence.heads), (), 1
        advice = rollouts.best_types(example, trained, targets, taken)
        steps = zip(advice, targets, taken[:-1], labelled, strict=False)
        for advised, target, action, has_label in steps:
            ways = {kind: rest for kind, *rest in moves(heads, stack, front)}
            most = most_arcs(heads, stack, front)
            best = {k for k, (gain, *on) in ways.items() if gain + most_arcs(heads, *on) == most}
            assert advised == ({kind for kind in best if ways[kind][0]} or best)
            kind, label = rollouts.classes.pairs[target]
            assert has_label == ways[kind][0]
            if has_label:
                assert label == sentence.deprels[stack[-1 - (kind == LEFT_ARC)] - 1]
            n_with_a_choice += len(advised) > 1
            _, stack, front = ways[rollouts.classes.types[action]]
    assert n_with_a_choice > 100


@pytest.mark.parametrize("name", ["dependencies", "constituents"])
def test_without_a_mistake_the_advice_is_the_gold_action_alone(name):
    rollouts = Rollouts(name, [])
    for example in rollouts.examples:
        if getattr(example, name) is not None:
            gold = rollouts.gold(example)
            _, trained, targets, _, _ = rollouts.run(example, rollouts.classes.types[gold.gold])
            assert targets.tolist() == gold.gold.tolist()
            assert trained.tolist() == gold.legal.tolist()


def brackets(classes, actions):
    """The spans built. Labels are left out, as the fixtures have no action for some."""
    found, stack, front = set(), [], 0
    for kind in classes.types[actions[:-1]]:
        if kind == ShiftReduce.SHIFT:
            stack.append((front, front := front + 1))
            continue
        if kind != ShiftReduce.UNARY:
            stack[-2:] = [(stack[-2][0], stack[-1][1])]
        if kind < ShiftReduce.LEFT_TEMP:
            found.add((*stack[-1], kind == ShiftReduce.UNARY))
    return found, {start for start, _ in stack}, front


def test_after_a_wrong_action_the_phrase_oracle_builds_every_phrase_still_in_reach():
    rollouts = Rollouts("constituents", [])
    classes, n_recovered = rollouts.classes, 0
    for example in rollouts.examples:
        if example.constituents is None:
            continue
        gold = rollouts.gold(example)
        wanted, *_ = brackets(classes, gold.gold)
        for step, bits in enumerate(gold.legal):
            for wrong in (ShiftReduce.SHIFT, ShiftReduce.LEFT, ShiftReduce.RIGHT):
                if not bits >> wrong & 1:
                    continue
                types = [*classes.types[gold.gold[:step]], wrong]
                _, _, targets, taken, _ = rollouts.run(example, types)
                _, starts, front = brackets(classes, [*taken[: step + 1], 0])
                while types[-1] != ShiftReduce.FINISH:
                    types.append(classes.types[targets[len(types)]])
                    _, _, targets, taken, _ = rollouts.run(example, types)
                built, *_ = brackets(classes, [*taken[: step + 1], *targets[step + 1 :]])
                in_reach = {b for b in wanted if b[1] > front and (b[0] in starts or b[0] >= front)}
                assert in_reach <= built
                n_recovered += len(in_reach)
    assert n_recovered > 200


def test_the_phrase_oracle_does_not_teach_leaving_out_a_wrong_phrases_bracket():
    rollouts, n_wrong = Rollouts("constituents", []), 0
    whole = {ShiftReduce.LEFT_TEMP: ShiftReduce.LEFT, ShiftReduce.RIGHT_TEMP: ShiftReduce.RIGHT}
    for seed, example in enumerate(e for e in rollouts.examples * 20 if e.constituents is not None):
        _, trained, targets, taken, _ = rollouts.run(example, spread=100, seed=seed)
        for advised in rollouts.best_types(example, trained, targets, taken):
            # A gold node is advised alone.
            if len(advised) > 1 and (temporary := advised & whole.keys()):
                assert {whole[kind] for kind in temporary} <= advised
                n_wrong += 1
    assert n_wrong > 50


@pytest.mark.parametrize("name", ["dependencies", "constituents"])
def test_without_noise_a_rollout_takes_the_networks_best_actions(name):
    rollouts = Rollouts(name, [])
    example = next(
        candidate for candidate in rollouts.examples if getattr(candidate, name) is not None
    )
    features, _, _, taken, _ = rollouts.run(example)
    system, extractor = rollouts.batcher.systems[name], rollouts.model.extractor(name)
    replayed, legal = extractor.replay(system, States([len(example.forms)]), taken)
    assert features.tolist() == replayed.tolist()
    sums, _ = first_layer(
        rollouts.tape, rollouts.network, features, *rollouts.inputs, rate=0, n_masks=1
    )
    weights, types = rollouts.model.parameters, rollouts.classes.types

    def scores(head):
        return np.maximum(sums, 0) @ weights[f"{head}.weights"].T + weights[f"{head}.bias"]

    if name == "dependencies":
        legal &= ~np.uint32(1 << SWAP)
    allowed = legal[:, None] >> np.arange(rollouts.classes.n_types, dtype=np.uint32) & 1
    kinds = np.where(allowed, scores(f"{name}.actions.types"), -np.inf).argmax(axis=1)
    best = np.where(types == kinds[:, None], scores(f"{name}.actions"), -np.inf).argmax(axis=1)
    assert taken.tolist() == best.tolist()


def test_long_sentences_and_crossing_arcs_follow_their_gold_actions():
    crossing = srcy.Sentence(
        list("abcd"), heads=[3, 4, 0, 3], deprels=["obj", "det", "root", "obj"]
    )
    rollouts = Rollouts("dependencies", [crossing, random_sentence(random.Random(0), 81)])
    for example in rollouts.examples:
        _, _, targets, taken, _ = rollouts.run(example, spread=100)
        assert targets.tolist() == taken.tolist() == rollouts.gold(example).gold.tolist()


def test_training_with_exploration_learns_the_treebank_and_is_repeatable():
    parser = memorize("fast", exploration=0.9)
    for gold in srcy.read(CONLLU):
        assert parser.parse(gold.words).heads == gold.heads

    def weights(share):
        settings = SIZES | BY_HEART | {"epochs": 1, "tokenizer": False, "exploration": share}
        model = srcy.parser.model_of(srcy.train("fast", [CONLLU, BRACKETS], **settings))
        return model.parameters["constituents.bias"].tolist()

    assert weights(0.9) == weights(0.9) != weights(0)
