"""Token vectors: a word's embedding, plus its hashed affixes and shape."""

from collections.abc import Callable

import numpy as np

from srcy.model.arrays import Floats, Ids
from srcy.training.kernels import rows
from srcy.training.network.tape import Tape

WORD_IDS = 8  # before the subwords


def embed(tape: Tape, name: str, ids: Ids) -> tuple[Floats, Callable[[Floats], None]]:
    """Vectors for the lexicon's ids, with affixes if this embedding has any. Subwords get no
    gradient, so that those unseen in training stay consistent with the rest."""
    parts = {f"{name}.words": ids[:, :1], f"{name}.affixes": ids[:, 1:WORD_IDS]}
    parts = {
        table: table_rows.copy() for table, table_rows in parts.items() if table in tape.weights
    }
    vectors = np.add.reduce(
        [rows.gather_sum(tape.weights[t], table_rows) for t, table_rows in parts.items()]
    )
    if ids.shape[1] > WORD_IDS:
        vectors += rows.gather_sum(tape.weights[f"{name}.words"], ids[:, WORD_IDS:].copy())

    def backward(d_vectors: Floats) -> None:
        for table, table_rows in parts.items():
            tape.record(table, *sum_by_row(table_rows, d_vectors))

    return vectors, backward


def sum_by_row(ids: Ids, values: Floats) -> tuple[Floats, Ids]:
    """Adds values[i] to each row in ids[i]. Returns the sums and their distinct rows."""
    itself = np.arange(ids.max() + 1, dtype=np.int32)
    numbers = np.empty(ids.shape, np.int32)
    distinct, _ = rows.number_pairs(ids.reshape(-1, 1), itself, numbers.reshape(-1, 1))
    return rows.scatter_sum(len(distinct), numbers, values), distinct
