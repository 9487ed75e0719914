"""One batch forward and backward through all of a model's networks."""

from collections.abc import Callable

import numpy as np

from srcy.model import templates
from srcy.model.architecture import Network
from srcy.model.arrays import Array, Floats, Ids
from srcy.training.batches import Minibatch, Minibatcher, Transitions
from srcy.training.exploration import explore
from srcy.training.network import pointing, softmax
from srcy.training.network.embedding import embed
from srcy.training.network.first_layer import first_layer
from srcy.training.network.recurrent import encoder, transition_lstm
from srcy.training.network.tape import Tape, activation


class Vectors:
    """A batch's token vectors, and the sum of the gradients that the networks send back."""

    def __init__(self, tape: Tape, batcher: Minibatcher, batch: Minibatch, name: str) -> None:
        config = batcher.model.config
        dropped = tape.random.random(len(batch.forms)) < batcher.drop_rates[batch.forms]
        # Tokens of one spelling share a vector and its dropout, until an encoder tells them apart.
        keys, rows = np.unique(2 * batch.forms + dropped, return_inverse=True)
        ids = batcher.ids[keys // 2]
        ids[keys % 2 == 1, 0] = 0
        self.values, self._embed_back = embed(tape, name, ids)
        self._encoder_back = None
        if name == "tokens" and config.encoder_layers:
            self.values, self._encoder_back = encoder(
                tape, self.values, rows, batch.lengths, config.encoder_layers, config.input_dropout
            )
            rows = np.arange(len(rows))
        self.of_token = _from_one(rows)
        self.gradient = np.zeros_like(self.values)

    def backward(self) -> None:
        gradient = self.gradient
        if self._encoder_back:
            gradient = self._encoder_back(gradient)
        self._embed_back(gradient)


def backpropagate(
    tape: Tape, batcher: Minibatcher, batch: Minibatch, tags: Ids | None = None
) -> None:
    """Fills the tape's loss and gradients.

    With `tags`, such as jackknifed ones, only the parsers train. Otherwise the tagger trains
    too, and the rest see its own guesses under dropout.
    """
    _Pass(tape, batcher, batch).run(tags)


class _Pass:
    def __init__(self, tape: Tape, batcher: Minibatcher, batch: Minibatch) -> None:
        self.tape, self.batcher, self.batch = tape, batcher, batch
        self.config, self.networks = batcher.model.config, batcher.model.networks
        self.vectors: dict[str, Vectors] = {}
        self.tag_of_token = np.zeros(1, np.int32)

    def run(self, tags: Ids | None) -> None:
        self.tag_of_token = _from_one(self._tagger() if tags is None else tags)
        if "morphology" in self.networks:
            self._morphology()
        for name, transitions in self.batch.transitions.items():
            self._parser(self.networks[name], transitions)
        for vectors in self.vectors.values():
            vectors.backward()

    def _tagger(self) -> Ids:
        network = self.networks["tagger"]
        features = templates.window(self.config.tagger_features).window.slide(self.batch.lengths)
        hidden, backward = self._hidden(network, features)
        d_hidden, tags = softmax.partly_labelled(
            self.tape, network.heads[0], hidden, self.batch.allowed_tags
        )
        backward(d_hidden)
        return tags

    def _morphology(self) -> None:
        network, batch = self.networks["morphology"], self.batch
        rows = np.flatnonzero((batch.feats >= 0) | (batch.lemmas >= 0) | (batch.entities >= 0))
        if not len(rows):
            return
        features = templates.window(self.config.morphology_features).window.slide(batch.lengths)
        hidden, backward = self._hidden(network, features[rows])
        d_hidden = np.zeros_like(hidden)
        for head in network.heads:
            gold = getattr(batch, head.name.removeprefix("morphology."))[rows]
            if head.name != "morphology.entities":
                softmax.label_heads(self.tape, head, hidden, gold, d_hidden)
            elif len(known := np.flatnonzero(gold >= 0)):
                allowed = self.batcher.entity_tags[gold[known]]
                d_hidden[known] += softmax.one_of(self.tape, head, hidden[known], allowed)
        backward(d_hidden)

    def _parser(self, network: Network, transitions: Transitions) -> None:
        config, head = self.config, network.heads[0]
        if pointing.shapes(network.name, 0).keys() <= self.tape.weights.keys():
            weight = pointing.loss_weights(config)[network.name]
            vectors, rows = self._vectors(network), transitions.tokens[1:] - 1
            targets = transitions.n_words, transitions.pointers
            vectors.gradient[rows] += pointing.point(
                self.tape, network.name, vectors.values[rows], *targets, weight
            )
        exploring = config.exploration and self.tape.progress >= config.exploration_start
        if exploring and (network.scorer, head.kind) == ("relu", "hierarchical"):
            inputs = self._inputs(network, transitions)
            transitions = explore(self.tape, self.batcher, network, transitions, *inputs)
        hidden, backward = self._hidden(network, transitions.features, transitions)
        loss = softmax.flat if head.kind == "flat" else softmax.hierarchical
        backward(loss(self.tape, head, hidden, transitions.gold, transitions.legal))

    def _hidden(
        self, network: Network, features: Ids, transitions: Transitions | None = None
    ) -> tuple[Floats, Callable[[Floats], None]]:
        tape, config = self.tape, self.config
        sums, sums_back = first_layer(
            tape,
            network,
            features,
            *self._inputs(network, transitions),
            rate=config.input_dropout,
            n_masks=config.dropout_masks,
        )
        passes, scorer = [sums_back], network.scorer
        if transitions and scorer == "lstm":
            sums, lstm_back = transition_lstm(tape, network.name, sums, transitions.lengths)
            passes, scorer = [lstm_back, sums_back], "identity"
        hidden, hidden_back = activation(tape, scorer, sums, config.hidden_dropout)

        def backward(gradient: Floats) -> None:
            for back in (hidden_back, *passes):
                gradient = back(gradient)
            self._vectors(network).gradient += gradient

        return hidden, backward

    def _inputs(self, network: Network, transitions: Transitions | None) -> tuple[Floats, Ids, Ids]:
        """The vectors that a network reads, and the vector and the tag of each of its tokens."""
        vectors = self._vectors(network)
        tokens = transitions.tokens if transitions else slice(None)
        return vectors.values, vectors.of_token[tokens], self.tag_of_token[tokens]

    def _vectors(self, network: Network) -> Vectors:
        name = "parsers" if network.separate_words else "tokens"
        if name not in self.vectors:
            self.vectors[name] = Vectors(self.tape, self.batcher, self.batch, name)
        return self.vectors[name]


def _from_one(ids: Array) -> Ids:
    """A map from tokens in which 0, "nothing there", maps to 0."""
    return np.concatenate([[0], ids + 1]).astype(np.int32)
