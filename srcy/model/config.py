"""The settings of a model and of its training."""

import dataclasses
import difflib
import math
import os
import reprlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from srcy.errors import SettingError
from srcy.model import templates

# The settings that trained weights depend on.
ARCHITECTURE = (
    *("dependency_features", "constituent_features", "morphology_features", "tagger_features"),
    *("scorer", "output", "hidden", "tagger_hidden", "token_width", "word_width"),
    *("feature_width", "encoder_layers", "encoder_width", "affix_buckets"),
    *("encoder_taper", "characters", "subwords"),
)
_CHOICES = {
    "scorer": ("relu", "cube", "tanh", "lstm"),
    "output": ("flat", "hierarchical"),
    "optimizer": ("adamw", "adagrad", "adadelta"),
    "select_by": ("las", "uas"),
    "batch_unit": ("words", "states", "sentences"),
    "loss": ("mean", "sum"),
}
# Inclusive. Any other number is at least 0.
_RANGES = {
    "hidden": (1, 4096),
    "tagger_hidden": (1, 4096),
    "token_width": (1, 4096),
    "word_width": (0, 4096),
    "feature_width": (1, 4096),
    "encoder_layers": (0, 16),
    "encoder_width": (1, 4096),
    "encoder_taper": (0, 1),
    "vocabulary": (1, 1 << 22),
    "affix_buckets": (1, 1 << 22),
    "subwords": (0, 8),
    "table_megabytes": (0, 1024),
    "epochs": (1, math.inf),
    "tagger_epochs": (1, math.inf),
    "batch_size": (1, math.inf),
    "min_batches": (1, 1 << 30),
    "pretrained_words": (0, 1 << 21),
    "input_dropout": (0, 0.95),
    "hidden_dropout": (0, 0.95),
    "word_dropout": (0, 0.95),
    "dropout_masks": (0, 256),
    "exploration": (0, 1),
    "exploration_start": (0, 1),
    "threads": (1, 64),
}
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Config:
    """Every field can be set by name. docs/training.md describes each.

    Older files lack the newer fields, so a default never changes: presets hold what is advised.
    """

    preset: str
    language: str = ""
    licence: str = ""
    credits: str = ""

    # Feature templates, separated by spaces. A part with none is left out.
    dependency_features: str = ""
    constituent_features: str = ""
    morphology_features: str = ""
    tagger_features: str = "-2.word -1.word 0.word +1.word +2.word"
    tokenizer: bool = False
    functions: bool = False
    entities: bool = False
    enhanced: bool = False

    scorer: str = "relu"
    output: str = "hierarchical"
    hidden: int = 128
    tagger_hidden: int = 128
    token_width: int = 64
    word_width: int = 0
    feature_width: int = 32
    encoder_layers: int = 0
    encoder_width: int = 128
    encoder_taper: float = 1.0
    vocabulary: int = 30000
    affix_buckets: int = 32768
    characters: bool = False
    subwords: int = 0
    lemma_edits: bool = False
    swap: bool = False
    head_rules: str = "english"
    table_megabytes: int = 64

    epochs: int = 30
    patience: int = 0
    select_by: str = "las"
    batch_size: int = 1000
    batch_unit: str = "words"
    min_batches: int = 20
    loss: str = "mean"
    optimizer: str = "adamw"
    learning_rate: float = 4e-3
    weight_decay: float = 0.02
    l2: float = 0.0
    clip: float = 1.0
    input_dropout: float = 0.25
    hidden_dropout: float = 0.25
    word_dropout: float = 0.02
    dropout_masks: int = 1
    exploration: float = 0.0
    exploration_start: float = 0.0
    head_pointing: float = 0.0
    span_pointing: float = 0.0
    jackknife: int = 0
    tagger_epochs: int = 5
    embedding_range: float = 0.0
    word_vectors: str = ""
    pretrained_words: int = 0
    lexicon: str = ""
    word_classes: str = ""
    word_list: str = ""
    restrictions: bool = False
    guidelines: bool = False
    model_labelled: str = ""
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            _check(field.name, field.type, getattr(self, field.name))
        if not self.preset.isprintable():
            raise SettingError(f"{reprlib.repr(self.preset)} is not the name of a preset")
        if not templates.window(self.tagger_features, ("word",)).slots.total:
            raise SettingError("tagger_features is empty: every model needs a tagger")
        templates.window(self.morphology_features, ("word", "tag"))
        templates.dependency(self.dependency_features)
        templates.constituent(self.constituent_features)
        if self.subwords and self.word_width:
            raise SettingError("subwords are part of the shared token vectors: set word_width=0")
        if self.word_classes and not self.functions:
            raise SettingError("only function tags use word_classes: set functions=true")
        if self.jackknife == 1:
            raise SettingError("jackknife is a number of folds: use 2 or more, or 0 for none")
        if self.jackknife and (not self.word_width or self.morphology_features):
            raise SettingError(
                "jackknife trains the tagger apart, so nothing can share its vectors: give the "
                "parser its own with word_width, and leave morphology_features empty"
            )

    @property
    def encoder_widths(self) -> list[int]:
        """Each layer's, in one direction."""
        shares = (self.encoder_taper**layer for layer in range(self.encoder_layers))
        return [max(1, round(self.encoder_width * share)) for share in shares]

    def with_fields(self, fields: Mapping[str, Any]) -> "Config":
        """A copy with some fields changed. Values may be strings, as typed on a command line."""
        changes = {name: _convert(self.type_of(name), value) for name, value in fields.items()}
        return dataclasses.replace(self, **changes)

    @classmethod
    def type_of(cls, name: str) -> Any:
        """The type of a setting that a user may change."""
        kinds = {f.name: f.type for f in dataclasses.fields(cls) if f.name != "preset"}
        if name not in kinds:
            close = difflib.get_close_matches(name, kinds, 1)
            hint = f"did you mean {close[0]!r}?" if close else f"use {', '.join(kinds)}"
            raise SettingError(f"there is no setting {name!r}: {hint}")
        return kinds[name]


def _convert(kind: Any, value: Any) -> Any:
    """The value as `kind` where it plainly is one. `_check` refuses what is left."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if kind is bool:
        return _BOOLEANS.get(str(value).lower(), value)
    if kind in (int, float):
        try:
            return kind(str(value))
        except ValueError:
            pass
    return value


def _check(name: str, kind: Any, value: Any) -> None:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        wanted = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
        raise SettingError(f"{name} must be {wanted[kind]}, not {reprlib.repr(value)}")
    if name in _CHOICES and value not in _CHOICES[name]:
        choices = ", ".join(_CHOICES[name])
        raise SettingError(f"{name} must be one of {choices}, not {reprlib.repr(value)}")
    if kind in (int, float):
        low, high = _RANGES.get(name, (0, math.inf))
        if not low <= value <= high or value > sys.float_info.max:
            bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise SettingError(f"{name} must be {bounds}, not {value}")
