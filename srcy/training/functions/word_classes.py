"""The file of `word_classes`: on each line a word and up to three classes, between tabs."""

import numpy as np

from srcy._core.functions.nodes import CLASS_BITS, N_CLASSES, word_key
from srcy.errors import InputError
from srcy.formats.lines import read_lines
from srcy.model.arrays import Array


def read_word_classes(path: str, encoding: str) -> dict[str, Array]:
    """The classifier's arrays `words` and `word_classes`, which with no path are empty."""
    columns = [{"_": 0} for _ in range(N_CLASSES)]
    packed: dict[int, int] = {}
    for number, line in enumerate(read_lines(path, encoding) if path else (), 1):
        if not line.strip():
            continue
        word, *names = line.rstrip("\r\n").split("\t")
        if not 0 < len(names) <= N_CLASSES:
            raise InputError(
                f"give a word and 1 to {N_CLASSES} classes, between tabs", path, number
            )
        ids = [seen.setdefault(name, len(seen)) for seen, name in zip(columns, names, strict=False)]
        if max(ids) >> CLASS_BITS:
            cause = f"a column has over {(1 << CLASS_BITS) - 1:,} classes: merge some"
            raise InputError(cause, path, number)
        packed.setdefault(word_key(word), sum(n << i * CLASS_BITS for i, n in enumerate(ids)))
    return {
        "words": np.array(list(packed), np.uint32).view(np.int32),
        "word_classes": np.array(list(packed.values()), np.int32),
    }
