"""The container of model files and checkpoints: safetensors, with a version and a checksum.

The arrays are tensors, and one more tensor holds a JSON header. The metadata has a single key,
because several would be written in a varying order.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from srcy.errors import SrcyError
from srcy.formats.streams import atomic_file
from srcy.model.arrays import Array

FORMAT_VERSION = 1
_HEADER = "header"
_KEY = "srcy"

Contents = tuple[dict[str, Any], dict[str, Array]]


def pack(kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    # safetensors would store a strided array wrongly, without an error.
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    text = json.dumps(header, separators=(",", ":"))
    tensors[_HEADER] = np.frombuffer(text.encode(), np.uint8)
    stamp = {"kind": kind, "version": FORMAT_VERSION, "sha256": checksum(tensors)}
    return safetensors.numpy.save(tensors, {_KEY: json.dumps(stamp)})


def unpack(kind: str, data: bytes, source: str) -> Contents:
    try:
        # safetensors reads metadata only from a path. It lies after an 8-byte length.
        size = int.from_bytes(data[:8], "little")
        stamp = json.loads(json.loads(data[8 : 8 + size])["__metadata__"][_KEY])
        if stamp["kind"] != kind:
            raise SrcyError(f"{source} is a srcy {stamp['kind']}, not a {kind}")
        if stamp["version"] != FORMAT_VERSION:
            raise SrcyError(
                f"{source} has format version {stamp['version']}, and this srcy reads up to "
                f"{FORMAT_VERSION}: upgrade srcy"
            )
        tensors = safetensors.numpy.load(data)
        if checksum(tensors) != stamp["sha256"]:
            raise SrcyError(f"{source} is damaged: its checksum is wrong. Copy it again.")
        return dict(json.loads(tensors.pop(_HEADER).tobytes())), tensors
    except (SafetensorError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise SrcyError(f"{source} is not a srcy {kind}, or is cut short") from error


def write(path: str | os.PathLike[str], data: bytes) -> None:
    with atomic_file(path, compress=False) as file:
        file.write(data)


def read(kind: str, path: str | os.PathLike[str]) -> Contents:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise SrcyError(f"cannot read the {kind} {path}: {error.strerror}") from error
    return unpack(kind, data, os.fspath(path))


def checksum(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        array = np.ascontiguousarray(arrays[name])
        digest.update(f"{name} {array.dtype.name} {array.shape}\n".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
