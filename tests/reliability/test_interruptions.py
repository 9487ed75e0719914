"""A signal or a full disk costs no file that was there, and no training that was saved."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import srcy
from srcy.cli.main import main
from srcy.formats.writer import Writer
from srcy.training import jackknife, loop
from srcy.training.optimizers import Optimizer
from srcy.training.tokenizer import run as tokenizer
from tests.reliability.processes import (
    PATIENCE,
    SRCY,
    forked,
    heed_ctrl_c,
    signalled,
    wait_until,
)
from tests.small import BRACKETS, CONLLU, SIZES
from tests.systems import linux, threads_in_a_fork

pytestmark = linux


@pytest.fixture
def old(tmp_path):
    """A file that must survive, alone in its folder."""
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "old").write_text("old")
    return tmp_path / "out" / "old"


def contents(folder, pattern="*"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


def training(output, *settings, preset="fast"):
    sizes = [f"{key}={value}" for key, value in SIZES.items()]
    data = ["--train", str(CONLLU), "--dev", str(CONLLU)]
    return ["train", "--preset", preset, *data, "-o", str(output), "--set", *sizes, *settings]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    "job", ["one thread", pytest.param("two threads", marks=threads_in_a_fork), "training"]
)
def test_a_signal_stops_a_command_quietly_and_leaves_no_file(model, old, capfd, name, job):
    number = signal.Signals[name]
    if job == "training":
        code = signalled(training(old), number, Optimizer, "step", 2)
    else:
        threads = 1 if job == "one thread" else 2
        command = ["parse", *[BRACKETS] * 100, "--model", model(), "--threads", threads, "-o", old]
        code = signalled(command, number, Writer, "emit")
    assert code == 128 + number
    out, err = capfd.readouterr()
    if job == "training":
        checkpoint = old.with_name("old.checkpoint")
        assert err.splitlines()[1].startswith(f"saved {checkpoint}, after 0 epochs and 2")
        checkpoint.unlink()
    assert (out, err.count("\n")) == ("", 2 * (job == "training"))
    assert contents(old.parent) == {"old": b"old"}


def test_a_hang_up_is_ignored_under_nohup(model, old):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        command = ["parse", CONLLU, "--model", model(), "-o", old]
        assert signalled(command, signal.SIGHUP, Writer, "emit") == 0
    finally:
        signal.signal(signal.SIGHUP, before)
    assert len(list(srcy.read(old))) == 8


def test_ctrl_c_during_the_imports_is_quiet():
    script = """if True:
        import runpy, signal, sys
        def interrupt(event, arguments):
            if event == "import" and arguments[0] in ("numpy", "tqdm"):
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(interrupt)
        runpy.run_module("srcy", run_name="__main__")
    """
    command = [sys.executable, "-c", script, "parse", CONLLU]
    run = subprocess.run(command, capture_output=True, preexec_fn=heed_ctrl_c)
    assert (run.returncode, run.stdout, run.stderr) == (130, b"", b"")


@pytest.mark.parametrize("waits_for", ["input", "a pager"])
def test_ctrl_c_ends_a_wait(model, old, waits_for):
    arguments = ["-o", old] if waits_for == "input" else [BRACKETS] * 200
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*SRCY, "parse", "--model", model(), *arguments]
    with subprocess.Popen(command, **pipes, preexec_fn=heed_ctrl_c) as process:
        if waits_for == "input":
            wait_until(lambda: len(contents(old.parent)) == 2)
        else:
            process.stdout.peek(1)
        wait_until(lambda: ") S " in Path(f"/proc/{process.pid}/stat").read_text())
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, b"")
    assert contents(old.parent) == {"old": b"old"}


@pytest.mark.parametrize(
    "moment", [(Writer, "emit"), (os, "fsync"), (os, "replace")], ids=lambda m: m[1]
)
def test_kill_9_leaves_the_input_that_was_also_the_output(cli, model, old, moment):
    old.write_bytes(CONLLU.read_bytes())
    command = ["parse", old, "--from", "conllu", "--model", model(), "-o", old]
    assert signalled(command, signal.SIGKILL, *moment) == -signal.SIGKILL
    assert contents(old.parent, "[!.]*") == {"old": CONLLU.read_bytes()}
    assert cli(*command).code == 0
    assert [s.words for s in srcy.read(old) if s.tree] == [s.words for s in srcy.read(CONLLU)]


def with_room_for(size, work):
    """As on a disk that fills: the system refuses to write any file past `size` bytes."""

    def limited():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        return work()

    return forked(limited)


@pytest.mark.parametrize("name", ["old", "old.gz", "old.xz"])
def test_a_full_disk_leaves_the_old_output(model, old, capfd, name):
    old = old.rename(old.with_name(name))
    command = ["parse", str(CONLLU), "--model", str(model()), "-o", str(old)]
    assert with_room_for(400, lambda: main(command)) == 1
    assert capfd.readouterr().err == f"srcy: error: {old}: cannot write it: File too large\n"
    assert contents(old.parent) == {name: b"old"}


def test_a_full_disk_leaves_the_old_model(trained, old):
    parser = trained("fast")

    def save():
        with pytest.raises(srcy.SrcyError, match="old: cannot write it"):
            parser.save(old)

    assert with_room_for(5000, save) == 0
    assert contents(old.parent) == {"old": b"old"}


def test_a_full_disk_leaves_the_old_checkpoint(old, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    command = [*training(old, "epochs=1", "tokenizer=no"), "--resume"]
    assert signalled(command, signal.SIGTERM, Optimizer, "step", 3) == 143
    before = contents(old.parent)
    assert sorted(before) == ["old", "old.checkpoint"]
    assert with_room_for(5000, lambda: main(command)) == 1
    assert contents(old.parent) == before
    assert main(command) == 0


# With three folds, an epoch of a fold's tagger has 5 or 6 steps, and any other epoch 8.
KILLS = {
    "in the first fold": (Optimizer, "step", 2),
    "while saving a fold": (os, "fsync", 2),
    "while tagging a fold": (jackknife, "_tag", 3),
    "in the last tagger": (Optimizer, "step", 20),
    "in the first epoch": (Optimizer, "step", 28),
    "while saving a checkpoint": (os, "replace", 10),
    "between epochs": (loop, "plan_epoch", 6),
    "in the last epoch": (Optimizer, "step", 37),
    "in the tokenizer": (tokenizer, "train_multiwords", 1),
    "before the model is saved": (srcy.Parser, "save", 1),
}


def test_training_that_is_killed_at_any_stage_resumes_to_the_same_bytes(cli, old, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    settings = ("epochs=2", "jackknife=3", "tagger_epochs=1", "tokenizer=yes")
    command = training(old, *settings, preset="kuncoro-lstm")
    assert cli(*command).code == 0
    unbroken = old.read_bytes()
    for moment, call in KILLS.items():
        old.write_text("old")
        assert signalled(command, signal.SIGKILL, *call) == -signal.SIGKILL, moment
        assert old.read_text() == "old", moment
        assert cli(*command, "--resume").code == 0, moment
        assert contents(old.parent, "[!.]*") == {"old": unbroken}, moment
