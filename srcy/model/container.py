"""The container of model files and checkpoints: safetensors, with a version and a checksum.

The arrays are tensors, and one more tensor holds a JSON header, which from format 3 is compressed
with Zstandard. The metadata has a single key, because several would be written in a varying order.
"""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from srcy.errors import SrcyError
from srcy.formats.streams import atomic_file, zstd
from srcy.model.arrays import Array

FORMAT_VERSION = 3
# A checkpoint holds the weights, the best weights so far, and two sums for each.
MAX_BYTES = {"model": 4 << 30, "checkpoint": 16 << 30}
MAX_HEADER_BYTES = 256 << 20
_MAX_INDEX_BYTES = 1 << 20
_HEADER = "header"
_LEVEL = 7
_KEY = "srcy"
_TYPES = ("U8", "I8", "I32", "I64", "F16", "F32")
_DAMAGE = (
    *(ValueError, LookupError, TypeError, RecursionError),
    *(safetensors.SafetensorError, zstd.ZstdError),
)

Contents = tuple[dict[str, Any], dict[str, Array]]


def pack(kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    # safetensors would store a strided array wrongly, without an error.
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    # Escaped, two lone surrogates in a row would come back as one character.
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False)
    tensors[_HEADER] = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    _check_sizes(kind, {name: array.nbytes for name, array in tensors.items()}, f"the {kind}")
    tensors[_HEADER] = np.frombuffer(zstd.compress(tensors[_HEADER].data, _LEVEL), np.uint8)
    stamp = {"kind": kind, "version": FORMAT_VERSION, "sha256": checksum(tensors)}
    return safetensors.numpy.save(tensors, {_KEY: json.dumps(stamp)})


def unpack(kind: str, data: bytes, source: str) -> Contents:
    return _unpack(kind, io.BytesIO(data), source)


def write(path: str | os.PathLike[str], data: bytes) -> None:
    with atomic_file(path, compress=False) as file:
        file.write(data)


def read(kind: str, path: str | os.PathLike[str]) -> Contents:
    try:
        with Path(path).open("rb") as stream:
            return _unpack(kind, stream, os.fspath(path))
    except OSError as error:
        raise SrcyError(f"cannot read the {kind} {path}: {error.strerror}") from error


def _unpack(kind: str, stream: io.BufferedIOBase, source: str) -> Contents:
    try:
        prefix = stream.read(8)
        if (index_size := int.from_bytes(prefix, "little")) > _MAX_INDEX_BYTES:
            raise ValueError("the index is too long")
        # The index says whether to read on, and how far. safetensors then checks all of it.
        index = _json_object(opening := stream.read(index_size))
        stamp = _json_object(str.encode(index.pop("__metadata__")[_KEY]))
        _check_stamp(kind, stamp, source)
        sizes = {name: t["data_offsets"][1] - t["data_offsets"][0] for name, t in index.items()}
        _check_sizes(kind, sizes, source)
        blocks = islice(iter(partial(stream.read, 1 << 20), b""), (sum(sizes.values()) >> 20) + 1)
        tensors = safetensors.numpy.load(b"".join([prefix, opening, *blocks]))
        if any(t["dtype"] not in _TYPES or len(t["shape"]) > 4 for t in index.values()):
            raise ValueError("no model has such a tensor")
        if checksum(tensors) != stamp["sha256"]:
            raise SrcyError(f"{source} is damaged: its checksum is wrong. Copy it again.")
        if not (header := tensors.pop(_HEADER).tobytes()).startswith(b"{"):
            header = zstd.ZstdDecompressor().decompress(header, MAX_HEADER_BYTES)
        return _json_object(header), tensors
    except _DAMAGE as error:
        raise SrcyError(
            f"{source} is not a srcy {kind}, or is cut short, or has bytes added"
        ) from error


def _check_stamp(kind: str, stamp: dict[str, Any], source: str) -> None:
    version = stamp["version"]
    if type(version) is not int or not 0 < version < 1 << 32:
        raise ValueError("there is no such version")
    if version > FORMAT_VERSION:
        raise SrcyError(
            f"{source} has format version {version}, and this srcy reads up to "
            f"{FORMAT_VERSION}: upgrade srcy"
        )
    if stamp["kind"] not in MAX_BYTES:
        raise ValueError("there is no such kind")
    if stamp["kind"] != kind:
        raise SrcyError(f"{source} is a srcy {stamp['kind']}, not a {kind}")


def _check_sizes(kind: str, sizes: Mapping[str, int], source: str) -> None:
    if sum(sizes.values()) > MAX_BYTES[kind]:
        raise SrcyError(f"{source} is too large: the limit is {MAX_BYTES[kind] >> 30} GiB")
    if sizes[_HEADER] > MAX_HEADER_BYTES:
        raise SrcyError(
            f"{source} is too large: its words, labels and lemmas may take "
            f"{MAX_HEADER_BYTES >> 20} MiB"
        )


def _json_object(text: bytes) -> dict[str, Any]:
    value = json.loads(text.decode("utf-8", "surrogatepass"))
    if not isinstance(value, dict):
        raise TypeError("the JSON is not an object")
    return value


def checksum(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name in sorted(arrays):
        array = np.ascontiguousarray(arrays[name])
        digest.update(f"{name} {array.dtype.name} {array.shape}\n".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
