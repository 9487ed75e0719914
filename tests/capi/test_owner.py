"""Lifetimes and threads."""

import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import srcy
from srcy._core.linalg.threads import controller
from srcy.capi import WorkspaceOwner
from tests.capi import binding
from tests.capi.binding import UNITS, Output, Status, results, texts_call
from tests.small import EN_SMALL

TEXTS = [f"The ferry carried {n} crates. Nobody knows why it didn't sink." for n in range(60)]


def blas_threads():
    return {library.get_num_threads() for library in controller().lib_controllers}


def test_threads_with_a_workspace_each_get_the_results_of_one(parser):
    def work(shift):
        with WorkspaceOwner(parser) as owner:
            return [results(texts_call(owner, TEXTS[start:])) for start in range(shift, 60, 20)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == list(map(work, range(4)))


def test_a_workspace_in_use_is_busy_and_closing_it_waits_for_the_call(owner):
    call = texts_call(owner, TEXTS)
    right, probe, stop = results(call), texts_call(owner, []), threading.Event()

    def keep_parsing():
        statuses = []
        while not stop.is_set():
            out = Output(**dict.fromkeys(UNITS, 4000))
            statuses.append(call(out))
            assert statuses[-1] != Status.OK or out.results() == right
        return statuses

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(keep_parsing)
        while not future.done() and probe(Output()) != Status.BUSY:
            pass
        owner.close()
        stop.set()
        assert {Status.OK} <= set(future.result()) <= {Status.OK, Status.BUSY, Status.CLOSED}


def test_a_closed_workspace_refuses_to_parse_and_keeps_its_names(owner):
    names = binding.names(owner, binding.DEPRELS)
    owner.close()
    owner.close()
    assert texts_call(owner, TEXTS)(Output()) == Status.CLOSED
    assert binding.words_call(owner, [["Go"]])(Output()) == Status.CLOSED
    assert binding.names(owner, binding.DEPRELS) == names


def test_the_owner_keeps_the_model_alive(owner):
    with WorkspaceOwner(srcy.load(EN_SMALL)) as alone:
        assert results(texts_call(alone, TEXTS[:1])) == results(texts_call(owner, TEXTS[:1]))


def test_blas_has_one_thread_until_the_last_owner_is_closed_or_dropped(parser):
    with controller().limit(limits=2):
        before = blas_threads()
        closed, dropped = WorkspaceOwner(parser), WorkspaceOwner(parser)
        with WorkspaceOwner(parser):
            assert blas_threads() == {1}
        closed.close()
        closed.close()
        del closed
        parser("A call from Python does not let go either.")
        assert blas_threads() == {1}
        del dropped
        assert blas_threads() == before


def test_only_a_parser_makes_an_owner_and_only_an_owner_has_a_workspace(parser):
    with pytest.raises(TypeError, match=r"srcy\.load"):
        WorkspaceOwner(EN_SMALL)
    with pytest.raises(TypeError, match="WorkspaceOwner"):
        binding.workspace_of(parser)


@pytest.mark.parametrize("duplicate", [copy.copy, pickle.dumps])
def test_an_owner_cannot_be_duplicated(owner, duplicate):
    with pytest.raises(TypeError, match="make another"):
        duplicate(owner)
