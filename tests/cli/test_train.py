import json
import os

import pytest

import srcy
from tests.small import BRACKETS, CONLLU, SIZES, without

SMALL = ["--set", *(f"{key}={value}" for key, value in SIZES.items()), "--set", "epochs=2"]


def test_training_writes_one_file_and_reports_each_epoch(cli, tmp_path):
    path = tmp_path / "my.srcy"
    data = ("--train", f"{BRACKETS}:2", "--dev", BRACKETS)
    result = cli("train", "--preset", "zhou-flat", *data, *SMALL, "jackknife=2", "-o", path)
    assert (result.code, result.out) == (0, "")
    assert "epoch 2 of 2: loss" in result.err
    assert list(tmp_path.iterdir()) == [path]
    assert srcy.load(path).layers == ("tags", "constituents")
    info = cli("info", path).out
    assert ["preset", "zhou-flat"] in [line.split() for line in info.splitlines()]


def test_init_needs_no_preset(cli, model, tmp_path):
    result = cli("train", "--init", model(), "--train", CONLLU, "-o", tmp_path / "tuned")
    assert result.code == 0
    assert "constituents" in srcy.load(tmp_path / "tuned").layers


def test_an_unfinished_run_is_not_overwritten(cli, tmp_path):
    state = tmp_path / "m.checkpoint"
    srcy.train("fast", CONLLU, checkpoint=state, epochs=2, **SIZES)
    call = ("train", "--preset", "fast", "--train", CONLLU, *SMALL, "-o", tmp_path / "m")
    assert "add --resume" in cli(*call).err
    resumed = cli(*call, "--resume")
    assert resumed.code == 0
    assert f"resuming from {state}, after 2 epochs\n" in resumed.err
    assert "loss" not in resumed.err
    assert "starting at the beginning" in cli(*call, "--resume").err


@pytest.mark.parametrize(
    ("extra", "code", "message"),
    [
        (["--set", "epoch=1"], 2, "did you mean 'epochs'"),
        (["--set", "resume=1"], 2, "no setting 'resume'"),
        (["--set", "epochs"], 2, "KEY=VALUE"),
        (["--preset", "slow"], 2, "zhou-flat"),
        (["-o", "no/such/folder/m"], 1, "cannot write"),
        (["-o", "."], 2, "must name a file"),
        (["-o", "dangling"], 1, "there is no folder"),
        (["-o", "m" * 260], 1, "too long" if os.name == "posix" else "cannot write"),
        (["-o", "m.srcy.gz"], 2, "leave .gz off"),
        (["--log", "unlabelled.conllu", "--dev", "unlabelled.conllu"], 2, "is an input"),
        (["--log", "m"], 2, "--log would overwrite"),
        (["--log", "gone/log"], 1, "there is no folder"),
        (["-o", "unlabelled.conllu", "--dev", "."], 2, "among the files of an input"),
        (["--dev", "unlabelled.conllu"], 1, "unlabelled.conllu: it has no labels"),
        (["--train", f"{CONLLU}:1000000000000000000000000"], 2, "at most 10,000"),
        (["--dev", "missing.conllu"], 1, "missing.conllu"),
    ],
)
def test_a_bad_call_fails_before_training(cli, tmp_path, monkeypatch, extra, code, message):
    monkeypatch.chdir(tmp_path)
    srcy.write(without("deprels"), "unlabelled.conllu")
    if "dangling" in extra:
        (tmp_path / "dangling").symlink_to("gone/m")
    result = cli("train", "--preset", "fast", "--train", CONLLU, "-o", tmp_path / "m", *extra)
    assert result.code == code
    assert message in result.err
    assert "epoch 1" not in result.err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (BRACKETS, ["learning_rate=1e30"], "training diverged"),
        (BRACKETS, ["l2=1e38"], "training diverged"),
        (f"{BRACKETS}:0.000001", [], "no sentence was drawn"),
    ],
)
def test_a_run_that_learns_nothing_writes_no_model(cli, tmp_path, data, settings, message):
    result = cli(
        "train", "--preset", "fast", "--train", data, *SMALL, *settings, "-o", tmp_path / "m"
    )
    assert (result.code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.err


@pytest.mark.skipif(os.name != "posix", reason="needs a device with a path")
def test_a_device_takes_the_model_and_gets_no_checkpoint(cli, monkeypatch):
    monkeypatch.setattr("srcy.training.checkpoint.save", None)
    assert cli("train", "--preset", "fast", "--train", BRACKETS, *SMALL, "-o", os.devnull).code == 0


def test_the_model_is_saved_though_its_checkpoint_cannot_be(cli, tmp_path):
    (tmp_path / "m.checkpoint").mkdir()
    result = cli("train", "--preset", "fast", "--train", BRACKETS, *SMALL, "-o", tmp_path / "m")
    assert "no checkpoint was saved" in result.err
    assert srcy.load(tmp_path / "m").layers


def test_the_log_has_each_epoch_once_even_after_resuming(cli, tmp_path, monkeypatch):
    log, data = tmp_path / "log", ("--train", CONLLU, BRACKETS, "--dev", CONLLU, BRACKETS)
    call = ("train", "--preset", "fast", *data, *SMALL, "--log", log, "-o", tmp_path / "m")
    with monkeypatch.context() as patch:
        # The checkpoint is left in the second epoch, which the log already has.
        patch.setattr("srcy.training.loop._CHECKPOINT_SECONDS", -1)
        patch.setattr(
            "srcy.training.loop.Progress.best_epoch", property(lambda p: p.epoch and interrupt())
        )
        assert cli(*call).code == 130
    said = cli(*call, "--resume").err
    first, last = map(json.loads, log.read_text().splitlines())
    assert (first["epoch"], last["epoch"]) == (1, 2)
    assert f"epoch 2 of 2: loss {last['loss']:.3f}, dev {last['dev']:.2f}" in said
    scored = [(entry["treebank"], entry["metric"]) for entry in last["scores"]]
    assert scored == [(str(CONLLU), "las"), (str(BRACKETS), "f1")]
    assert last["dev"] == pytest.approx(sum(entry["score"] for entry in last["scores"]) / 2)


def interrupt():
    raise KeyboardInterrupt
