"""The fuzz target for the model loader, and through it the engine.

A random change to a file only ever meets the checksum. So the input is read as a list of changes
to the contents of a fixture, which is then packed with a right checksum.
"""

import functools
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

import srcy
from srcy.model import container, file
from srcy.model.architecture import shapes
from srcy.model.config import Config
from srcy.model.vocabulary import Vocabulary
from srcy.sentence.checks import check_tree
from tests.fuzz.choices import Choices, change_json
from tests.fuzz.readers import check_sentences
from tests.small import FIXTURES

KEYWORDS = []
MODELS = sorted(FIXTURES.glob("format-*/*.srcy"))
_STRINGS = [
    *("", " ", "_", "a", "\t", "a\nb", "\r", "\0", "\u2028", "\ud800", "(", ")", "#", "é", "中"),
    *("root", "TOP", "TOP TOP", "S  S", "ROOT", "-NONE-", "(word)", "x" * 101, "S " * 300),
    *(
        "keep\t\t",
        "upper\ts\t\n",
        "lower\t",
        "relu",
        "cube",
        "tanh",
        "lstm",
        "flat",
        "hierarchical",
    ),
    *("0.word", "-99.word +99.word 0.tag", "0.word " * 64, "s0.word", "q7.word s7.tag s7.label"),
    *("s0" + ".left" * 40 + ".word", "s1.only.last.word s0.first.label", "s0.left2.right2.word"),
]
_WEIGHTS = [0, 1, 2, -1, 255, 1e-7, 65504, -65504, 1e5, 3e38, math.nan, -math.inf]
_TYPES = ["u1", "i4", "i8", "f2", "f4", "f8", "bool"]
_LARGEST_FITTED = 200_000
_TEXT = "The dogs don't chase É's kite (du, gonna). Run!\n\nA"
_WORDS = [["The", "cat", "chases", "a", "new", "kite", "from", "Oslo", "."], ["Thanks"], ["é", "("]]


def loader_seeds(folder: Path) -> list[bytes]:
    random = np.random.default_rng(0)
    return [
        bytes([model, 1 + change % 3, change]) + random.bytes(40)
        for model in range(len(MODELS))
        for change in range(8)
    ]


def loader(data: bytes, folder: Path) -> None:
    """Loading raises SrcyError, or gives a parser with valid output that saves and loads again."""
    try:
        model = file.from_bytes(_changed(Choices(data, _STRINGS)))
    except srcy.SrcyError as error:
        assert len(str(error).encode()) < 1000 and "\n" not in str(error)
        return
    parses = {"dependencies", "constituents"} & set(model.layers)
    parser = srcy.Parser(model, [*model.layers, "confidence"] if parses else None)
    sentences = list(parser.parse_many(_WORDS))
    sentences.append(parser.parse(["Dogs", "bark"], upos=["NOUN", "_"], xpos=["?", "VBP"]))
    if model.tokenizer:
        sentences += parser(_TEXT)
    check_sentences(sentences)
    for sentence in sentences:
        json.dumps(sentence.to_dict(), allow_nan=False)
        assert all(0 <= confidence <= 1 for confidence in sentence.confidences or ())
        if sentence.heads:
            check_tree(sentence)
            assert sentence.deprels.count("root") == (
                sentence.deprels[sentence.heads.index(0)] == "root"
            )
    file.from_bytes(file.to_bytes(model))


def _changed(choices: Choices) -> bytes:
    header, arrays = container.unpack("model", _contents(choices.of(MODELS)), "the fixture")
    raw_changes = 0
    for _ in range(choices.byte() % 8):
        change = choices.byte() % 8
        if change < 5:
            part = ("config", "config", "vocabulary", "vocabulary", None)[change]
            change_json(header.get(part, header), choices)
        elif change < 7 and arrays:
            _change_array(arrays, choices)
        else:
            raw_changes += 1
    if choices.byte() < 224:
        _fit_arrays(header, arrays)
    data = container.pack("model", header, arrays)
    for _ in range(raw_changes):
        data = _change_index(data, choices)
    return data


@functools.cache
def _contents(path: Path) -> bytes:
    return path.read_bytes()


def _change_array(arrays: dict[str, Any], choices: Choices) -> None:
    name = choices.of(sorted(arrays))
    array = arrays[name]
    with np.errstate(all="ignore"):
        weight = np.array(choices.of(_WEIGHTS)).astype(array.dtype)
        match choices.byte() % 8:
            case 0 | 1:
                array.reshape(-1)[choices.byte() :: choices.byte() + 1] = weight
            case 2:
                for values in arrays.values():
                    if values.dtype.kind == "f":
                        values[...] = np.sign(values) * weight
            case 3:
                arrays[name] = array.astype(choices.of(_TYPES))
            case 4:
                arrays[name] = np.resize(array, (choices.byte(), *array.shape[1:]))
            case 5:
                arrays[name] = choices.of([array.T, array[None], array.ravel()]).copy()
            case 6:
                arrays[choices.of(["a", "tokenizer.a", "\n", "a" * 2000])] = array.copy()
            case _:
                del arrays[name]


def _fit_arrays(header: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Give the weights the shapes that a changed header calls for, so that the model may load."""
    try:
        wanted = shapes(Config(**header["config"]), Vocabulary.from_json(header["vocabulary"]))
    except Exception:  # the loader will meet the same, and must turn it into a SrcyError
        return
    if sum(map(math.prod, wanted.values())) <= _LARGEST_FITTED:
        for name in [name for name in arrays if not name.startswith("tokenizer.")]:
            if name not in wanted:
                del arrays[name]
        for name, shape in wanted.items():
            arrays[name] = np.resize(arrays.get(name, np.float32([0.5, -1, 0.25])), shape)


def _change_index(data: bytes, choices: Choices) -> bytes:
    """Change what safetensors puts before the tensors, which the checksum does not cover."""
    end = 8 + int.from_bytes(data[:8], "little")
    try:
        index = json.loads(data[8:end])
        index["__metadata__"]["srcy"] = json.loads(index["__metadata__"]["srcy"])
    except (ValueError, KeyError, TypeError):  # an earlier change has broken it
        return data[: choices.byte() * len(data) // 256]
    metadata = index["__metadata__"]
    change_json(choices.of([index, metadata]), choices)
    if isinstance(metadata.get("srcy"), dict):
        metadata["srcy"] = json.dumps(metadata["srcy"])
    text = json.dumps(index).encode()
    return len(text).to_bytes(8, "little") + text + data[end:]
