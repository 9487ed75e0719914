"""The networks as the papers write them: plain float64 NumPy, one state at a time, no tables."""

import numpy as np

from srcy._core.transitions.state import States
from srcy.model import templates


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def lstm_step(inputs, hidden, cell, recurrent, peepholes):
    i, f, g, o = np.split(inputs + hidden @ recurrent, 4)
    cell = sigmoid(f + peepholes[1] * cell) * cell + sigmoid(i + peepholes[0] * cell) * np.tanh(g)
    return sigmoid(o + peepholes[2] * cell) * np.tanh(cell), cell


class Reference:
    def __init__(self, model, words):
        self.model, self.n = model, len(words)
        self.weights = w = {name: a.astype(np.float64) for name, a in model.parameters.items()}
        ids = model.lexicon.ids(words)
        self.vectors = w["tokens.words"][ids[:, 0]] + w["tokens.affixes"][ids[:, 1:]].sum(axis=1)
        for layer in range(model.config.encoder_layers):
            forwards = self.sweep(f"encoder.{layer}", 0, self.vectors)
            backwards = self.sweep(f"encoder.{layer}", 1, self.vectors[::-1])[::-1]
            self.vectors = np.hstack([forwards, backwards])
        self.own_vectors = w["parsers.words"][ids[:, 0]] if "parsers.words" in w else None
        tagger = model.networks["tagger"]
        self.tags = [
            self.choose(tagger.heads[0], hidden, range(len(model.vocabulary.upos)))
            for hidden in self.windows(tagger, model.config.tagger_features)
        ]

    def sweep(self, name, direction, vectors):
        inputs, recurrent, bias = (
            self.weights[f"{name}.{p}"][direction] for p in ("inputs", "recurrent", "bias")
        )
        hidden = cell = np.zeros(len(recurrent))
        rows = []
        for vector in vectors:
            hidden, cell = lstm_step(vector @ inputs + bias, hidden, cell, recurrent, [0, 0, 0])
            rows.append(hidden)
        return np.array(rows)

    def first_layer(self, network, features):
        """W1 x + b, where x joins the embeddings of all the features."""
        w, name = self.weights, network.name
        vectors = self.own_vectors if network.separate_words else self.vectors
        kinds = [kind for kind, n in network.slots._asdict().items() for _ in range(n)]
        parts = []
        for kind, feature in zip(kinds, features, strict=True):
            embeddings = w[f"{name}.{kind}.embeddings"]
            if feature == 0 or kind == "labels":
                parts.append(embeddings[feature])
            else:
                parts.append(
                    vectors[feature - 1]
                    if kind == "words"
                    else embeddings[self.tags[feature - 1] + 1]
                )
        w1 = np.vstack([np.vstack(w[f"{name}.{kind}.slots"]) for kind in dict.fromkeys(kinds)])
        return np.concatenate(parts) @ w1 + w[f"{name}.bias"]

    def windows(self, network, features):
        rows = templates.window(features).window.slide(np.array([self.n], np.int32))
        return [np.maximum(self.first_layer(network, row), 0) for row in rows]

    def choose(self, head, hidden, legal):
        w, legal = self.weights, sorted(legal)
        if head.kind == "hierarchical":
            scores = w[f"{head.name}.types.weights"] @ hidden + w[f"{head.name}.types.bias"]
            legal = [legal[scores[legal].argmax()]]
        scores = w[f"{head.name}.weights"] @ hidden + w[f"{head.name}.bias"]
        return int(np.where(np.isin(head.classes.types, legal), scores, -np.inf).argmax())

    def morphology(self):
        network, types = self.model.networks["morphology"], self.model.vocabulary.tags.types
        hidden = self.windows(network, self.model.config.morphology_features)
        return [
            [
                self.choose(head, row, [types[tag]])
                for row, tag in zip(hidden, self.tags, strict=True)
            ]
            for head in network.heads
        ]

    def parse(self, name):
        network, system = self.model.networks[name], self.model.system(name)
        states, history = States([self.n]), []
        hidden = cell = np.zeros(network.hidden)
        while not states.finished(0):
            legal = system.allowed(states, 0)
            # Replaying any legal action shows the features that come before it.
            probe = np.array([*history, network.heads[0].classes.offsets[min(legal)]], np.int32)
            features = self.model.extractor(name).replay(system, States([self.n]), probe)[0][-1]
            x = self.first_layer(network, features)
            if network.scorer == "lstm":
                recurrent, peepholes = (
                    self.weights[f"{name}.{p}"] for p in ("recurrent", "peepholes")
                )
                hidden, cell = lstm_step(x, hidden, cell, recurrent, peepholes)
            else:
                hidden = {"relu": np.maximum(x, 0), "cube": x**3, "tanh": np.tanh(x)}[
                    network.scorer
                ]
            history.append(self.choose(network.heads[0], hidden, legal))
            system.step(states, 0, history[-1])
        return states
