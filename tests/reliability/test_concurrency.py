"""Threads and forks give one thread's output, and leave the caller's BLAS as it was."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_limits

import srcy
from srcy._core.linalg.threads import _Limit, controller, one_blas_thread
from srcy.training.optimizers import Optimizer
from tests.reliability.processes import PATIENCE, forked
from tests.small import CONLLU, EN_SMALL, SIZES, mixed
from tests.systems import linux, threads_in_a_fork

BRIEF = SIZES | {"epochs": 1, "tokenizer": False}


def blas_threads():
    return {library["num_threads"] for library in controller().info()}


@pytest.fixture(autouse=True)
def callers_setting():
    """The caller has asked for three BLAS threads, and must have them at the end."""
    with threadpool_limits(3, "blas"):
        before = blas_threads()
        yield before
        assert blas_threads() == before


@pytest.mark.parametrize(
    "name", [pytest.param(EN_SMALL, id="en-small"), "accurate", "kuncoro-lstm"]
)
def test_eight_threads_share_one_parser(english, trained, name):
    parser, start = english if name == EN_SMALL else trained(name), threading.Barrier(8)
    batches = [mixed(40 + i)[i:] for i in range(8)]

    def work(batch):
        results = [*parser.parse_many(batch), *map(parser.parse, batch[:5])]
        if name != "kuncoro-lstm":
            results += parser("\n\n".join(map(" ".join, batch[:10])))
        return results

    def together(batch):
        start.wait(PATIENCE)
        return work(batch)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(together, batches)) == list(map(work, batches))


def test_blas_is_held_and_put_back_whichever_threads_come_first_and_leave_last():
    def parse():
        with one_blas_thread:
            return blas_threads()

    with ThreadPoolExecutor(1) as other:
        assert other.submit(parse).result() <= {1}
        with one_blas_thread:
            other.submit(one_blas_thread.__enter__).result()
        other.submit(one_blas_thread.__exit__).result()


def test_a_limit_that_each_thread_has_is_lowered_and_put_back_on_each(monkeypatch):
    per_thread = threading.local()
    limit = _Limit(
        lambda: getattr(per_thread, "count", 8), lambda count: setattr(per_thread, "count", count)
    )
    monkeypatch.setattr(
        "srcy._core.linalg.threads._limits", lambda per_thread: [limit] * per_thread
    )

    def parse():
        with one_blas_thread:
            inside = limit.get()
        return inside, limit.get()

    with one_blas_thread, ThreadPoolExecutor(1) as other:
        assert (parse(), other.submit(parse).result()) == ((1, 1), (1, 8))
    assert limit.get() == 8


@pytest.mark.parametrize("threads", [1, 3])
def test_blas_is_put_back_after_an_error_or_an_abandoned_stream(english, callers_setting, threads):
    def failing():
        yield from mixed(20)
        raise KeyError

    with pytest.raises(KeyError):
        list(english.parse_many(failing(), batch_size=3, threads=threads))
    assert blas_threads() == callers_setting

    stream = english.parse_many(mixed(50), batch_size=3, threads=threads)
    next(stream)
    assert threads > 1 or blas_threads() == callers_setting
    del stream


def test_blas_is_put_back_after_training_fails():
    with pytest.raises(srcy.SrcyError, match="diverged"):
        srcy.train("fast", CONLLU, learning_rate=1e30, **BRIEF)


def test_blas_is_put_back_when_a_parse_ends_while_training_runs(monkeypatch):
    step, seen = Optimizer.step, []

    def noting(*arguments):
        if not seen:
            one_blas_thread.__exit__()  # the parse on another thread ends
        seen.append(blas_threads())
        step(*arguments)

    monkeypatch.setattr(Optimizer, "step", noting)
    one_blas_thread.__enter__()
    srcy.train("fast", CONLLU, **BRIEF)
    assert all(counts <= {1} for counts in seen)


@linux
@threads_in_a_fork
def test_a_fork_while_another_thread_parses(english, callers_setting):
    batch, parsing, done = mixed(30), threading.Event(), threading.Event()
    expected = list(english.parse_many(batch))

    def parse():
        with one_blas_thread:  # so that every fork finds a parse under way
            parsing.set()
            while not done.wait(0.001):
                english.parse(batch[0])

    def child():
        assert list(english.parse_many(batch, threads=2)) == expected
        assert blas_threads() == callers_setting

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(parse)
        try:
            parsing.wait(PATIENCE)
            assert [forked(child) for _ in range(3)] == [0] * 3
        finally:
            done.set()
        other.result()


@linux
@threads_in_a_fork
def test_a_forked_worker_parses_with_blas_at_one_thread(monkeypatch):
    # With a beam, the engine calls this function while it runs.
    parser, seen = srcy.load(EN_SMALL, precision="float32", beam=2), set()
    monkeypatch.setattr(
        "srcy.parser.annotator.stop_if_abandoned", lambda: seen.update(blas_threads())
    )
    parser.parse(["Go"])

    def child():
        seen.clear()
        list(parser.parse_many(mixed(100)))
        assert seen == {1}

    assert forked(child) == 0
