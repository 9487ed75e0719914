"""Checkpoints: named groups of arrays at full precision, tied to one training run."""

import dataclasses
import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from srcy.errors import SrcyError
from srcy.model import container
from srcy.model.arrays import Array
from srcy.model.config import Config
from srcy.model.model import Model

Groups = dict[str, dict[str, Array]]


class OtherRunError(SrcyError):
    """The checkpoint is sound, but of other data or settings."""


def fingerprint(config: Config, *data: str) -> str:
    """Stands for a run. Only settings that differ from their defaults count, so that a later
    release can add a setting and still resume."""
    changed = {
        field.name: value
        for field in dataclasses.fields(config)
        if (value := getattr(config, field.name)) != field.default and field.name != "threads"
    }
    return hashlib.sha256(json.dumps([changed, data], sort_keys=True).encode()).hexdigest()


def save(
    path: Path, run: str, header: Mapping[str, Any], groups: Mapping[str, Mapping[str, Array]]
) -> None:
    arrays = {f"{group}/{name}": a for group, own in groups.items() for name, a in own.items()}
    container.write(path, container.pack("checkpoint", {**header, "run": run}, arrays))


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


def lineage(parent: Model | None) -> str:
    """Stands for the model that a run starts from."""
    return container.checksum(parent.parameters) if parent else ""
