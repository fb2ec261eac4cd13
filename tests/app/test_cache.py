import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore.progress import each
from mlui import state
from mlui.frame.samples import load
from mlui.server import cache, queue, upload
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
    monkeypatch.setattr(cache, "SHARED", cache.Store(2**20))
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


def test_the_store_is_bounded_in_bytes():
    store = cache.Store(1_000_000)
    for key in range(50):
        value = np.zeros(10_000)
        store.put(key, value, cache.size_of(value, []))
    assert 9 <= len(store.entries) <= 12
    assert store.get(49)
    assert not store.get(0)


def test_visitors_own_stores_are_bounded_together(visit, monkeypatch):
    monkeypatch.setattr(cache, "PRIVATE_BYTES", 1_000_000)
    monkeypatch.setattr(cache, "PRIVATE", set())
    monkeypatch.setattr(upload, "current", lambda: True)
    visitors = [{} for _ in range(5)]
    for derived in visitors:
        monkeypatch.setattr(upload, "derived", lambda derived=derived: derived)
        for length in range(10_000, 10_010):
            cache.cached(np.ones, length)
    assert sum(derived["cache"].entries.currsize for derived in visitors) <= 1_000_000
    assert all(len(derived["cache"].entries) >= 2 for derived in visitors)


def test_a_models_size_counts_its_trees_but_not_its_problem():
    problem = load("king_county")
    model = mlcore.fit(problem, "forest", trees=3)
    nodes = sum(tree.tree_.node_count for tree in model.sweep.path.trees)
    assert 64 * nodes < cache.size_of(model, [problem]) < 100 * nodes


def test_a_class_that_opens_one_link_computes_it_once(visit):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.heavy(slow_square, 3), range(8))) == {9}
    assert CALLS == [3]


def test_a_fit_that_must_wait_says_so_and_runs_when_its_turn_comes(visit, monkeypatch):
    lane, shown = threading.Semaphore(0), visit.slots["status"].progress
    monkeypatch.setattr(queue, "lane", lambda: lane)
    shown.side_effect = lambda *_: lane.release()
    assert cache.heavy(slow_square, 2) == 4
    assert "queue" in shown.call_args_list[0].args[1]


def test_superseded_work_stops_and_gives_up_its_turn(visit, monkeypatch):
    class Superseded(BaseException):
        pass

    def stop_after_two():
        if len(CALLS) == 2:
            raise Superseded

    lane = threading.Semaphore(1)
    monkeypatch.setattr(queue, "lane", lambda: lane)
    monkeypatch.setattr(state, "stop_if_superseded", stop_after_two)
    with pytest.raises(Superseded):
        cache.heavy(each, slow_square, range(10))
    assert CALLS == [0, 1]
    assert lane.acquire(blocking=False)


@pytest.mark.parametrize("name", ["regularization", "random_forest", "compare", "what_if"])
def test_nothing_from_a_visitor_with_an_upload_enters_the_shared_store(name, monkeypatch):
    monkeypatch.setattr(cache, "SHARED", cache.Store(2**28))
    assert open_page(name, awkward_problem(), data="upload").session_state["run"].private
    assert not cache.SHARED.entries
