"""Files in each format of models. They are never made again: a new format gets a new folder.

Each parse in float32 was kept only if it stayed the same with 1% of noise in every weight, so
that no processor's rounding can move it.
"""

import json
import logging
import shutil

import pytest

import srcy
from srcy.model.container import FORMAT_VERSION
from tests.small import FIXTURES

FIRST, SECOND = FIXTURES / "format-1", FIXTURES / "format-2"
MODELS = ("accurate", "fast", "zhou-flat", "kuncoro-tanh", "kuncoro-lstm")
LAYERS = ("lemmas", "upos", "xpos", "feats", "heads", "deprels", "tree")


def test_every_format_has_its_folder():
    assert len(list(FIXTURES.glob("format-*"))) == FORMAT_VERSION


def test_an_int8_model_gives_its_old_results_to_the_last_bit_on_any_processor():
    recorded = json.loads((SECOND / "results.json").read_text(encoding="utf-8"))
    path = SECOND / "accurate.srcy"
    parser = srcy.load(path, layers=[*srcy.load(path).layers, "confidence"])
    found = [sentence.to_dict() for sentence in parser(recorded["text"])]
    assert len(found) > 5
    for new, old in zip(found, recorded["accurate"], strict=True):
        assert {key: new[key] for key in old} == old


def test_a_model_of_format_3_gives_its_old_entities_and_enhanced_dependencies():
    path = FIXTURES / "format-3" / "fast.srcy"
    parser = srcy.load(path, layers=[*srcy.load(path).layers, "enhanced"])
    for old in srcy.read(path.with_suffix(".conllu")):
        new = parser.parse(old.words)
        assert (new.deps, new.to_dict()["entities"]) == (old.deps, old.to_dict()["entities"] or [])


@pytest.mark.parametrize("name", MODELS)
def test_an_old_model_gives_its_old_parses(name):
    parser = srcy.load(FIRST / f"{name}.srcy")
    expected = list(srcy.read(FIRST / f"{name}.conllu"))
    assert len(expected) > 10
    for old in expected:
        new, blank = parser.parse(old.words), ["_"] * len(old.words)
        for layer in LAYERS:
            assert (getattr(new, layer) or blank) == (getattr(old, layer) or blank), layer


def test_an_old_tokenizer_makes_its_old_cuts():
    text = "The cat chases a red kite. Dogs bark. We don't sell kites.\n\nThanks"
    sentences = srcy.load(FIRST / "accurate.srcy")(text)
    assert [" ".join(sentence.words) for sentence in sentences] == [
        "The cat chases a red kite .",
        "Dogs bark .",
        "We do n't sell kites .",
        "Thanks",
    ]
    assert sentences[2].tokens[1] == ("don't", 41, 46, ["do", "n't"])


def test_an_old_calibration_gives_its_old_confidences():
    layers = ["dependencies", "constituents", "confidence"]
    words = ["A", "bird", "chases", "a", "fox", "."]
    sentence = srcy.load(FIRST / "accurate.srcy", layers=layers).parse(words)
    phrases = [node.confidence for node in sentence.tree.walk() if node.word is None]
    assert sentence.confidences == pytest.approx(
        [0.883, 0.904, 0.917, 0.927, 0.953, 0.952], abs=0.01
    )
    assert phrases == pytest.approx([0.975, 0.966, 0.692, 0.721], abs=0.01)


@pytest.mark.parametrize("folder", [FIRST, SECOND], ids=["1", "2"])
def test_an_old_checkpoint_goes_on_from_its_third_epoch(folder, tmp_path, caplog):
    checkpoint = shutil.copy(folder / "training.checkpoint", tmp_path)
    data = [FIRST / "train.conllu", FIRST / "train.mrg"]
    fields = json.loads((FIRST / "training.json").read_text())
    with caplog.at_level(logging.INFO, "srcy"):
        srcy.train("fast", data, data, checkpoint=checkpoint, resume=True, **fields)
    epochs = [line.partition(":")[0] for line in caplog.messages if line.startswith("epoch")]
    assert epochs == ["epoch 3 of 4", "epoch 4 of 4"]
