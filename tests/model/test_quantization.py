import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import srcy
from srcy._core.linalg.kernels import AVAILABLE
from srcy._core.pipeline.engine import encoded
from srcy.model import container, file
from srcy.model.assembly import Assembly
from srcy.model.presets import PRESETS
from srcy.model.quantization import with_precision
from srcy.parser import Parser, model_of, with_layers
from tests.model import exactness
from tests.small import BRACKETS, CONLLU, EN_SMALL, FIXTURES, mixed, small_corpus, untrained

OLD = FIXTURES / "format-1" / "accurate.srcy"


def run(arguments, kernels):
    environment = os.environ | {"SRCY_KERNELS": kernels}
    command = [sys.executable, *arguments]
    root = FIXTURES.parents[1]
    return subprocess.run(command, env=environment, cwd=root, capture_output=True, text=True)


def test_every_kernel_gives_the_same_bits():
    runs = [run(["-m", exactness.__name__], name) for name in AVAILABLE]
    assert [done.stderr for done in runs] == [""] * len(runs)
    assert len({done.stdout for done in runs}) == 1
    assert len(set(runs[0].stdout.split())) == 7


@pytest.mark.parametrize("name", AVAILABLE)
def test_a_lesser_kernel_can_be_forced(name):
    code = "from srcy._core.linalg.int8 import INSTRUCTIONS; print(INSTRUCTIONS)"
    assert run(["-c", code], name).stdout.strip() == name


def test_a_kernel_that_the_processor_lacks_is_refused_by_name():
    done = run(["-m", "srcy", "info"], "mmx")
    assert done.returncode == 2
    assert done.stderr.startswith("srcy: error: SRCY_KERNELS is 'mmx', and this processor runs")


@pytest.mark.parametrize(
    "model", [pytest.param(EN_SMALL, id="en-small"), "en-accurate", "kuncoro-lstm"]
)
def test_a_result_depends_on_neither_the_batch_nor_the_threads_nor_the_tables(model):
    parser, batch = exactness.load(model), exactness.sentences(2000)
    expected = exactness.results(parser.parse_many(batch))
    assert exactness.results(map(parser.parse, batch)) == expected
    backwards = parser.parse_many(batch[::-1], batch_size=7, threads=2)
    assert exactness.results(backwards)[::-1] == expected
    fewer = Parser(model_of(parser), ["dependencies", "confidence"])
    found = [(s.heads, s.confidences) for s in fewer.parse_many(batch)]
    assert found == [(s.heads, s.confidences) for s in parser.parse_many(batch)]


@pytest.mark.parametrize("preset", PRESETS)
def test_int8_gives_the_parses_of_float32_but_for_near_ties(trained, preset):
    parsers = [Parser(with_precision(model_of(trained(preset)), p)) for p in ("int8", "float32")]
    known = [sentence.words for sentence in srcy.read(CONLLU)]
    rounded, exact = (list(parser.parse_many(known)) for parser in parsers)
    assert sum(a != b for a, b in zip(rounded, exact, strict=True)) <= 1
    tags = ([tag for s in parser.parse_many(mixed(100)) for tag in s.xpos] for parser in parsers)
    assert np.mean(np.equal(*map(np.array, tags))) > 0.95


@pytest.mark.parametrize("width", [11, 32])
def test_the_int8_encoder_follows_the_float32_one(width):
    model, batch = untrained(small_corpus("accurate", encoder_width=width), spread=0.3), mixed(40)
    width = model.config.encoder_widths[-1]
    both = (Assembly(with_precision(model, p), ["tags"]) for p in ("int8", "float32"))
    rounded, exact = (encoded(parts._embedder, parts._encoder, batch) for parts in both)
    values = (rounded[:, 16 : 16 + 2 * width] - 64.0) * rounded[:, :4].view("f4")
    assert np.abs(values - exact.view("f4")).mean() < 0.06 * np.abs(exact.view("f4")).mean()


@pytest.mark.parametrize("width", [11, 32])
def test_the_table_of_the_encoders_inputs_changes_no_bit(width):
    model = untrained(small_corpus("accurate", encoder_width=width, token_width=70), spread=0.3)
    model, batch = with_precision(model, "int8"), mixed(40)
    both = [Assembly(model, ["tags"], tables=tables) for tables in (True, False)]
    tabled, computed = (encoded(parts._embedder, parts._encoder, batch) for parts in both)
    used = slice(16, 16 + 2 * model.config.encoder_widths[-1])
    assert np.array_equal(tabled[:, used], computed[:, used])
    assert len(np.unique(tabled[:, used], axis=0)) > 100


@pytest.mark.parametrize("spread", [0, 3, 1e4])
@pytest.mark.parametrize("preset", PRESETS)
def test_any_weights_give_one_whole_tree_in_int8(preset, spread):
    parser = Parser(with_precision(untrained(small_corpus(preset), 0, spread), "int8"))
    for sentence in parser.parse_many(mixed(20)):
        assert sentence.tree is None or sentence.tree.words == sentence.words
        assert sentence.heads is None or len(sentence.subtree(sentence.heads.index(0))) == len(
            sentence.words
        )


def test_only_the_papers_presets_stay_in_float32(trained):
    in_int8 = {preset for preset in PRESETS if model_of(trained(preset)).precision == "int8"}
    assert in_int8 == {"fast", "accurate"}


def test_an_old_model_stays_in_float32_unless_its_user_asks(tmp_path):
    assert model_of(srcy.load(OLD)).precision == "float32"
    asked = srcy.load(OLD, precision="int8")
    asked.save(tmp_path / "new.srcy")
    saved = srcy.load(tmp_path / "new.srcy")
    assert model_of(saved).precision == "int8"
    assert container.read("model", tmp_path / "new.srcy")[1]["tokens.words"].dtype == np.int8
    for name, array in model_of(asked).parameters.items():
        assert np.array_equal(model_of(saved).parameters[name], array)


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_pickle_keeps_its_precision(trained, precision):
    parser = Parser(with_precision(model_of(trained("fast")), precision))
    assert model_of(pickle.loads(pickle.dumps(parser))).precision == precision


def test_an_unknown_precision_is_refused():
    with pytest.raises(srcy.SrcyError, match="no precision 'int4': use int8 or float32"):
        srcy.load(OLD, precision="int4")


def test_an_int8_model_can_be_fine_tuned(trained):
    parent = trained("accurate")
    child = srcy.train(None, [CONLLU, BRACKETS], init=parent, epochs=1, learning_rate=1e-3)
    before, after = (model_of(p).parameters["encoder.0.inputs"] for p in (parent, child))
    assert model_of(child).precision == "int8"
    assert 0 < np.abs(after - before).mean() < 0.1 * np.abs(before).mean()


DAMAGE = {
    "no scales": (lambda a: a.pop("tagger.words.slots.scales"), "is missing"),
    "one scale": (lambda a: a.update({"tokens.words.scales": np.ones((1, 1), "f4")}), "shape"),
    "a zero scale": (lambda a: a["encoder.0.inputs.scales"].fill(0), "out of range"),
    "a huge scale": (lambda a: a["tokens.words.scales"].fill(1000), "larger than"),
    "a NaN scale": (lambda a: a["tokens.words.scales"].fill(np.nan), "out of range"),
    "sums that overflow": (lambda a: a["encoder.1.inputs"].fill(127), "out of range"),
    "a matrix in floats": (
        lambda a: a.update({"tokens.words": a["tokens.words"] * a.pop("tokens.words.scales")}),
        "only some",
    ),
}


@pytest.mark.parametrize("fault", DAMAGE)
def test_damaged_int8_weights_are_refused(trained, fault):
    damage, message = DAMAGE[fault]
    header, arrays = container.unpack("model", file.to_bytes(model_of(trained("accurate"))), "")
    damage(arrays)
    with pytest.raises(srcy.SrcyError, match=message):
        file.from_bytes(container.pack("model", header, arrays))


def test_parsers_for_other_layers_share_tables_and_give_their_own_results(trained):
    whole, batch = trained("fast"), mixed(20)
    for layers in (["tags"], ["lemmas", "constituents"], ["dependencies", "confidence"]):
        shared, alone = with_layers(whole, layers), Parser(model_of(whole), layers)
        assert shared._annotator._built[1] is whole._annotator._built[1]
        assert exactness.results(shared.parse_many(batch)) == exactness.results(
            alone.parse_many(batch)
        )


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_int8_weights_are_widened_only_for_float32(trained, preset):
    data = file.to_bytes(model_of(trained(preset)))
    model = file.from_bytes(data)
    weights, words = model.parameters, [word for sentence in mixed(5) for word in sentence]

    def kinds():
        return {weights._arrays[name].dtype.name for name in weights.scales}

    narrow = Parser(model)
    assert narrow.parse(words).heads and file.to_bytes(model) == data and kinds() == {"int8"}
    wide = Parser(with_precision(model, "float32"))
    assert kinds() == {"float32"} and file.to_bytes(model) == data
    vectors = (parser._annotator._built[1]._embedder.vectors(words) for parser in (narrow, wide))
    assert np.array_equal(*vectors)
