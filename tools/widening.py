"""A wider network that computes what a trained one does, as in Net2Net (Chen et al., 2016)."""

from dataclasses import replace

import numpy as np

from srcy.model.config import Config
from srcy.model.model import Model
from srcy.training.initialization import random_model


def widened(model: Model, config: Config) -> Model:
    """The new units of the encoder and hidden layers start at random, and no old unit reads them.

    `config` may differ from the model's only in the widths of those layers, and in training.
    """
    wide = random_model(config, model.vocabulary).parameters
    with wide.update():
        for name, array in wide.items():
            old = model.parameters[name]
            *_, rows, columns = 1, *array.shape
            *_, old_rows, old_columns = 1, *old.shape
            is_encoder = name.startswith("encoder.")
            # An encoder layer's output has a block for each direction, and its weights one for
            # each gate.
            reads_encoder = name.endswith((".inputs", ".words.slots"))
            kept_rows = _places(old_rows, rows, 2 if reads_encoder else 1)
            blocks = 4 if is_encoder else 2 if name.endswith(".words.embeddings") else 1
            kept_columns = _places(old_columns, columns, blocks)
            matrices = array.reshape(-1, rows, columns)
            if name.endswith(".weights"):  # a row for each class
                matrices[...] = 0
            matrices[..., kept_columns] = 0
            matrices[:, kept_rows[:, None], kept_columns] = old.reshape(-1, old_rows, old_columns)
    return replace(model, config=config, parameters=wide, precision="float32")


def _places(old: int, new: int, blocks: int) -> np.ndarray:
    """The first places of each block."""
    return np.arange(new).reshape(blocks, -1)[:, : old // blocks].ravel()
