"""Who runs next, on a clock that moves only when a test says so."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import Context
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mlui.server import turns
from mlui.server.turns import LAPSE_SECONDS, SLICE_SECONDS, STRETCH, Queue, Runner


class Superseded(Exception):
    pass


def supersede():
    raise Superseded


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(turns, "QUEUE", Queue())
    return clock


def arrive(clock):
    runner = Runner(rank=clock.now)
    turns.QUEUE.join(runner)
    return runner


@pytest.fixture
def fit(clock):
    """A run that has the turn. Gives the function by which it works for so many seconds, and then asks to go on."""
    stack, context = ExitStack(), Context()
    context.run(stack.enter_context, turns.taking_turns(supersede))
    turns.QUEUE.holder.rank = clock.now

    def work(seconds):
        clock.now += seconds
        context.run(turns.take, supersede)

    yield work
    context.run(stack.close)


def test_a_quick_run_is_not_interrupted_and_a_long_one_lets_a_newcomer_by(clock, fit):
    newcomer = arrive(clock)
    fit(0.9 * SLICE_SECONDS)
    assert not newcomer.called.is_set()
    with pytest.raises(Superseded):  # it is waiting
        fit(0.2 * SLICE_SECONDS)
    assert newcomer.called.is_set()


def test_a_long_run_is_not_passed_over_for_ever(clock, fit):
    fit(1)
    clock.now = STRETCH + 1
    turns.QUEUE.holder.since = clock.now
    latecomer = arrive(clock)
    fit(SLICE_SECONDS)
    assert not latecomer.called.is_set()


def test_a_run_that_cannot_be_interrupted_holds_nobody_up(clock, fit):
    clock.now += 1.1 * LAPSE_SECONDS
    assert arrive(clock).called.is_set()


def test_a_run_that_is_superseded_in_the_queue_leaves_it(clock):
    holder = arrive(clock)
    with pytest.raises(Superseded), turns.taking_turns(supersede):
        pass
    assert (turns.QUEUE.holder, turns.QUEUE.waiting) == (holder, [])


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.floats(0, 100), min_size=1, max_size=20))
def test_runs_are_called_one_at_a_time_in_the_order_of_their_ranks(ranks):
    queue, runners = Queue(), [Runner(rank) for rank in [0, *ranks]]
    for runner in runners:
        queue.join(runner)
    order = []
    while queue.holder:
        assert [runner for runner in runners if runner.called.is_set()] == [queue.holder]
        order.append(queue.holder.rank)
        queue.leave(queue.holder)
    assert order == sorted([0, *ranks])


def test_threads_never_run_together_and_all_finish():
    inside, most = [], []
    all_begun = threading.Barrier(8, timeout=30)

    def run(number):
        all_begun.wait()
        with turns.taking_turns(lambda: None):
            for _ in range(5):
                inside.append(number)
                threading.Event().wait(0.001)  # any other thread that had a turn would run now
                most.append(len(inside))
                inside.remove(number)
                turns.give_up()
                turns.take(lambda: None)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(8), timeout=30))
    assert most == [1] * 40
