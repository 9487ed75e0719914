"""The papers' feature templates, by the values that they take in states worked out by hand."""

import numpy as np
import pytest

from srcy._core.transitions.arc_standard import ArcStandardSystem
from srcy._core.transitions.shift_reduce import ShiftReduceSystem
from srcy._core.transitions.state import States
from srcy.grammar.actions import ArcStandard, ShiftReduce
from srcy.model import templates
from srcy.model.presets import PRESETS


def features_after(compiled, system, kinds, words, script):
    """The words, the words whose tags are read, and the labels. Absent ones are `-`."""
    shift_last = [*script.split(), "SHIFT"]
    actions = [(kinds[kind], label) for kind, _, label in (a.partition(":") for a in shift_last)]
    inventory = sorted({*actions, *((kind, "") for kind in kinds)})
    labels = ["-", *(label or "word" for _, label in inventory)]
    types = np.array([kind for kind, _ in inventory], np.int32)
    features, _ = compiled.extractor.replay(
        system(types, np.arange(1, len(labels), dtype=np.int32)),
        States([len(words)]),
        np.array([inventory.index(action) for action in actions], np.int32),
    )
    slots = compiled.slots
    columns = np.split(features[-1], [slots.words, slots.words + slots.tags])
    names = f"-{words}", f"-{words}", labels
    return [
        " ".join(inventory[i] for i in ids) for inventory, ids in zip(names, columns, strict=True)
    ]


def subtree(words):
    """Of nine words, the fifth heads the second to the eighth, and those two head the outer two."""
    a, b, c, d, _, f, g, h, i = words
    return (
        f"SHIFT SHIFT LEFT_ARC:{a} SHIFT SHIFT SHIFT LEFT_ARC:{d} LEFT_ARC:{c} LEFT_ARC:{b} "
        f"SHIFT RIGHT_ARC:{f} SHIFT RIGHT_ARC:{g} SHIFT SHIFT RIGHT_ARC:{i} RIGHT_ARC:{h}"
    )


@pytest.mark.parametrize("preset", [name for name in PRESETS if name.startswith("kuncoro")])
def test_kuncoro_has_the_48_features_of_chen_and_manning(preset):
    # The stack is x y e E, and the buffer 1 2 3 4. Each arc is labelled with its dependent.
    script = f"SHIFT SHIFT {subtree('abcdefghi')} {subtree('ABCDEFGHI')}"
    compiled = templates.dependency(PRESETS[preset].dependency_features)
    words, tags, labels = features_after(
        compiled, ArcStandardSystem, ArcStandard, "xyabcdefghiABCDEFGHI1234", script
    )
    # Leftmost, rightmost, second leftmost, second rightmost, and the two outermost grandchildren.
    assert labels == "B H C G A I b h c g a i"
    assert words == tags == f"E e y 1 2 3 {labels}"


UNDER = "SHIFT SHIFT UNARY:S3 SHIFT UNARY:S2"
BINARY = "SHIFT UNARY:L SHIFT UNARY:R"
UNARY = "SHIFT SHIFT RIGHT:ONLY UNARY:U"


@pytest.mark.parametrize("preset", [name for name in PRESETS if name.startswith("zhou")])
@pytest.mark.parametrize(
    ("top", "words", "tags", "labels"),
    [
        # The stack, then the left, right and only child of s0, those of s1, and the queue.
        (f"{BINARY} LEFT:B {UNARY}", "d a z y - - d a b -", "d a z y", "U B S2 S3 - - ONLY L R -"),
        (f"{UNARY} {BINARY} RIGHT:B", "d b z y c d - - - b", "d b z y", "B U S2 S3 L R - - - ONLY"),
    ],
)
def test_zhou_has_the_32_features_of_table_2(preset, top, words, tags, labels):
    compiled = templates.constituent(PRESETS[preset].constituent_features)
    found = features_after(
        compiled, ShiftReduceSystem, ShiftReduce, "xyzabcd12345", f"{UNDER} {top}"
    )
    assert found == [f"{words} 1 2 3 4", f"{tags} 1 2 3 4", labels]
