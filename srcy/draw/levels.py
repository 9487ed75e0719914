"""Stacking arcs so that none hides another."""

import numpy as np

from srcy.draw.figure import Figure


def arc_levels(figure: Figure) -> list[int]:
    """The height of each word's arc: above every shorter arc that it overlaps."""
    levels = [0] * len(figure.arcs)
    reached = np.zeros(len(levels) + 1, np.int32)  # over the gap before each word
    # A root's arrow passes the arcs on both sides of its word, so roots come last.
    arcs = [
        (len(levels), word, word + 2, word)
        if head is None
        else (abs(head - word), min(head, word) + 1, max(head, word) + 1, word)
        for word, (head, _, _) in enumerate(figure.arcs)
    ]
    for _, start, end, word in sorted(arcs):
        reached[start:end] = levels[word] = int(reached[start:end].max()) + 1
    return levels
