import itertools
import threading

import pytest

from srcy.jobs.pauses import between_pauses


def test_a_run_ends_at_a_pause_and_no_item_is_lost():
    runs, consumed = [], threading.Event()

    def items():
        yield from range(2000)
        assert consumed.wait(60)
        yield 2000

    def consume(run):
        runs.append(list(run))
        if runs[-1][-1] == 1999:
            consumed.set()

    between_pauses(items(), consume)
    assert list(itertools.chain(*runs)) == list(range(2001))
    assert runs[-1] == [2000]


def test_what_came_before_a_failure_of_the_input_is_consumed():
    seen = []
    with pytest.raises(ZeroDivisionError):
        between_pauses((6 // n for n in (3, 2, 0)), seen.extend)
    assert seen == [2, 3]


def test_a_failure_of_the_consumer_ends_endless_input():
    with pytest.raises(ZeroDivisionError):
        between_pauses(itertools.count(), lambda run: 1 / next(run))
