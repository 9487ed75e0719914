import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.model import container, file
from srcy.model.presets import PRESETS


@pytest.fixture(scope="module")
def data(trained):
    return file.to_bytes(trained("fast")._model)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_model_comes_back_whole(trained, tmp_path, preset):
    parser, path = trained(preset), tmp_path / "model.srcy"
    parser.save(path)
    loaded = srcy.load(path)
    for name, array in parser._model.parameters.items():
        assert np.array_equal(loaded._model.parameters[name], array)
    assert file.to_bytes(loaded._model) == path.read_bytes()
    assert loaded.parse(["The", "new", "cat", "ran"]) == parser.parse(["The", "new", "cat", "ran"])
    assert safetensors.numpy.load_file(path)["tokens.words"].dtype == np.float16


def test_weights_too_large_for_float16_stay_float32():
    assert file.narrow(np.array([[1e6]], np.float32)).dtype == np.float32


def test_a_transposed_array_is_stored_correctly():
    array = np.arange(6).reshape(2, 3).T
    _, arrays = container.unpack("model", container.pack("model", {}, {"a": array}), "x")
    assert np.array_equal(arrays["a"], array)


@given(st.data())
def test_a_cut_or_altered_file_is_refused(data, draw):
    at = draw.draw(st.integers(0, len(data) - 1))
    for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]):
        with pytest.raises(srcy.SrcyError):
            file.from_bytes(damaged)


def test_a_newer_format_asks_for_an_upgrade(data):
    newer = data.replace(b'\\"version\\": 1', b'\\"version\\": 2')
    with pytest.raises(srcy.SrcyError, match=r"format version 2.*upgrade"):
        file.from_bytes(newer)


DAMAGE = {
    "shape": lambda header, arrays: arrays.update({"tagger.bias": np.zeros(2, np.float32)}),
    "type": lambda header, arrays: arrays.update(
        {"tagger.bias": arrays["tagger.bias"].astype(int)}
    ),
    "nan": lambda header, arrays: arrays.update({"tagger.bias": arrays["tagger.bias"] * np.nan}),
    "missing": lambda header, arrays: arrays.pop("tokens.words"),
    "action type": lambda header, arrays: header["vocabulary"]["dependencies"][-1].__setitem__(
        0, 40
    ),
    "no shift": lambda header, arrays: header["vocabulary"]["constituents"][0].__setitem__(0, 1),
    "more words": lambda header, arrays: header["vocabulary"]["words"].append("x"),
    "rule": lambda header, arrays: header["vocabulary"]["lemma_rules"][0].__setitem__(1, "?"),
    "template": lambda header, arrays: header["config"].update(dependency_features="s99.word"),
    "no networks": lambda header, arrays: header["config"].update(tagger_features=""),
    "size": lambda header, arrays: header["config"].update(table_megabytes=1 << 40),
    "header": lambda header, arrays: header.update(vocabulary=[]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_with_a_right_checksum_and_wrong_contents_is_refused(data, damage):
    header, arrays = container.unpack("model", data, "x")
    DAMAGE[damage](header, arrays)
    with pytest.raises(srcy.SrcyError, match="not a valid model"):
        file.from_bytes(container.pack("model", header, arrays))


def test_a_missing_model_names_the_bundled_ones(tmp_path):
    with pytest.raises(srcy.SrcyError, match="en-fast, en-accurate"):
        srcy.load(tmp_path / "nothing")
