"""The baseline that repeats the recent past, against pandas."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, root_mean_squared_error

import mlcore
from mlcore.comparison.recent_past import recent_past
from mlcore.comparison.validation import make_plan


def stores(drift, noise):
    """Twelve stores over 60 weeks, in no order, whose sales each wander on their own."""
    random = np.random.default_rng(0)
    sales = random.uniform(100, 900, 12) + random.normal(0, drift, (60, 12)).cumsum(axis=0)
    frame = pd.DataFrame(
        {
            "date": np.repeat(pd.date_range("2023-01-02", periods=60, freq="7D"), 12),
            "store": np.tile(list("abcdefghijkl"), 60),
            "price": random.uniform(8, 12, 720),
            "sales": sales.ravel() + random.normal(0, noise, 720),
        }
    )
    return frame.sample(frac=0.95, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize(("drift", "noise", "windows"), [(20, 0, [1]), (0, 40, [52])])
def test_each_store_repeats_its_own_last_weeks(drift, noise, windows):
    frame = stores(drift, noise)
    plan = make_plan(mlcore.define(frame, "sales", keep=["store"]))
    found = recent_past(plan)
    train, test = frame.iloc[plan.holdout.train], frame.iloc[plan.holdout.test]
    means = train.sort_values("date").groupby("store").tail(found.periods).groupby("store").sales.mean()
    assert found.periods in windows
    assert found.score == pytest.approx(root_mean_squared_error(test.sales, test.store.map(means)))


def test_classes_get_recent_shares_that_are_never_zero():
    frame = pd.DataFrame({"day": range(200), "late": np.arange(200) % 100 < 40})
    plan = make_plan(mlcore.define(frame, "late", ["day"], time="day"))
    found = recent_past(plan)
    train, test = frame.late[plan.holdout.train], frame.late[plan.holdout.test]
    recent = train.tail(found.periods)
    share = (recent.sum() + train.mean()) / (len(recent) + 1)
    assert found.score == pytest.approx(log_loss(test, np.full(len(test), share), labels=[False, True]))


def test_a_comparison_says_when_no_model_beats_it():
    comparison = mlcore.compare(mlcore.define(stores(20, 0), "sales", keep=["store"]), models=["linear"])
    assert comparison.notes[0].id == "recent_past.unbeaten"
    assert "for each “store”" in repr(comparison)
    assert comparison.recent_past.score < comparison.test.score


def test_there_is_none_without_a_time_column():
    assert recent_past(make_plan(mlcore.define(stores(0, 40), "sales", ["price"], time=""))) is None
