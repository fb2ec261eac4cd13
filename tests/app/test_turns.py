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
from mlui.server.turns import DELAYS, LAPSE_SECONDS, LEVELS, Queue, Runner


class Superseded(Exception):
    pass


def supersede():
    raise Superseded


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, used=0.0)
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.used))
    monkeypatch.setattr(turns, "QUEUE", Queue())
    return clock


def arrive(clock):
    runner = Runner(clock.now)
    turns.QUEUE.join(runner)
    return runner


@pytest.fixture
def fit(clock):
    """A run that has the turn. Gives the function by which it works for so many seconds, and then asks to go on."""
    stack, context = ExitStack(), Context()
    context.run(stack.enter_context, turns.taking_turns(supersede))

    def work(seconds):
        clock.now += seconds
        clock.used += seconds
        context.run(turns.take, supersede)

    yield work
    context.run(stack.close)


def test_a_quick_run_is_not_interrupted_and_a_long_one_lets_a_newcomer_by(clock, fit):
    newcomer = arrive(clock)
    fit(0.9 * LEVELS[0])
    assert not newcomer.called.is_set()
    with pytest.raises(Superseded):  # it is waiting
        fit(0.2 * LEVELS[0])
    assert newcomer.called.is_set()


def test_a_run_of_about_a_second_lets_by_only_those_that_came_just_after_it(clock, fit):
    clock.now += DELAYS[1] + 0.01
    fit(0)
    latecomer = arrive(clock)
    fit(0.9 * LEVELS[1])
    assert not latecomer.called.is_set()
    with pytest.raises(Superseded):  # it has become a long run, and is waiting
        fit(0.2 * LEVELS[1])
    assert latecomer.called.is_set()


def test_a_long_run_is_not_passed_over_for_ever(clock, fit):
    clock.now += DELAYS[-1]
    fit(LEVELS[-1])
    latecomer = arrive(clock)
    fit(100)
    assert not latecomer.called.is_set()


def test_a_run_that_cannot_be_interrupted_holds_nobody_up_and_lets_no_crowd_in(clock, fit):
    clock.now += 1.1 * LAPSE_SECONDS
    assert arrive(clock).called.is_set()
    clock.now += 2 * LAPSE_SECONDS
    assert not arrive(clock).called.is_set()


def test_a_run_that_opts_out_gives_up_its_turn_and_never_waits(clock):
    with turns.taking_turns(supersede):
        lesson = arrive(clock)
        turns.opt_out()
        turns.take(supersede)
        assert (turns.QUEUE.running, turns.QUEUE.waiting) == ([lesson], [])


def test_work_that_can_be_done_without_is_given_up_in_the_queue(clock):
    def sleep():
        clock.now += 0.15

    with turns.taking_turns(supersede):
        turns.use_spare_time(0.1)
        turns.take(supersede)  # nobody else is there
        newcomer = arrive(clock)
        with pytest.raises(turns.Busy):
            turns.take(sleep)
    assert (turns.QUEUE.running, turns.QUEUE.waiting) == ([newcomer], [])


def test_spare_work_goes_behind_even_the_longest_page(clock):
    with turns.taking_turns(supersede):
        longest = Runner(clock.now + 1, used=LEVELS[-1])
        turns.QUEUE.join(longest)
        turns.take(supersede)
        turns.use_spare_time(patience=10)
        with pytest.raises(Superseded):
            turns.take(supersede)
        assert turns.QUEUE.running == [longest]


def test_a_run_that_is_superseded_in_the_queue_leaves_it(clock):
    holder = arrive(clock)
    with pytest.raises(Superseded), turns.taking_turns(supersede):
        pass
    assert (turns.QUEUE.running, turns.QUEUE.waiting) == ([holder], [])


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.floats(0, 100), min_size=1, max_size=20))
def test_runs_are_called_one_at_a_time_in_the_order_of_their_ranks(ranks):
    queue, runners = Queue(), [Runner(rank) for rank in [0, *ranks]]
    for runner in runners:
        queue.join(runner)
    order = []
    while queue.running:
        assert [runner for runner in runners if runner.called.is_set()] == queue.running
        (running,) = queue.running
        order.append(running.rank)
        queue.leave(running)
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
