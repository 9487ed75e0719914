import os
import signal

import pytest

import srcy
from srcy.model.file import to_bytes
from srcy.parser import model_of
from srcy.training import loop
from srcy.training.development import Development
from srcy.training.optimizers import Optimizer
from tests.small import CONLLU, SIZES
from tests.systems import threads_in_a_fork

MOMENTS = {
    "within an update": (Optimizer, "_update", 300),
    "before a gradient": (loop, "batch_gradients", 11),
    "while scoring": (Development, "__call__", 2),
}


def run(**options):
    settings = SIZES | {"epochs": 3, "tokenizer": False, "threads": 2}
    return to_bytes(model_of(srcy.train("fast", CONLLU, CONLLU, **settings, **options)))


def signal_at(patch, number, owner, name, count):
    original, calls = getattr(owner, name), iter(range(1, 10**6))

    def signalling(*arguments):
        if next(calls) == count:
            signal.raise_signal(number)
        return original(*arguments)

    patch.setattr(owner, name, signalling)


@pytest.fixture
def ctrl_c_raises():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.usefixtures("ctrl_c_raises")
@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_saves_a_checkpoint_that_leads_to_the_same_model(
    tmp_path, monkeypatch, caplog, moment
):
    caplog.set_level("INFO", "srcy")
    with monkeypatch.context() as patch:
        signal_at(patch, signal.SIGINT, *MOMENTS[moment])
        with pytest.raises(KeyboardInterrupt):
            run(checkpoint=tmp_path / "state")
    assert run(checkpoint=tmp_path / "state", resume=True) == run()
    assert f"resuming from {tmp_path / 'state'}, after 1 epoch and" in caplog.text


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@threads_in_a_fork
def test_sigterm_saves_and_then_ends_a_program_that_has_no_handler(tmp_path, monkeypatch):
    if (child := os.fork()) == 0:
        try:
            signal_at(monkeypatch, signal.SIGTERM, *MOMENTS["within an update"])
            run(checkpoint=tmp_path / "state")
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGTERM
    assert (tmp_path / "state").exists()
