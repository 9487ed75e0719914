"""The weights that training starts from: random, or those of an earlier model."""

import math
import zlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from srcy.errors import SettingError
from srcy.model.architecture import Shapes, shapes
from srcy.model.arrays import Floats
from srcy.model.config import Config
from srcy.model.model import Model
from srcy.model.parameters import Parameters
from srcy.model.presets import PRETRAINED_WORDS
from srcy.model.settings import Architecture
from srcy.model.vocabulary import Vocabulary
from srcy.training.network import pointing

_FINE_TUNING = {
    "epochs": 10,
    "batch_size": 1000,
    "batch_unit": "words",
    "learning_rate": 1e-3,
    "input_dropout": 0.2,
    "hidden_dropout": 0.2,
    "exploration_start": 0.0,
    "head_pointing": 0.0,
    "span_pointing": 0.0,
    "word_vectors": "",
    "pretrained_words": PRETRAINED_WORDS,
    "lexicon": "",
    "functions": False,
    "entities": True,
    "enhanced": True,
    "word_classes": "",
    "word_list": "",
    "model_labelled": "",
}


def random_model(config: Config, vocabulary: Vocabulary) -> Model:
    return Model(config, vocabulary, Parameters(_random(shapes(config, vocabulary), config)))


def with_pointing(model: Model) -> Model:
    """The model with the weights of its pointing losses, if it has any."""
    weights = dict(model.parameters)
    for parser, weight in pointing.loss_weights(model.config).items():
        if weight and parser in model.networks:
            width = 2 * model.config.encoder_widths[-1]
            weights |= _random(pointing.shapes(parser, width), model.config)
    return replace(model, parameters=Parameters(weights))


def without_pointing(model: Model) -> Model:
    kept = {name: model.parameters[name] for name in shapes(model.config, model.vocabulary)}
    return replace(model, parameters=Parameters(kept))


def _random(arrays: Shapes, config: Config) -> dict[str, Floats]:
    """Each array has its own stream of the seed, so the others' shapes do not affect it."""
    weights = {}
    for name, shape in arrays.items():
        random = np.random.default_rng([config.seed, zlib.crc32(name.encode())])
        weights[name] = _initial(name, shape, config.embedding_range, random).astype(np.float32)
    return weights


def _initial(
    name: str, shape: tuple[int, ...], bound: float, random: np.random.Generator
) -> Floats:
    role = name.rpartition(".")[2]
    if role in ("bias", "peepholes"):
        return np.zeros(shape)
    if bound and role in ("words", "affixes", "embeddings"):
        return random.uniform(-bound, bound, shape)
    if role in ("words", "affixes"):
        return random.normal(0, 0.1, shape)
    if role == "embeddings":
        return random.normal(0, 0.5, shape)
    # Glorot and Bengio (2010). The slots of a layer are one matrix, W1.
    fan_in = shape[0] * shape[1] if role == "slots" else shape[-2]
    limit = math.sqrt(6 / (fan_in + shape[-1]))
    return random.uniform(-limit, limit, shape)


def fine_tuning_preset(parent: Config, preset: str | None, fields: Mapping[str, Any]) -> Config:
    """The parent's settings, with gentler training, so that it forgets less.

    Raises SettingError if `preset` or `fields` would not fit the parent's weights.
    """
    if preset not in (None, parent.preset):
        raise SettingError(f"the model to start from has the preset {parent.preset}, not {preset}")
    gentler = parent.with_fields(_FINE_TUNING)
    config = gentler.with_fields(fields)
    for name in Architecture.__dataclass_fields__:
        if getattr(config, name) != getattr(parent, name):
            raise SettingError(f"{name} is fixed by the model to start from: leave it out")
    if parent.swap and not config.swap:
        raise SettingError("the model to start from may have learned SWAP: leave swap on")
    return gentler


def inherit(model: Model, parent: Model) -> None:
    """Copy the parent's weights, row by row where the vocabulary has grown."""
    new_rows, old_rows = _row_names(model), _row_names(parent)
    with model.parameters.update():
        for name in model.parameters.keys() & parent.parameters.keys():
            array, old = model.parameters[name], parent.parameters[name]
            if name not in new_rows:
                array[...] = old
                continue
            # Until it is trained, a new word acts as the unknown word did, and a new class is never
            # chosen.
            if name.endswith(".words"):
                array[...] = old[0]
            elif name.endswith(".weights"):
                array[...] = old.mean(axis=0)
            elif name.endswith(".bias"):
                array[...] = old.min()
            index = {key: row for row, key in enumerate(new_rows[name])}
            array[[index[key] for key in old_rows[name]]] = old


def _row_names(model: Model) -> dict[str, Sequence[Hashable]]:
    """What each row stands for, in the arrays whose rows follow the vocabulary."""
    vocabulary = model.vocabulary
    words = [None, *vocabulary.words]
    names: dict[str, Sequence[Hashable]] = {"tokens.words": words, "parsers.words": words}
    for network in model.networks.values():
        names[f"{network.name}.tags.embeddings"] = [None, *vocabulary.tag_pairs]
        names[f"{network.name}.labels.embeddings"] = network.labels
        for head in network.heads:
            by_upos = not head.name.endswith((".actions", ".entities"))
            types = vocabulary.upos if by_upos else range(head.classes.n_types)
            for part in ("weights", "bias"):
                names[f"{head.name}.{part}"] = [(types[t], x) for t, x in head.classes.pairs]
                names[f"{head.name}.types.{part}"] = types
    return names
