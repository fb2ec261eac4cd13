import contextlib
import math
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import progress
from mlcore.progress import each
from mlui import state
from mlui.frame.samples import load
from mlui.server import budget, cache, needs, queue, stores, turns, upload, work
from tests.pages.driver import awkward_problem, open_page

CALLS = []


def slow_square(value):
    CALLS.append(value)
    time.sleep(0.05)
    return value**2


@pytest.fixture
def visit(monkeypatch):
    """A visitor without Streamlit, on an empty shared store."""
    run = state.Run("en", "boosting", slots={"status": Mock()})
    monkeypatch.setattr(state, "run", lambda: run)
    monkeypatch.setattr(state, "stop_if_superseded", lambda: None)
    monkeypatch.setattr(upload, "current", lambda: None)
    monkeypatch.setattr(work, "current", work.Work)
    monkeypatch.setattr(stores, "STORES", set())
    monkeypatch.setattr(cache, "SHARED", cache.Store())
    CALLS.clear()
    return run


def test_one_changed_cell_in_60000_rows_changes_the_key():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60_000, 3)), columns=["a", "b", "y"])
    changed = frame.copy()
    changed.iloc[41_234, 1] += 1e-9
    first, again, other = (cache.freeze(mlcore.define(table, "y")) for table in (frame, frame.copy(), changed))
    assert first == again != other


def test_a_closure_is_refused_as_a_key():
    with pytest.raises(TypeError):
        cache.freeze(lambda: 1)
    with pytest.raises(TypeError):
        cache.freeze(SimpleNamespace())


def test_all_stores_are_bounded_together(visit, monkeypatch):
    monkeypatch.setattr(budget, "MOST_CACHE", 10_000_000)
    monkeypatch.setattr(budget, "IN_USE_SECONDS", 0)
    monkeypatch.setattr(upload, "current", lambda: True)
    visitors = [{} for _ in range(5)]
    for derived in visitors:
        monkeypatch.setattr(upload, "derived", lambda derived=derived: derived)
        for length in range(100_000, 100_010):
            cache.cached(np.ones, length)
    held = sum(entry.value.nbytes for derived in visitors for entry in derived["cache"].entries.values())
    assert 7_000_000 < held <= 10_000_000


def test_a_large_result_goes_before_small_ones_that_are_somewhat_staler(visit):
    for key, size, idle in (("lesson", 1, 60), ("forest", 100, 5), ("forgotten", 1, 10_000), ("score", 0.01, 10**9)):
        cache.SHARED.put(key, None, int(size * 10**6))
        cache.SHARED.entries[key].used -= idle
    assert stores.evict(50 * 10**6) == 101 * 10**6
    assert list(cache.SHARED.entries) == ["lesson", "score"]


def test_a_dropped_result_is_found_for_as_long_as_someone_holds_it(visit):
    held = cache.cached(np.ones, 10**6)
    assert stores.evict(1)
    assert cache.cached(np.ones, 10**6) is held
    del held
    assert not cache.SHARED.dropped


def test_a_models_size_counts_its_trees_but_not_its_problem():
    problem = load("king_county")
    model = mlcore.fit(problem, "forest", trees=3)
    nodes = sum(tree.node_count for tree in model.sweep.path.trees)
    assert 64 * nodes < cache.size_of(model, [problem]) < 100 * nodes


def test_a_slice_weighs_as_much_as_all_that_it_keeps_alive():
    whole = np.ones((1000, 100))
    assert whole.nbytes < cache.size_of([whole[:, 0], whole[:5]], []) < 1.1 * whole.nbytes
    assert cache.size_of(whole[:, 0], [whole]) < 0.1 * whole.nbytes


def test_a_class_that_opens_one_link_computes_it_once(visit):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.heavy(slow_square, 3), range(8))) == {9}
    assert CALLS == [3]


def test_a_fit_that_must_wait_says_so_and_runs_when_its_turn_comes(visit, monkeypatch):
    shown = visit.slots["status"].progress
    monkeypatch.setattr(budget, "has_place", lambda job: shown.called)
    assert cache.heavy(slow_square, 2) == 4
    assert "queue" in shown.call_args_list[0].args[1]


def test_a_fit_on_worker_threads_leaves_the_turn_to_other_lessons(visit, monkeypatch):
    monkeypatch.setattr(turns, "QUEUE", turns.Queue())
    other = turns.Runner(math.inf)  # it would never go ahead by its rank

    def see_the_other_run(_):
        has_run = other.called.wait(10)
        turns.QUEUE.leave(other)
        return has_run

    with turns.taking_turns(lambda: None), queue.job(0), progress.on_workers(2):
        turns.QUEUE.join(other)
        assert any(each(lambda item: item and see_the_other_run(item), range(2), parallel=True))
        assert [turns.CURRENT.get()] == turns.QUEUE.running


def test_superseded_work_stops_and_gives_up_its_turn(visit, monkeypatch):
    class Superseded(BaseException):
        pass

    def stop_after_two():
        if len(CALLS) == 2:
            raise Superseded

    monkeypatch.setattr(state, "stop_if_superseded", stop_after_two)
    with pytest.raises(Superseded):
        cache.heavy(each, slow_square, range(10))
    assert CALLS == [0, 1]
    assert not budget.RUNNING


def forgiving(value):
    with contextlib.suppress(mlcore.InputError):
        return cache.heavy(slow_square, value)


def test_a_refusal_within_a_job_reaches_the_page_and_is_not_cached(visit, monkeypatch):
    visit.is_analysis = True
    with monkeypatch.context() as patch:
        patch.setitem(needs.STATED, slow_square, lambda value: 2**60)
        with pytest.raises(mlcore.InputError, match="MB of memory"):
            cache.cached(forgiving, 3)
    assert cache.cached(forgiving, 3) == 9


@pytest.mark.parametrize("name", ["regularization", "random_forest", "compare", "what_if"])
def test_nothing_from_a_visitor_with_an_upload_enters_the_shared_store(name, monkeypatch):
    monkeypatch.setattr(cache, "SHARED", cache.Store())
    assert open_page(name, awkward_problem(), data="upload").session_state["run"].private
    assert not cache.SHARED.entries
