"""The container of model files and checkpoints: safetensors, with a version and a checksum.

The arrays are tensors, and one more tensor holds a JSON header. The metadata has a single key,
because several would be written in a varying order.
"""

import hashlib
import io
import json
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from srcy.errors import SrcyError
from srcy.formats.streams import atomic_file
from srcy.model.arrays import Array

FORMAT_VERSION = 1
# A checkpoint holds the weights, the best weights so far, and two sums for each.
MAX_BYTES = {"model": 4 << 30, "checkpoint": 16 << 30}
MAX_HEADER_BYTES = 256 << 20
_MAX_INDEX_BYTES = 1 << 20
_MAX_JSON_DEPTH = 32
_MAX_DIMENSIONS = 4
_HEADER = "header"
_KEY = "srcy"
_TYPES = {"U8": "u1", "I32": "<i4", "I64": "<i8", "F16": "<f2", "F32": "<f4"}
_ESCAPE = re.compile(rb'\\[\\"]')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))

Contents = tuple[dict[str, Any], dict[str, Array]]


class _Entry(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    shape: list[int]
    size: int  # in bytes


def pack(kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    import safetensors.numpy  # loading a model does without it

    # safetensors would store a strided array wrongly, without an error.
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    # Escaped, two lone surrogates in a row would come back as one character.
    text = json.dumps(header, separators=(",", ":"), ensure_ascii=False)
    tensors[_HEADER] = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    _check_sizes(kind, {name: array.nbytes for name, array in tensors.items()}, f"the {kind}")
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
    """safetensors' own reader would need the whole file before it could refuse any of it."""
    try:
        index_size = int.from_bytes(stream.read(8), "little")
        if index_size > _MAX_INDEX_BYTES:
            raise ValueError("the index is too long")
        index = _json_object(stream.read(index_size))
        stamp = _json_object(str.encode(index.pop("__metadata__")[_KEY]))
        _check_stamp(kind, stamp, source)
        entries = _entries(index)
        _check_sizes(kind, {entry.name: entry.size for entry in entries}, source)
        tensors = _read_tensors(stream, entries, source)
        if checksum(tensors) != stamp["sha256"]:
            raise SrcyError(f"{source} is damaged: its checksum is wrong. Copy it again.")
        return _json_object(tensors.pop(_HEADER).tobytes()), tensors
    except (ValueError, KeyError, TypeError) as error:
        raise SrcyError(f"{source} is not a srcy {kind}, or is cut short") from error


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


def _entries(index: dict[str, Any]) -> list[_Entry]:
    """The tensors in the order of their bytes, which follow each other with no gap."""
    entries = []
    end = 0
    for name, entry in sorted(index.items(), key=lambda item: item[1]["data_offsets"]):
        dtype, shape = np.dtype(_TYPES[entry["dtype"]]), entry["shape"]
        if len(shape) > _MAX_DIMENSIONS or not all(type(n) is int and n >= 0 for n in shape):
            raise ValueError("a shape is malformed")
        size = math.prod(shape) * dtype.itemsize
        if entry["data_offsets"] != [end, end + size]:
            raise ValueError("a tensor is out of place")
        entries.append(_Entry(name, dtype, shape, size))
        end += size
    return entries


def _check_sizes(kind: str, sizes: Mapping[str, int], source: str) -> None:
    if sum(sizes.values()) > MAX_BYTES[kind]:
        raise SrcyError(f"{source} is too large: the limit is {MAX_BYTES[kind] >> 30} GiB")
    if sizes[_HEADER] > MAX_HEADER_BYTES:
        raise SrcyError(
            f"{source} is too large: its words, labels and lemmas may take "
            f"{MAX_HEADER_BYTES >> 20} MiB"
        )


def _read_tensors(
    stream: io.BufferedIOBase, entries: list[_Entry], source: str
) -> dict[str, Array]:
    wrong_length = SrcyError(f"{source} is cut short, or has bytes added. Copy it again.")
    if stream.seekable():
        start = stream.tell()
        if stream.seek(0, os.SEEK_END) - start != sum(entry.size for entry in entries):
            raise wrong_length
        stream.seek(start)
    tensors = {}
    for name, dtype, shape, size in entries:
        array = tensors[name] = np.empty(shape, dtype)
        if stream.readinto(array.reshape(-1).view(np.uint8).data) != size:
            raise wrong_length
    return tensors


def _json_object(text: bytes) -> dict[str, Any]:
    # The parser recurses in C, and where the recursion limit has been raised, nothing stops it.
    marks = np.frombuffer(_ESCAPE.sub(b"", text).translate(None, _NOT_STRUCTURE), np.int8)
    places = np.flatnonzero(marks != ord('"'))
    quotes_before = places - np.arange(len(places))
    # Of the codes of the four brackets, only those of [ and { have the bit 2.
    steps = (marks[places[quotes_before % 2 == 0]] & 2) - 1
    if steps.cumsum(dtype=np.int32).max(initial=0) > _MAX_JSON_DEPTH:
        raise ValueError("the JSON is too deep")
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
