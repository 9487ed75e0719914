"""Checkpoints: named groups of arrays at full precision, tied to one training run."""

import dataclasses
import hashlib
import json
import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from srcy.errors import SrcyError
from srcy.formats.streams import check_writable
from srcy.model import container
from srcy.model.arrays import Array
from srcy.model.config import Config
from srcy.model.model import Model
from srcy.training.first_release import preset_then

Groups = dict[str, dict[str, Array]]

_UNSAVED = "no checkpoint was saved, but training does not need one: %s"


class OtherRunError(SrcyError):
    """The checkpoint is sound, but of other data or settings."""


def fingerprint(config: Config, *data: str) -> str:
    """A hash that identifies a run. Only settings that differ from their defaults count, so that a
    later release can add a setting and still resume."""
    changed = {
        field.name: value
        for field in dataclasses.fields(config)
        if (value := getattr(config, field.name)) != field.default and field.name != "threads"
    }
    return hashlib.sha256(json.dumps([changed, data], sort_keys=True).encode()).hexdigest()


def saved_preset(path: Path, preset: Config) -> Config:
    """The preset as it was when the checkpoint's run began."""
    header, _ = container.read("checkpoint", path)
    if "preset" not in header:
        return preset_then(preset)
    try:
        saved = Config(**header["preset"])
    except (SrcyError, TypeError):
        raise _invalid(path) from None
    return saved if saved.preset == preset.preset else preset


def saved_run(path: Path) -> object:
    """The `fingerprint` of the checkpoint's run."""
    return container.read("checkpoint", path)[0].get("run")


def saved_words(path: Path) -> list[str] | None:
    """The words that the rows of the checkpoint's embeddings stand for, if it says."""
    words = container.read("checkpoint", path)[0].get("words")
    _require(path, words is None or (type(words) is list and all(type(w) is str for w in words)))
    return words


def save(
    path: Path, run: str, header: Mapping[str, Any], groups: Mapping[str, Mapping[str, Array]]
) -> bool:
    """Returns whether it was written. A failure only warns, as the run can finish without it."""
    arrays = {
        f"{group}/{name}": a for group, members in groups.items() for name, a in members.items()
    }
    try:
        container.write(path, container.pack("checkpoint", {**header, "run": run}, arrays))
    except SrcyError as error:
        logging.getLogger("srcy").warning(_UNSAVED, error)
        return False
    return True


def exists(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (pathlib raises for a name that is too long)


def warn_if_unwritable(path: Path) -> None:
    try:
        check_writable(path)
    except SrcyError as error:
        logging.getLogger("srcy").warning(_UNSAVED, error)


def load(path: Path, run: str) -> tuple[dict[str, Any], Groups]:
    header, arrays = container.read("checkpoint", path)
    if header.get("run") != run:
        raise OtherRunError(
            f"{path} is from training with other data or settings: repeat the first command "
            "to resume, or delete the file to start again"
        )
    groups: Groups = defaultdict(dict)
    for key, array in arrays.items():
        group, _, name = key.partition("/")
        groups[group][name] = array
    return header, groups


def load_training(
    path: Path, run: str, weights: Mapping[str, Array]
) -> tuple[dict[str, Any], Groups]:
    """The progress and arrays of a training loop over these weights."""
    header, groups = load(path, run)
    _require(path, _is_progress(header.get("progress")) and _is_count(header.get("steps")))
    for name in ("weights", "best") if groups["best"] else ("weights",):
        _require(path, groups[name].keys() == weights.keys() and _fit(groups[name], weights))
    for key, array in groups["optimizer"].items():
        name, _, part = key.rpartition(":")
        _require(path, name in weights)
        if part == "used":  # the step at which each row was last updated
            _require(path, _are_ids(array, np.int64, len(weights[name]), header["steps"] + 1))
        else:
            _require(path, _fit({name: array}, weights))
    return header, groups


def load_tagger(
    path: Path, run: str, weights: Mapping[str, Array], fold_sizes: Sequence[int], n_tags: int
) -> Groups:
    """The tags of the finished folds, one for each word, and the weights of the final tagger."""
    _, groups = load(path, run)
    if not _fit(groups["weights"], weights):
        groups["weights"] = {}  # another release may have chosen other words
    sizes = {str(fold): size for fold, size in enumerate(fold_sizes)}
    for fold, tags in groups["folds"].items():
        # Compiled loops use the tags as row numbers.
        _require(path, fold in sizes and _are_ids(tags, np.int32, sizes[fold], n_tags))
    return groups


def _invalid(path: Path) -> SrcyError:
    return SrcyError(f"{path} is not a valid checkpoint: delete it to start again")


def _require(path: Path, condition: bool) -> None:
    if not condition:
        raise _invalid(path)


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 1 << 62


def _is_progress(progress: object) -> bool:
    match progress:
        case {"epoch": epoch, "batch": batch, "loss": float(), "scores": [*scores], **others}:
            counted = _is_count(epoch) and _is_count(batch)
            return counted and not others and all(type(score) in (int, float) for score in scores)
    return False


def _fit(arrays: Mapping[str, Array], weights: Mapping[str, Array]) -> bool:
    return all(
        name in weights
        and (array.shape, array.dtype) == (weights[name].shape, weights[name].dtype)
        and np.isfinite(array).all()
        for name, array in arrays.items()
    )


def _are_ids(array: Array, dtype: type, size: int, end: int) -> bool:
    typed = array.shape == (size,) and array.dtype == dtype
    return typed and bool(((array >= 0) & (array < end)).all())


def lineage(parent: Model | None) -> str:
    """The checksum of the parent model's weights, or "" if there is no parent."""
    return container.checksum(parent.parameters) if parent else ""
