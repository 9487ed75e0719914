import pickle
import shutil
import sys

import pytest

import srcy
from srcy.model import container, file
from srcy.parser import model_of
from tests.small import BRACKETS, CONLLU, SIZES
from tools import describe_model

ABOUT = {"language": "en", "licence": "CC0-1.0", "credits": "Tiny\nby \x1b[2Jus"}


@pytest.fixture(scope="module")
def parser():
    return srcy.train("fast", [CONLLU, BRACKETS], [CONLLU, BRACKETS], epochs=2, **SIZES | ABOUT)


def test_training_records_what_evaluating_the_saved_model_gives(parser):
    loaded = pickle.loads(pickle.dumps(parser))
    for path, metric in ((CONLLU, "las"), (BRACKETS, "f1")):
        gold = list(srcy.read(path))
        expected = srcy.score(gold, loaded.parse_many(s.words for s in gold))
        recorded = model_of(loaded).scores[f"{path.name}, from gold words"]
        assert recorded == pytest.approx(expected, abs=0.005) and 0 < recorded[metric] < 100


def test_a_record_names_only_the_folders_that_tell_its_files_apart(tmp_path):
    dev = [tmp_path / name / "dev.conllu" for name in "ab"]
    for path in dev:
        path.parent.mkdir()
        shutil.copy(CONLLU, path)
    scores = model_of(srcy.train("fast", CONLLU, dev, epochs=1, **SIZES)).scores
    assert list(scores) == ["a/dev.conllu, from gold words", "b/dev.conllu, from gold words"]


@pytest.mark.parametrize("credit", ["", "Mine"])
def test_fine_tuning_keeps_the_language_licence_and_credits_but_no_scores(parser, credit):
    tuned = model_of(srcy.train(None, CONLLU, init=parser, epochs=1, **{"credits": credit}))
    assert (tuned.config.language, tuned.config.licence, tuned.scores) == ("en", "CC0-1.0", {})
    assert tuned.config.credits == f"{credit}\n{ABOUT['credits']}".strip()


def test_the_tool_adds_test_scores_and_info_prints_them_safely(parser, cli, tmp_path, monkeypatch):
    parser.save(path := tmp_path / "m.srcy")
    test = shutil.copy(CONLLU, tmp_path / "test.conllu")
    monkeypatch.setattr(sys, "argv", ["", str(path), "--licence", "MIT", "--test", str(test)])
    describe_model.main()
    facts, *tests, _, _ = (
        [" ".join(line.split()) for line in section.splitlines()]
        for section in cli("info", path).out.split("\n\n")
    )
    assert {"language en", "licence MIT", "credits Tiny", r"by \x1b[2Jus"} <= set(facts)
    assert [section[0] for section in tests] == [
        *("scores on tiny.conllu, from gold words", "scores on tiny.mrg, from gold words"),
        *("scores on test.conllu, from gold words", "scores on test.conllu, from raw text"),
    ]
    printed = cli("evaluate", test, "--model", path, "--raw").out
    assert tests[-1][1:] == [" ".join(line.split()) for line in printed.splitlines()]


@pytest.mark.parametrize("scores", [[], {"a": 1}, {"a": {"las": "9"}}, {"a": {"las": 101.0}}])
def test_a_file_with_other_scores_is_refused(parser, scores):
    header, arrays = container.unpack("model", file.to_bytes(model_of(parser)), "x")
    with pytest.raises(srcy.SrcyError, match="not a valid model"):
        file.from_bytes(container.pack("model", header | {"scores": scores}, arrays))
