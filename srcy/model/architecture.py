"""The networks that a configuration and a vocabulary call for, and the shapes of their weights."""

import math
from dataclasses import dataclass

from srcy.errors import SettingError
from srcy.model import templates
from srcy.model.settings import Architecture
from srcy.model.templates import Slots
from srcy.model.vocabulary import Classes, Vocabulary

Shapes = dict[str, tuple[int, ...]]

MAX_WEIGHTS = 500_000_000
# The next two grow with products of sizes that a small file can hold. Both count floats.
MAX_WORD_ROWS = 1 << 16  # one network's slot rows for one word of a batch
MAX_LABEL_TABLES = 1 << 27  # the precomputed rows of all tags and labels


@dataclass(frozen=True)
class Head:
    """An output layer. A "given" one has label heads only: the caller knows the type."""

    name: str
    classes: Classes
    kind: str  # "flat", "hierarchical" or "given"


@dataclass(frozen=True)
class Network:
    """Slot rows, an activation or an LSTM, and output heads. `name` prefixes the names of its
    weights."""

    name: str
    slots: Slots
    separate_words: bool  # reads the parsers' word embedding, not the shared token vectors
    scorer: str
    hidden: int
    labels: list[str]  # the values of a label feature
    heads: tuple[Head, ...]

    @property
    def row_width(self) -> int:
        return 4 * self.hidden if self.scorer == "lstm" else self.hidden


def networks(config: Architecture, vocabulary: Vocabulary) -> dict[str, Network]:
    def word_classifier(name: str, features: str, *heads: Head) -> Network:
        slots = templates.window(features).slots
        present = tuple(head for head in heads if head.classes)
        return Network(name, slots, False, "relu", config.tagger_hidden, [], present)

    def parser(name: str, slots: Slots, labels: list[str], actions: Classes) -> Network:
        heads = (Head(f"{name}.actions", actions, config.output),) if actions else ()
        separate_words = config.word_width > 0
        return Network(name, slots, separate_words, config.scorer, config.hidden, labels, heads)

    candidates = (
        word_classifier(
            "tagger", config.tagger_features, Head("tagger.tags", vocabulary.tags, "hierarchical")
        ),
        word_classifier(
            "morphology",
            config.morphology_features,
            Head("morphology.feats", vocabulary.feats, "given"),
            Head("morphology.lemmas", vocabulary.lemma_rules, "given"),
            Head("morphology.entities", vocabulary.entities, "given"),
        ),
        parser(
            "dependencies",
            templates.dependency(config.dependency_features).slots,
            vocabulary.dependency_labels,
            vocabulary.dependencies,
        ),
        parser(
            "constituents",
            templates.constituent(config.constituent_features).slots,
            vocabulary.constituent_labels,
            vocabulary.constituents,
        ),
    )
    return {net.name: net for net in candidates if net.heads and net.slots.total}


def shapes(config: Architecture, vocabulary: Vocabulary) -> Shapes:
    """The shape of every weight. Training and loading both call this, so both enforce the same
    limits."""
    vocabulary.check()
    n_words = len(vocabulary.words) + 1
    width = config.token_width
    result: Shapes = {
        "tokens.words": (n_words, width),
        "tokens.affixes": (config.affix_buckets, width),
    }
    for layer, units in enumerate(config.encoder_widths):
        result[f"encoder.{layer}.inputs"] = (2, width, 4 * units)
        result[f"encoder.{layer}.recurrent"] = (2, units, 4 * units)
        result[f"encoder.{layer}.bias"] = (2, 4 * units)
        width = 2 * units
    if config.word_width:
        result["parsers.words"] = (n_words, config.word_width)
    parts = list(networks(config, vocabulary).values())
    for network in parts:
        word_width = config.word_width if network.separate_words else width
        result |= _network_shapes(network, word_width, config.feature_width, len(vocabulary.tags))
    _check_memory(result, parts, len(vocabulary.tags))
    return result


def _check_memory(weights: Shapes, parts: list[Network], n_tags: int) -> None:
    tables = sum(
        net.row_width * (net.slots.tags * (n_tags + 1) + net.slots.labels * len(net.labels))
        for net in parts
    )
    word_rows = max((net.row_width * net.slots.words for net in parts), default=0)
    n_weights = sum(map(math.prod, weights.values()))
    narrower = "lower hidden or tagger_hidden, or use fewer"
    for size, limit, what, advice in (
        (word_rows, MAX_WORD_ROWS, "numbers for each word", f"{narrower} .word templates"),
        (tables, MAX_LABEL_TABLES, "numbers in its tables", f"{narrower} tags and labels"),
        (n_weights, MAX_WEIGHTS, "weights", "lower the widths, vocabulary or affix_buckets"),
    ):
        if size > limit:
            raise SettingError(
                f"the model needs {size:,} {what}, and the limit is {limit:,}: {advice}"
            )


def _network_shapes(network: Network, word_width: int, feature_width: int, n_tags: int) -> Shapes:
    name, hidden = network.name, network.hidden
    result: Shapes = {f"{name}.bias": (network.row_width,)}
    # Row 0 of each embedding stands for "nothing there". For words it is the only row, as the
    # rest are the token vectors.
    sizes = ((1, word_width), (n_tags + 1, feature_width), (len(network.labels), feature_width))
    for source, n_slots, size in zip(Slots._fields, network.slots, sizes, strict=True):
        if n_slots:
            result[f"{name}.{source}.embeddings"] = size
            result[f"{name}.{source}.slots"] = (n_slots, size[1], network.row_width)
    if network.scorer == "lstm":
        result[f"{name}.recurrent"] = (hidden, 4 * hidden)
        result[f"{name}.peepholes"] = (3, hidden)
    for head in network.heads:
        result[f"{head.name}.weights"] = (len(head.classes), hidden)
        result[f"{head.name}.bias"] = (len(head.classes),)
        if head.kind == "hierarchical":
            result[f"{head.name}.types.weights"] = (head.classes.n_types, hidden)
            result[f"{head.name}.types.bias"] = (head.classes.n_types,)
    return result
