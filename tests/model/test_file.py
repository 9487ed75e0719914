import builtins
import io
import pickle

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

import srcy
from srcy.model import container, file
from srcy.model.presets import PRESETS
from tests.small import CONLLU, FIXTURES, SIZES, mixed


@pytest.fixture(scope="module")
def data():
    return (FIXTURES / "format-1" / "accurate.srcy").read_bytes()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_model_comes_back_whole(trained, tmp_path, preset):
    parser, path = trained(preset), tmp_path / "model.srcy"
    parser.save(path)
    loaded = srcy.load(path)
    for name, array in parser._model.parameters.items():
        assert np.array_equal(loaded._model.parameters[name], array)
    assert file.to_bytes(loaded._model) == path.read_bytes()
    assert loaded.parse(["The", "new", "cat", "ran"]) == parser.parse(["The", "new", "cat", "ran"])
    stored = np.int8 if preset in ("fast", "accurate") else np.float16
    assert safetensors.numpy.load_file(path)["tokens.words"].dtype == stored


def test_every_finite_float16_is_widened_exactly():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    finite = halves[np.isfinite(halves)].reshape(2, -1)
    assert file._widen("a", finite).tobytes() == finite.astype(np.float32).tobytes()


@given(st.data())
def test_a_cut_or_altered_file_is_refused(data, draw):
    at = draw.draw(st.integers(0, len(data) - 1))
    for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]):
        with pytest.raises(srcy.SrcyError):
            file.from_bytes(damaged)


def test_a_newer_format_asks_for_an_upgrade(data):
    newer = data.replace(b'\\"version\\": 1', b'\\"version\\": 9')
    with pytest.raises(srcy.SrcyError, match=r"format version 9.*upgrade"):
        file.from_bytes(newer)


def array(name, change):
    return lambda header, arrays: arrays.update({name: change(arrays[name])})


def config(**fields):
    return lambda header, arrays: header["config"].update(fields)


def vocabulary(**fields):
    return lambda header, arrays: header["vocabulary"].update(fields)


def pair(layer, at, side, value):
    return lambda header, arrays: header["vocabulary"][layer][at].__setitem__(side, value)


def many_tags(count, **fields):
    def change(header, arrays):
        tags = sorted(header["vocabulary"]["tags"] + [[0, str(n)] for n in range(count)])
        header["vocabulary"]["tags"] = tags
        header["config"].update(fields)

    return change


DAMAGE = {
    "shape": (array("tagger.bias", lambda a: a[:2]), "should be floats of shape"),
    "type": (array("tagger.bias", lambda a: a.astype(np.int32)), "should be floats"),
    "nan": (array("tagger.bias", lambda a: a * np.nan), "tagger.bias holds NaN"),
    "nan in float16": (array("tokens.words", lambda a: a * np.nan), "tokens.words holds NaN"),
    "infinity": (array("tokens.words", lambda a: np.full_like(a, -np.inf)), "larger than"),
    "huge": (array("tagger.bias", lambda a: a - 1e30), "larger than 65,504"),
    "huge in the tokenizer": (array("tokenizer.gate", lambda a: a + 1e30), "larger than"),
    "missing": (lambda header, arrays: arrays.pop("tokens.words"), "tokens.words is missing"),
    "half a tokenizer": (lambda header, arrays: header.update(tokenizer=None), "tokenizer"),
    "header": (lambda header, arrays: header.update(vocabulary=[]), ""),
    "action type": (pair("dependencies", -1, 0, 40), "lacks a type"),
    "no shift": (pair("constituents", 0, 0, 1), "lacks a type"),
    "no label": (pair("dependencies", -1, 1, ""), "cannot have the label"),
    "a second root": (pair("dependencies", -3, 1, "root"), "cannot have the label 'root'"),
    "tab": (pair("dependencies", -1, 1, "root\t1"), "holds a tab"),
    "line break": (pair("tags", -1, 1, "Z\n"), "line break"),
    "long chain": (pair("constituents", -1, 1, "S " * 20_000), "limit is 20,000"),
    "rule": (pair("lemma_rules", 0, 1, "?"), ""),
    "lemma": (vocabulary(lemmas={"NOUN\tNN": {"cat": 1}}), "expected str"),
    "more words": (lambda header, arrays: header["vocabulary"]["words"].append("x"), "shape"),
    "template": (config(dependency_features="s99.word"), "not a position"),
    "no networks": (config(tagger_features=""), "needs a tagger"),
    "escape codes": (config(**{"\x1b[2J" * 1000: 1}), r"argument '\?\[2J"),
    "word tables": (config(table_megabytes=1 << 40), "from 0 to 1024"),
    "word rows": (config(tagger_hidden=4096, tagger_features="0.word " * 64), "for each word"),
    "tag tables": (many_tags(5000, hidden=4096), "in its tables"),
    "classes": (many_tags(70_000), "limit is 65,536"),
    "weights": (config(affix_buckets=1 << 22, token_width=4096), "limit is 500,000,000"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_with_a_right_checksum_and_wrong_contents_is_refused(data, damage):
    header, arrays = container.unpack("model", data, "x")
    change, cause = DAMAGE[damage]
    change(header, arrays)
    with pytest.raises(srcy.SrcyError, match=f"not a valid model: .*{cause}"):
        file.from_bytes(container.pack("model", header, arrays))


def test_a_pickled_parser_is_checked_as_a_file_is(data):
    model = file.from_bytes(data)
    weights = model.parameters["tagger.bias"].tobytes()
    pickled = pickle.dumps(srcy.Parser(model))
    with pytest.raises(srcy.SrcyError, match="checksum"):
        pickle.loads(pickled.replace(weights, bytes(len(weights))))


def test_loading_opens_no_file_that_the_model_names(data, monkeypatch):
    header, arrays = container.unpack("model", data, "x")
    header["config"].update(head_rules="named.rules", word_vectors="named.vec")
    opened, real_open = [], io.open
    for module in (io, builtins):
        monkeypatch.setattr(
            module, "open", lambda path, *a, **k: opened.append(path) or real_open(path, *a, **k)
        )
    parser = srcy.Parser(file.from_bytes(container.pack("model", header, arrays)))
    assert parser("Dogs bark.")[0].tree.label == "S"
    assert not [path for path in opened if "named" in str(path)]


@pytest.mark.parametrize(
    ("fields", "deprel", "message"),
    [
        ({"hidden": 4096, "scorer": "lstm"}, "dep", "lower hidden"),
        ({}, "a\tb", "holds a tab"),
        ({"learning_rate": 1e9, "weight_decay": 0}, "dep", "diverged"),
    ],
)
def test_training_gives_no_model_that_would_not_load(fields, deprel, message):
    sentence = srcy.Sentence(["Go", "on"], heads=[0, 1], deprels=["root", deprel])
    with pytest.raises(srcy.SrcyError, match=message):
        srcy.train("fast", [sentence], **SIZES | {"epochs": 1} | fields)


def test_a_model_trained_on_any_words_loads_again():
    words = ["a\tb", "c\nd", "\ud83d" + "\ude00", "\uffff", "\0", "x" * 30_000]
    odd = srcy.Sentence(
        words, lemmas=words[::-1], heads=[0, 1, 1, 1, 1, 1], deprels=["top", *"(\u2028 é*"]
    )
    parser = srcy.train("fast", [odd, odd], **SIZES | {"epochs": 1})
    assert pickle.loads(pickle.dumps(parser)).parse(words) == parser.parse(words)


def test_a_missing_model_names_the_bundled_ones(tmp_path):
    with pytest.raises(srcy.SrcyError, match="en-fast, en-accurate"):
        srcy.load(tmp_path / "nothing")


def test_a_models_own_beam_is_saved_and_a_caller_can_overrule_it(cli, tmp_path):
    trained = srcy.train("fast", CONLLU, epochs=1, beam=8, **SIZES)
    trained.save(path := tmp_path / "m.srcy")
    sentences = mixed(40)
    default, wide, greedy = (
        [s.heads for s in srcy.load(path, **chosen).parse_many(sentences)]
        for chosen in ({}, {"beam": 8}, {"beam": 1})
    )
    assert [s.heads for s in trained.parse_many(sentences)] == default == wide != greedy
    parse, tokens = ("parse", "--model", path, "--from", "tokens"), map(" ".join, sentences)
    text = "\n".join(tokens)
    plain, eight, one = (cli(*parse, *b, stdin=text).out for b in ([], ["--beam=8"], ["--beam=1"]))
    assert plain == eight != one
