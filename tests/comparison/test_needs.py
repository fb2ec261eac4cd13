"""Stated needs against the memory that is really taken, and the samples that an allowance calls for."""

import io
import pickle
import threading
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mlcore
from mlcore import fitting, progress
from mlcore.comparison.grids import grid_for
from mlcore.comparison.needs import fit_bytes, table_bytes
from mlcore.comparison.ranking import enter, rank
from mlcore.comparison.validation import make_plan
from mlcore.export import spreadsheet
from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.models import MODELS
from mlcore.models.record import Shape
from mlcore.scenarios.downloads import scored_csv, scored_xlsx
from mlcore.scenarios.second_file import read_like
from mlcore.tables.limits import ALLOWANCE
from mlcore.tables.needs import reading_bytes

MB = 2**20


def table(rows, columns, classes=0):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    y = x[:, 0] + random.normal(size=rows)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=pd.qcut(y, classes, labels=False) if classes else y)
    return mlcore.define(frame, "y", task="classification" if classes else "regression")


@pytest.fixture
def allowance():
    token = ALLOWANCE.set(60 * MB)
    yield ALLOWANCE.get()
    ALLOWANCE.reset(token)


@pytest.mark.parametrize("model", ["linear", "additive", "knn"])
@pytest.mark.parametrize("shape", [(20_000, 40, 0), (200, 600, 0), (3000, 10, 12)])
def test_a_fit_in_numpy_takes_no_more_than_it_states(model, shape):
    problem = table(*shape)
    need = fit_bytes(problem, model, {}, len(problem), 200)
    tracemalloc.start()
    mlcore.fit(problem, model).sweep.predict_rows(np.arange(200))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= need


@pytest.mark.parametrize("min_n", [1, 5, 30])
def test_a_forest_is_about_as_large_as_it_states(min_n):
    fitted = mlcore.fit(table(3000, 4), "forest", trees=5, min_n=min_n)
    stated = MODELS["forest"].limits.memory(Shape(3000, 4, 0, 1), fitted.settings)
    assert len(pickle.dumps(fitted.sweep.path.trees)) == pytest.approx(0.9 * stated, rel=0.15)


def test_a_model_too_large_for_the_allowance_learns_from_the_most_rows_that_fit(allowance):
    plan, grid = make_plan(table(12_000, 3)), {"trees": 100, "min_n": [2, 20]}
    smaller = plan.within_memory("forest", grid)
    most, room = smaller.row_limit, (allowance - 3 * table_bytes(plan.problem)) / 2
    needs = [fit_bytes(plan.problem, "forest", grid, rows, plan.scored_rows) for rows in (most, most + 1000)]
    assert needs[0] <= room < needs[1]
    assert {len(split.train) for split in [smaller.holdout, *smaller.folds_for("forest")]} == {most}
    assert set(smaller.holdout.train) < set(plan.holdout.train)
    assert smaller.holdout.test is plan.holdout.test
    assert plan.within_memory("linear", {}) is plan


def test_the_ranking_marks_a_model_that_was_sampled_for_memory(allowance):
    plan = make_plan(table(6000, 3), folds=2)
    entries = [enter(plan.within_memory(name, grid_for(plan, name)), name) for name in ("linear", "knn")]
    assert rank(plan, entries).set_index("model")["screened"].to_dict() == {"linear": False, "knn": True}


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_a_model_that_let_go_of_its_rows_fills_blanks_as_before(model, monkeypatch):
    problem = table(200, 3)
    blanks = problem.frame.assign(x0=np.nan)
    before = mlcore.fit(problem, model).predict(blanks)
    monkeypatch.setattr(fitting, "CELLS_WORTH_FREEING", 0)
    fitted = mlcore.fit(problem, model)
    assert not fitted.sweep.encoder.numbers.size
    assert np.array_equal(fitted.predict(blanks), before)


def test_a_call_list_written_in_stretches_is_the_whole_list(monkeypatch):
    problem = table(150, 3)
    read = read_like(problem, io.StringIO(problem.frame.round(2).to_csv(index=False)))
    calls = mlcore.call_list(mlcore.fit(problem, "linear"), read.frame, order="risk")
    whole = to_csv(calls.table("en", read.cells))
    monkeypatch.setattr(spreadsheet, "LONG_ROWS", 40)
    compact = replace(calls, scored=calls.scored.compact())
    assert np.shares_memory(compact.scored.frame["x1"], compact.scored.cells.numbers)
    assert scored_csv(read, compact, "en") == whole
    sheet = pd.read_excel(io.BytesIO(scored_xlsx(read, compact, "en")), engine="openpyxl")
    pd.testing.assert_frame_equal(sheet, pd.read_csv(io.BytesIO(whole)))


def test_a_compact_scored_file_keeps_none_of_the_old_frame_alive():
    problem = table(150, 3)
    frame = problem.frame.copy()
    compact = mlcore.call_list(mlcore.fit(problem, "linear"), frame).scored.compact()
    assert compact.frame["y"].equals(frame["y"])
    assert not np.shares_memory(compact.frame["y"], frame["y"])


def test_a_small_parquet_file_states_the_need_of_what_it_unpacks_to():
    file = pd.DataFrame({"text": pd.Categorical(["x" * 1000] * 50_000), "number": 1.0}).to_parquet()
    need, rows = reading_bytes(file)
    assert len(file) < MB / 10
    assert rows == 50_000
    assert need > 50_000 * 1000


def test_a_spreadsheet_of_several_stretches_comes_back_whole(monkeypatch):
    monkeypatch.setattr(spreadsheet, "CELLS_AT_A_TIME", 20)
    numbers = np.arange(157)
    frame = pd.DataFrame({"number": numbers, "spelled": [f"{number}.5" for number in numbers]}, index=numbers[::-1])
    expected = pd.DataFrame({"number": numbers, "spelled": numbers + 0.5})
    workbook = to_xlsx(frame, {1: np.ones(len(frame), bool)})
    assert pd.read_excel(io.BytesIO(workbook), engine="openpyxl").equals(expected)
    assert pd.read_csv(io.BytesIO(to_csv(frame))).equals(expected)


def test_parallel_steps_are_stopped_before_any_of_them_has_ended():
    ended, began = [], threading.Event()

    def step(item):
        began.set()
        for _ in range(500):
            progress.checkpoint()
            time.sleep(0.01)
        ended.append(item)

    def stop(share):
        if began.is_set():
            raise TimeoutError

    with pytest.raises(TimeoutError), progress.watching(stop), progress.on_workers(2):
        progress.each(step, range(4), parallel=True)
    assert not ended


@pytest.mark.parametrize(("rows", "columns", "depths"), [(100, 320, [2]), (100, 120, [2, 5]), (600, 320, [2, 5])])
def test_boosting_keeps_to_shallow_trees_only_on_a_wide_and_short_table(rows, columns, depths):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns + 1))).add_prefix("x")
    problem = mlcore.define(frame, "x0", list(frame.columns[1:]))
    assert grid_for(make_plan(problem), "boosting")["tree_depth"] == depths
