"""All the settings of a model under one set of names, converted and checked."""

import dataclasses
import difflib
import math
import os
import reprlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

from srcy.errors import SettingError
from srcy.model import templates
from srcy.model.settings import Architecture, Contents, Description, Training

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Config(Training, Contents, Architecture, Description):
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
        return _plain_type(kinds[name])


def _plain_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[0]
    return str if get_origin(annotation) is Literal else annotation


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


def _check(name: str, annotation: Any, value: Any) -> None:
    kind, allowed = _plain_type(annotation), get_args(annotation)
    if type(value) is not kind and (kind, type(value)) != (float, int):
        wanted = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
        raise SettingError(f"{name} must be {wanted[kind]}, not {reprlib.repr(value)}")
    if kind is str and allowed and value not in allowed:
        raise SettingError(f"{name} must be one of {', '.join(allowed)}, not {reprlib.repr(value)}")
    if kind in (int, float):
        low, high = allowed[1:] or (0, math.inf)
        if not low <= value <= high or value > sys.float_info.max:
            bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise SettingError(f"{name} must be {bounds}, not {value}")
