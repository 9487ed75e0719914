"""Standard streams that are closed, full or a terminal, and locales that are not UTF-8."""

import os
import subprocess
import sys

import pytest

import srcy
from tests.reliability.processes import SRCY
from tests.small import BRACKETS, CONLLU, SIZES
from tests.systems import linux, posix

TRAIN = ["train", "--preset", "fast", "--train", BRACKETS, "--set", "epochs=2"]
TRAIN += [f"{key}={value}" for key, value in SIZES.items()]
SCORE = ["score", CONLLU, CONLLU]


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *SRCY, *arguments]
    # With no buffer, nothing would be left to fail a second time at exit.
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    return run.returncode, run.stdout, run.stderr


@linux
@pytest.mark.parametrize(
    ("command", "redirection", "message"),
    [
        ("parse", ">/dev/full", "<stdout>: cannot write it: No space left on device"),
        ("score", ">/dev/full", "<stdout>: cannot write it: No space left on device"),
        ("parse", ">&-", "<stdout>: cannot write it: Bad file descriptor"),
        ("read", "<&-", "<stdin>: cannot read it: Bad file descriptor"),
    ],
)
def test_a_stream_that_fails_gets_one_line(model, command, redirection, message):
    parse = ["parse", "--model", model()]
    arguments = {"parse": [*parse, CONLLU], "read": parse, "score": SCORE}[command]
    assert redirected(redirection, *arguments) == (1, "", f"srcy: error: {message}\n")


@posix
def test_streams_that_are_not_needed_may_be_closed(model, tmp_path):
    command = ["parse", CONLLU, "--model", model(), "-o", tmp_path / "a.conllu"]
    assert redirected("<&- >&- 2>&-", *command)[0] == 0
    assert len(list(srcy.read(tmp_path / "a.conllu"))) == 8
    assert redirected("2>&-", "score", CONLLU, "missing") == (1, "", "")


@pytest.fixture
def abandoned_pipe():
    """What `| head` leaves, once it has its lines."""
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@posix
@pytest.mark.parametrize("command", ["parse", "score"])
def test_a_reader_that_leaves_ends_the_command_quietly(model, abandoned_pipe, command):
    parse = ["parse", *[BRACKETS] * 100, "--model", model(), "--threads", "2"]
    arguments = parse if command == "parse" else SCORE
    run = subprocess.run([*SRCY, *arguments], stdout=abandoned_pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (0, b"")


@posix
def test_training_goes_on_when_the_reader_of_its_log_leaves(tmp_path, abandoned_pipe):
    run = subprocess.run([*SRCY, *TRAIN, "-o", tmp_path / "m"], stderr=abandoned_pipe)
    assert run.returncode == 0
    assert srcy.load(tmp_path / "m").layers


@posix
def test_training_shows_a_progress_bar_only_on_a_terminal(cli, tmp_path, monkeypatch):
    import termios

    plain = cli(*TRAIN, "-o", tmp_path / "m").err
    assert "epoch 2 of 2" in plain
    assert "\r" not in plain
    assert "%|" not in plain

    screen, device = os.openpty()
    termios.tcsetwinsize(device, (24, 80))
    with os.fdopen(device, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        assert cli(*TRAIN, "-o", tmp_path / "m").code == 0
        print("THE END", file=terminal, flush=True)
        shown = b""
        while b"THE END" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"training:   0%|" in shown
    assert b"epoch 2 of 2" in shown


@linux
def test_an_ascii_locale_and_odd_file_names_change_nothing(cli, model, tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9 \xe4\xb8\xad")
    folder.mkdir()
    path = folder / "-a b\n*'[1].MRG"
    path.write_text("(句 (名 café) (動 “bark”))\n", "utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for arguments, word in (
        (["parse", folder, "--model", model()], "café"),
        (["score", path, folder, "--by", "label"], "句"),
    ):
        run = subprocess.run([*SRCY, *arguments], capture_output=True, env=ascii_only)
        assert (run.returncode, run.stdout.decode(), run.stderr.decode()) == cli(*arguments)
        assert word in run.stdout.decode()


def test_parsing_imports_neither_the_trainer_nor_the_scorers(model):
    script = "import sys; from srcy.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", script, "parse", CONLLU, "--model", model(), "-o", os.devnull]
    modules = set(subprocess.run(command, capture_output=True, text=True).stdout.split())
    assert modules & {"srcy.parser", "srcy.training", "srcy.metrics"} == {"srcy.parser"}
