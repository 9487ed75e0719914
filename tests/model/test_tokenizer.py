import copy
import json

import numpy as np
import pytest

from srcy.errors import SrcyError
from srcy.model.tokenizer import TokenizerModel
from tests.marked_text import chinese_model, english_model, spanish_model

NAMES = ["joinable", "breakable", "joins", "multiwords", "gate"]
NAMES += ["vocabulary", "embeddings", "hidden", "biases", "output"]


def test_a_model_survives_float16_and_json():
    model = english_model()
    assert json.loads(json.dumps(model.settings)) == model.settings
    for array in model.arrays.values():
        assert not array.flags.writeable
        assert array.dtype != np.float32 or (array.astype(np.float16) == array).all()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "damage", [lambda a: a[:-1], lambda a: a[None], lambda a: a.astype(np.float64), len]
)
def test_a_wrong_array_is_refused(name, damage):
    model = english_model()
    with pytest.raises(SrcyError, match="damaged"):
        TokenizerModel({**model.arrays, name: damage(model.arrays[name])}, model.settings)


@pytest.mark.parametrize(("name", "value"), [("gate", np.nan), ("hidden", np.inf), ("joinable", 2)])
def test_a_value_out_of_range_is_refused(name, value):
    model = english_model()
    array = model.arrays[name].copy()
    array.flat[0] = value
    with pytest.raises(SrcyError, match=name):
        TokenizerModel({**model.arrays, name: array}, model.settings)


@pytest.mark.parametrize(
    ("table", "rule"),
    [
        ("forms", None),
        ("forms", {"words": [], "separate": False, "ambiguous": False}),
        ("forms", {"words": ["a"] * 9, "separate": False, "ambiguous": False}),
        ("forms", {"words": ["a", "\t"], "separate": False, "ambiguous": False}),
        ("forms", {"words": ["x", "y"], "separate": True, "ambiguous": False}),
        ("suffixes", {"cut": 3, "separate": False}),
        ("suffixes", {"cut": -1, "separate": False}),
        ("suffixes", {"cut": 1.0, "separate": False}),
    ],
)
def test_a_malformed_rule_is_refused(table, rule):
    model = english_model()
    settings = copy.deepcopy(model.settings)
    settings[table]["ab"] = rule
    with pytest.raises(SrcyError, match="malformed"):
        TokenizerModel(model.arrays, settings)


def test_missing_parts_are_refused():
    model = english_model()
    for arrays, settings in (({}, model.settings), (model.arrays, {}), (model.arrays, None)):
        with pytest.raises(SrcyError):
            TokenizerModel(arrays, settings)


@pytest.mark.parametrize(
    ("trained", "name"),
    [(chinese_model, name) for name in ("positions", "tokens", "listed")]
    + [(spanish_model, name) for name in ("readings", "stems")],
)
def test_the_arrays_of_a_segmenter_or_a_ranker_are_checked(trained, name):
    model = trained()
    others = {other: array for other, array in model.arrays.items() if other != name}
    array = model.arrays[name]
    damaged = [array[None], array.astype(np.int64)]
    damaged += [array[:0], array[:3], array[:-1]] if name in ("positions", "readings") else []
    for arrays in (others, *(others | {name: wrong} for wrong in damaged)):
        with pytest.raises(SrcyError, match="damaged"):
            TokenizerModel(arrays, model.settings)


@pytest.mark.parametrize(
    "rule",
    [
        None,
        ["a"],
        ["", " a"],
        ["a", "a"],
        ["a", " "],
        ["a", "a "],
        ["a", "  a"],
        ["a", " " + "a" * 20],
    ],
)
def test_a_malformed_affix_rule_is_refused(rule):
    model = spanish_model()
    settings = copy.deepcopy(model.settings)
    settings["affixes"]["suffixes"].append(rule)
    with pytest.raises(SrcyError, match="malformed"):
        TokenizerModel(model.arrays, settings)
