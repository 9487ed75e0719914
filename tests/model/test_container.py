import json
import os
import sys
import tracemalloc

import numpy as np
import pytest

import srcy
from srcy.model import container

DATA = container.pack("model", {}, {"a": np.arange(6, dtype=np.float32).reshape(2, 3)})
END = 8 + int.from_bytes(DATA[:8], "little")


def with_index(change):
    index = json.loads(DATA[8:END])
    change(index)
    text = json.dumps(index).encode()
    return len(text).to_bytes(8, "little") + text + DATA[END:]


def with_stamp(**fields):
    def change(index):
        index["__metadata__"]["srcy"] = json.dumps(
            json.loads(index["__metadata__"]["srcy"]) | fields
        )

    return with_index(change)


def claiming(header_bytes, other_bytes):
    def change(index):
        end = header_bytes + other_bytes
        index["header"].update(shape=[header_bytes], data_offsets=[0, header_bytes])
        index["a"].update(dtype="U8", shape=[other_bytes], data_offsets=[header_bytes, end])

    return with_index(change)


REFUSED = {
    "empty": (b"", "not a srcy model"),
    "a Git LFS pointer": (b"version https://git-lfs.github.com/spec/v1\n", "not a srcy model"),
    "another's safetensors": (with_index(lambda i: i.pop("__metadata__")), "not a srcy model"),
    "cut short": (DATA[:-1], "cut short"),
    "added to": (DATA + b"\n", "bytes added"),
    "altered": (DATA[:END] + b"\1" + DATA[END + 1 :], "checksum"),
    "reshaped": (with_index(lambda i: i["a"].update(shape=[3, 2])), "checksum"),
    "no header": (with_index(lambda i: i.update(b=i.pop("header"))), "not a srcy model"),
    "overlapping": (with_index(lambda i: i.update(b=i["a"])), "not a srcy model"),
    "negative": (with_index(lambda i: i["a"].update(shape=[-2, -3])), "not a srcy model"),
    "unknown type": (with_index(lambda i: i["a"].update(dtype="BF16")), "not a srcy model"),
    "newer": (with_stamp(version=9, kind="new"), r"format version 9.*upgrade"),
    "no version": (with_stamp(version="1"), "not a srcy model"),
    "checkpoint": (with_stamp(kind="checkpoint"), "is a srcy checkpoint, not a model"),
    "large": (claiming(2, 5 << 30), "limit is 4 GiB"),
    "large header": (claiming(300 << 20, 1), "256 MiB"),
    "claims gigabytes": (claiming(2, 3 << 30), "cut short"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_faulty_file_is_named_and_refused_in_little_memory(tmp_path, fault):
    data, message = REFUSED[fault]
    path = tmp_path / "faulty.srcy"
    path.write_bytes(data)
    tracemalloc.start()
    try:
        with pytest.raises(srcy.SrcyError, match=rf"faulty\.srcy.*{message}"):
            container.read("model", path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_folder_is_not_a_model(tmp_path):
    with pytest.raises(srcy.SrcyError, match="cannot read the model"):
        srcy.load(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev")
def test_an_endless_file_is_refused_and_a_pipe_is_read():
    with pytest.raises(srcy.SrcyError, match="not a srcy model"):
        srcy.load("/dev/zero")

    def through_pipe(data):
        source, sink = os.pipe()
        os.write(sink, data)
        os.close(sink)
        try:
            return container.read("model", f"/dev/fd/{source}")
        finally:
            os.close(source)

    assert through_pipe(DATA)[1]["a"][1, 2] == 5
    with pytest.raises(srcy.SrcyError, match="cut short"):
        through_pipe(DATA[:-1])


def test_deep_json_is_refused(monkeypatch):
    dumps, deep = json.dumps, '{"b":' + "[" * 100_000 + "]" * 100_000 + "}"
    monkeypatch.setattr(json, "dumps", lambda value, **options: deep if options else dumps(value))
    with pytest.raises(srcy.SrcyError, match="not a srcy model"):
        container.unpack("model", container.pack("model", {}, {}), "x")


@pytest.mark.parametrize(
    "word", ["[" * 100, '"[{' * 100, '\\"[\\\\' * 100, "\ud83d" + "\ude00", "é"]
)
def test_any_word_comes_back_from_the_header(word):
    header = {"words": [word, word]}
    assert container.unpack("model", container.pack("model", header, {}), "x")[0] == header


def test_what_could_not_be_read_is_not_written(monkeypatch):
    monkeypatch.setattr(container, "MAX_HEADER_BYTES", 10)
    with pytest.raises(srcy.SrcyError, match="too large"):
        container.pack("model", {"words": ["a", "b"]}, {})


def test_a_transposed_array_is_stored_correctly():
    array = np.arange(6).reshape(2, 3).T
    _, arrays = container.unpack("model", container.pack("model", {}, {"a": array}), "x")
    assert np.array_equal(arrays["a"], array)
