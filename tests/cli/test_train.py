import pytest

import srcy
from tests.small import BRACKETS, CONLLU, SIZES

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
    assert "epoch" not in resumed.err


@pytest.mark.parametrize(
    ("extra", "code", "message"),
    [
        (["--set", "epoch=1"], 2, "did you mean 'epochs'"),
        (["--set", "resume=1"], 2, "no setting 'resume'"),
        (["--set", "epochs"], 2, "KEY=VALUE"),
        (["--preset", "slow"], 2, "zhou-flat"),
        (["-o", "no/such/folder/m"], 1, "cannot write"),
        (["-o", "."], 2, "must name a file"),
        (["--dev", "missing.conllu"], 1, "missing.conllu"),
    ],
)
def test_a_bad_call_fails_before_training(cli, tmp_path, extra, code, message):
    result = cli("train", "--preset", "fast", "--train", CONLLU, "-o", tmp_path / "m", *extra)
    assert result.code == code
    assert message in result.err
    assert "epoch 1" not in result.err
