"""Models to and from bytes. A file is checked in full before any compiled code sees it."""

import dataclasses
import hashlib
import os
from pathlib import Path

import numpy as np

from srcy.errors import SrcyError
from srcy.model import calibration, container, packages, scores
from srcy.model.architecture import shapes
from srcy.model.arrays import Array
from srcy.model.config import Config
from srcy.model.enhancement import Enhancement
from srcy.model.functions import FunctionModel
from srcy.model.model import PRECISIONS, Model
from srcy.model.parameters import Parameters
from srcy.model.quantization import MAX_WEIGHT, can_overflow, halved, in_range, scale_axis
from srcy.model.restrictions import Restrictions
from srcy.model.tokenizer import TokenizerModel
from srcy.model.vocabulary import Vocabulary

BUNDLED = ("en-fast", "en-accurate")
DEFAULT_MODEL = "en-accurate"
_BUNDLED_FOLDER = Path(__file__).parent.parent / "bundled"
_TOKENIZER = "tokenizer."
_FUNCTIONS = "functions."
_ENHANCED = "enhanced."
_SCALES = ".scales"


def to_bytes(model: Model) -> bytes:
    arrays = {name: model.parameters.stored(name) for name in model.parameters}
    if model.tokenizer:
        arrays |= {_TOKENIZER + name: array for name, array in model.tokenizer.arrays.items()}
    if model.functions:
        arrays |= {_FUNCTIONS + name: array for name, array in model.functions.arrays.items()}
    if model.enhancement:
        arrays |= {_ENHANCED + name: array for name, array in model.enhancement.arrays.items()}
    header = {
        "config": dataclasses.asdict(model.config),
        "vocabulary": model.vocabulary.to_json(),
        "tokenizer": model.tokenizer and model.tokenizer.settings,
        "calibration": model.calibration,
        "precision": model.precision,
        "restrictions": model.restrictions.to_json(),
        "scores": model.scores,
        "functions": model.functions and model.functions.settings,
        "enhanced": model.enhancement and model.enhancement.labels,
    }
    stored = {name: halved(array, name.startswith(_TOKENIZER)) for name, array in arrays.items()}
    stored |= {name + _SCALES: scales for name, scales in model.parameters.scales.items()}
    return container.pack("model", header, stored)


def checksum(model: Model) -> str:
    """A hash of everything that a model's results depend on."""
    return hashlib.sha256(to_bytes(model) + b"%d" % model.beam).hexdigest()


def from_bytes(data: bytes) -> Model:
    return _model(container.unpack("model", data, "the model"), "the model")


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    """The path of a bundled model, or else of a file, or else of a package's model. Folders are
    ignored."""
    if name_or_path in BUNDLED:
        return _BUNDLED_FOLDER / f"{name_or_path}.srcy"
    path = Path(name_or_path)
    if os.path.lexists(path) and not path.is_dir():
        return path
    installed = packages.installed()
    if name_or_path in installed:
        return packages.model_file(name_or_path)
    if name_or_path in packages.OFFERED:
        advice = packages.install_advice(name_or_path)
        raise SrcyError(f"the model {name_or_path} is not installed: {advice}")
    if os.path.lexists(path):
        return path
    names = ", ".join(dict.fromkeys([*BUNDLED, *installed]))
    raise SrcyError(
        f"there is no model {path}: give a file, or one of {names}. `srcy models` lists more"
    )


def load_model(name_or_path: str | os.PathLike[str]) -> Model:
    return _model(container.read("model", locate(name_or_path)), os.fspath(name_or_path))


def _model(contents: container.Contents, source: str) -> Model:
    header, stored = contents
    try:
        functions = enhancement = None
        if header.get("functions") is not None:
            functions = FunctionModel(_taken(stored, _FUNCTIONS), header["functions"])
        if header.get("enhanced") is not None:
            enhancement = Enhancement(_taken(stored, _ENHANCED), header["enhanced"])
        quantized = [name for name, array in stored.items() if array.dtype == np.int8]
        scales = {name: stored.pop(name + _SCALES) for name in quantized}
        for name in quantized:
            _check_scales(name, stored[name], scales[name])
        arrays = {name: _widen(name, stored.pop(name)) for name in list(stored)}
        weights = {name: a for name, a in arrays.items() if not name.startswith(_TOKENIZER)}
        config = Config(**header["config"])
        vocabulary = Vocabulary.from_json(header["vocabulary"])
        _check_weights(weights, shapes(config, vocabulary))
        precision = header.get("precision", "float32")  # format 1 has no other
        if precision not in PRECISIONS:
            raise ValueError("its precision is unknown")
        if (scales or precision == "int8") and set(scales) != set(filter(scale_axis, weights)):
            raise ValueError("only some of its weights are int8")
        restrictions = Restrictions.from_json(header.get("restrictions", {}))
        fitted = calibration.from_json(header.get("calibration", {}))
        recorded = scores.from_json(header.get("scores", {}))
        tokenizer_arrays = {
            n.removeprefix(_TOKENIZER): a for n, a in arrays.items() if n not in weights
        }
        tokenizer = None
        if tokenizer_arrays or header["tokenizer"] is not None:
            tokenizer = TokenizerModel(tokenizer_arrays, header["tokenizer"])
    except (SrcyError, ValueError, TypeError, KeyError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        # The cause may quote the file, which can hold anything.
        quoted = "".join(c if c.isprintable() else "?" for c in cause[:200])
        raise SrcyError(f"{source} is not a valid model: {quoted}") from error
    return Model(
        config,
        vocabulary,
        Parameters(weights, scales),
        tokenizer=tokenizer,
        calibration=fitted,
        precision=precision,
        restrictions=restrictions,
        scores=recorded,
        functions=functions,
        enhancement=enhancement,
        beam=config.beam,
    )


def _taken(stored: dict[str, Array], prefix: str) -> dict[str, Array]:
    names = [name for name in stored if name.startswith(prefix)]
    return {name.removeprefix(prefix): stored.pop(name) for name in names}


def _check_scales(name: str, weights: Array, scales: Array) -> None:
    shape = list(weights.shape)
    if (axis := scale_axis(name)) is None or len(shape) < 2 or not weights.size:
        raise ValueError(f"{name} cannot be int8")
    shape[axis] = 1
    if list(scales.shape) != shape or scales.dtype != np.float32:
        raise ValueError(f"the scales of {name} should be floats of shape {tuple(shape)}")
    if not 1e-13 < scales.min() <= scales.max() <= MAX_WEIGHT or can_overflow(name, weights):
        raise ValueError(f"{name} or its scales are out of range")
    if not in_range(np.abs(weights, dtype=np.int16).max(axis, keepdims=True) * scales):
        raise ValueError(f"{name} holds a number larger than {MAX_WEIGHT:,}")


def _widen(name: str, array: Array) -> Array:
    """The array with float32 for float16, if its values are in range."""
    if not in_range(array):
        raise ValueError(f"{name} holds NaN, or a number larger than {MAX_WEIGHT:,}")
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _check_weights(weights: dict[str, Array], expected: dict[str, tuple[int, ...]]) -> None:
    if odd := weights.keys() ^ expected.keys():
        raise ValueError(f"the array {min(odd)} is missing or does not belong")
    for name, array in weights.items():
        if array.shape != expected[name] or array.dtype not in (np.float32, np.int8):
            raise ValueError(f"{name} should be floats of shape {expected[name]}")
