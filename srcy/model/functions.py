"""The classifier of function tags. It reads finished trees, and nothing of the networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from srcy._core.functions.classifier import MAX_HIDDEN, NEVER, Classifier
from srcy._core.functions.features import MAX_FEATURES, MAX_PATHS, PhraseFeatures
from srcy._core.functions.nodes import LINKS, VALUES
from srcy.grammar.labels import with_functions
from srcy.model.arrays import Array, Ids
from srcy.tree._flat import FlatTree

MAX_CLASSES = 1024
_LISTS = ("features", "labels", "tags", "classes")


@dataclass(frozen=True, eq=False)
class FunctionModel:
    """Raises ValueError, TypeError or KeyError unless compiled code can rely on it.

    `settings` has four lists of strings: the templates of the `features`, the phrase `labels` and
    the `tags` that it knows, and the `classes`, such as "-LOC-PRD", of which the first is "".
    The .pxd and .pyx files in `_core/functions` describe the arrays.
    """

    arrays: Mapping[str, Array]
    settings: Mapping[str, list[str]]

    def __post_init__(self) -> None:
        lists = [self.settings[name] for name in _LISTS]
        if not all(type(names) is list and all(type(s) is str for s in names) for names in lists):
            raise ValueError("the settings of the function tags should be lists of strings")
        features, labels, tags, classes = lists
        compiled_templates(features)
        n_labels, n_keys = 1 + len(labels), self.arrays["keys"].size
        hidden = self.arrays["weights"].size // max(1, len(classes))
        expected: dict[str, object] = {
            "ranks": (np.int32, (n_labels, n_labels + len(tags))),
            "places": (np.uint8, (n_labels, n_labels)),
            "words": (np.int32, (self.arrays["words"].size,)),
            "word_classes": (np.int32, (self.arrays["words"].size,)),
            "keys": (np.int32, (n_keys,)),
            "rows": (np.int8, (n_keys, hidden)),
            "weights": (np.int8, (len(classes), hidden)),
            "biases": (np.int32, (n_labels, len(classes))),
        }
        if {name: (a.dtype, a.shape) for name, a in self.arrays.items()} != expected:
            raise ValueError("the arrays of the function tags do not fit each other")
        biases = self.arrays["biases"]
        if not (0 < hidden <= MAX_HIDDEN and len(classes) <= MAX_CLASSES and classes[0] == ""):
            raise ValueError("the classifier of function tags is too large, or has no empty class")
        if biases.min() < NEVER or biases.max() > -NEVER:
            raise ValueError("the biases of the function tags are out of range")

    @cached_property
    def classifier(self) -> Classifier:
        settings, arrays = self.settings, self.arrays
        templates = compiled_templates(settings["features"])
        features = PhraseFeatures(settings["labels"], settings["tags"], arrays, *templates)
        return Classifier(features, *(arrays[n] for n in ("keys", "rows", "weights", "biases")))

    def relabel(self, trees: list[FlatTree]) -> None:
        """Add function tags to the trees' labels. A label that has some already stays as it is."""
        classes = tuple(self.settings["classes"])
        self.classifier.relabel(trees, lambda labels: with_functions(labels, classes))


def compiled_templates(features: Sequence[str]) -> tuple[Ids, Ids]:
    """The `paths` and `parts` of `PhraseFeatures`.

    A template is links and a value, such as `parent.left.word`, or several of those joined by `+`.
    """
    paths: dict[tuple[int, int], int] = {}
    parts: list[list[Any]] = []
    for feature in features:
        for part in feature.split("+"):
            *links, value = part.split(".")
            if value not in VALUES or not set(links) <= set(LINKS):
                raise ValueError(f"{part} is not a feature of a phrase")
            path = 0
            for link in links:
                path = paths.setdefault((path, LINKS.index(link)), len(paths) + 1)
            parts.append([path, VALUES.index(value), False])
        parts[-1][2] = True
    if not 0 < len(features) <= MAX_FEATURES or max(len(paths), len(parts)) > MAX_PATHS:
        raise ValueError("the function tags have no features, or too many")
    return np.array(list(paths), np.int32).reshape(-1, 2), np.array(parts, np.int32)
