"""Each figure of a call list, on planted tables, against an answer worked out another way."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

import mlcore
from benchmarks import scoring as planted
from mlcore.comparison.diagnostics import recommended_threshold
from mlcore.models import MODELS
from mlcore.scenarios.downloads import scored_csv, scored_xlsx
from mlcore.scenarios.prediction_intervals import held_out
from mlcore.scenarios.second_file import read_like
from tests.scenarios.test_second_file import cells, sheet

OLD, NEW = planted.churn(np.random.default_rng(0))
CHURN = mlcore.fit(mlcore.define(OLD, "y"), "linear")
RISK = CHURN.predict_proba(NEW)["yes"]
LEFT = NEW.y == "yes"


def test_rows_are_flagged_from_the_threshold_and_sorted_by_risk():
    calls = mlcore.call_list(CHURN, NEW, threshold=0.238)
    table = calls.table()
    assert calls.flagged.tolist() == (RISK >= 0.238).tolist()
    assert table.index.tolist() == RISK.sort_values(ascending=False).index.tolist()
    assert (table["y predicted"] == "yes").sum() == (RISK >= 0.238).sum() > (RISK >= 0.5).sum()
    assert table.sort_values("row in the file")[NEW.columns].equals(NEW)
    assert mlcore.call_list(CHURN, NEW, 0.5, "file").table()[NEW.columns].equals(NEW)
    assert not mlcore.call_list(CHURN, NEW, 1).flagged.any()


def test_the_recommended_threshold_is_near_the_one_of_theory():
    problem = mlcore.define(planted.customers(np.random.default_rng(1), 20_000), "y")
    assert recommended_threshold(problem, "linear", {}, (1, 4)) == pytest.approx(1 / (1 + 4), abs=0.04)
    assert mlcore.call_list(mlcore.fit(problem, "linear"), NEW).threshold == pytest.approx(0.5, abs=0.06)


def test_value_at_risk_ranks_and_adds_up():
    new = NEW.assign(bill=NEW.worth.mask(NEW.index == 3))
    calls, at_risk = mlcore.call_list(CHURN, new, 0.5, value="bill"), RISK * new.bill
    assert calls.table().index.tolist() == at_risk.sort_values(ascending=False).index.tolist()
    assert calls.table()["bill at risk"].iloc[0] == pytest.approx(at_risk.max())
    assert calls.value_at_risk.expected == pytest.approx(at_risk.sum())
    assert calls.top(50).share == pytest.approx(at_risk.nlargest(50).sum() / at_risk.sum())
    assert calls.notes[-1].id == "calls.blank_values"


def test_the_lift_of_the_top():
    top, first = mlcore.call_list(CHURN, NEW, 0.5).top(150), RISK.nlargest(150).index
    assert top.lift == pytest.approx(RISK[first].mean() / RISK.mean())
    assert top.observed_lift == pytest.approx(LEFT[first].mean() / LEFT.mean())
    many = planted.customers(np.random.default_rng(2), 100_000)
    true_order = (1.2 * many.a - 0.7 * many.b + (many.plan == "monthly")).nlargest(10_000).index
    truth = (many.y[true_order] == "yes").mean() / (many.y == "yes").mean()
    assert [top.lift, top.held_out_lift] == pytest.approx([truth, truth], rel=0.12)
    assert np.isnan(mlcore.call_list(CHURN, NEW.drop(columns="y"), 0.5).top(150).observed_lift)


def test_how_a_classifier_did_on_the_outcomes_that_are_known():
    written = NEW.y.str.upper().where(NEW.index >= 100, "pending").mask(NEW.index < 40)
    calls = mlcore.call_list(CHURN, NEW.drop(columns="y").assign(Y=written), 0.3)
    did, left, risk = calls.performance, LEFT[100:], RISK[100:]
    assert (did.rows, did.observed, did.flagged) == (1400, left.sum(), (risk >= 0.3).sum())
    assert did.hits == (left & (risk >= 0.3)).sum()
    assert did.auc == pytest.approx(roc_auc_score(left, risk))
    assert calls.notes[-1].values == {"column": "Y", "count": 60}
    assert mlcore.call_list(CHURN, NEW.drop(columns="y"), 0.3).performance is None


def test_how_a_regression_did():
    old, new = planted.amounts(np.random.default_rng(0))
    model = mlcore.fit(mlcore.define(old, "y"), "linear")
    did = mlcore.call_list(model, new).performance
    assert did.rmse == pytest.approx(((new.y - model.predict(new)) ** 2).mean() ** 0.5)
    assert did.baseline_rmse == pytest.approx(((new.y - old.y.mean()) ** 2).mean() ** 0.5)
    assert (did.observed, did.coverage) == (pytest.approx(new.y.sum()), pytest.approx(0.9, abs=0.03))


def test_the_total_s_range_is_that_of_least_squares_where_its_assumptions_hold():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": np.r_[random.normal(0, 1, 4000), random.normal(0.5, 1, 3000)]})
    frame["y"] = 2 * frame.x + random.normal(0, 3, 7000)
    total = mlcore.call_list(mlcore.fit(mlcore.define(frame[:4000], "y"), "linear"), frame[4000:]).total
    spread = 3 * np.sqrt(3000 + 3000**2 * (1 + 0.5**2) / 4000)
    assert (total.high - total.low) / 2 == pytest.approx(stats.norm.ppf(0.95) * spread, rel=0.08)


@pytest.mark.parametrize(("kind", "value"), [*((kind, None) for kind in planted.KINDS), (planted.churn, "worth")])
def test_the_total_s_range_holds_the_real_total(kind, value):
    held, width = planted.coverage(kind, 40, value)
    assert held >= 0.8  # at 90%, 40 tables fall short of this once in 65 tries
    assert width < (3.5 if kind is planted.dated_stores else 1.8)


def test_the_range_holds_for_a_tree_with_few_distinct_predictions(monkeypatch):
    monkeypatch.setattr("mlcore.scenarios.reasons.TREES", 0)  # the total needs no reasons
    assert planted.coverage(planted.amounts, 100, model="tree")[0] >= 0.84


def test_a_target_that_is_never_negative_gets_no_negative_figure():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.uniform(0, 4, 400)})
    frame["y"] = (5 * frame.x - 4 + random.normal(0, 3, 400)).clip(0)
    new = pd.DataFrame({"x": [0.0, 0.1, 0.8]})
    model = mlcore.fit(mlcore.define(frame, "y"), "linear")
    calls = mlcore.call_list(model, new)
    assert model.predict(new).min() < 0 == calls.predicted.min() == calls.scored.bounds.min() == calls.total.low
    assert held_out(model.problem, "linear", {}).errors.around(1.0)[0, 0] == 0
    signed = mlcore.fit(mlcore.define(frame.assign(y=frame.y - 1), "y"), "linear")
    assert mlcore.call_list(signed, new).scored.bounds.min() < 0


@pytest.mark.parametrize("name", planted.PREDICTING)
def test_the_reasons_are_the_planted_ones(name):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(-2, 2, (1500, 3)), columns=["a", "b", "idle"])
    frame["plan"] = random.choice(["x", "z"], 1500)
    frame["y"] = 4 * frame.a - 2 * frame.b + 3 * (frame.plan == "z") + random.normal(0, 0.3, 1500)
    model = mlcore.fit(mlcore.define(frame, "y"), name, **{"trees": 30} if MODELS[name].ensemble else {})
    new = pd.DataFrame({"a": [1.8, -0.9], "b": [1.7, 0.0], "idle": [1.9, 0.0], "plan": ["z", "x"]})
    reasons = mlcore.call_list(model, new).table().filter(like="reason").to_numpy().tolist()
    assert reasons[0] == [
        "High a (1.8) raises the prediction",
        "High b (1.7) lowers the prediction",
        "plan = z raises the prediction",
    ]
    assert reasons[1][0] == "Low a (-0.9) lowers the prediction"


@pytest.mark.parametrize("name", ["linear", "additive"])
@pytest.mark.parametrize(("label", "way"), [("yes", "aumenta"), ("no", "reduz")])
def test_a_reason_is_about_the_class_in_question(name, label, way):
    table = mlcore.call_list(mlcore.fit(CHURN.problem, name), NEW[:1].assign(a=2.5), 0.5, label=label).table("pt")
    assert table["motivo 1"][0] == f"O valor alto de a (2,5) {way} a previsão"


def test_the_timeline_has_each_date_s_mean_after_the_past():
    old, new = planted.dated_stores(np.random.default_rng(0))
    model = mlcore.fit(mlcore.define(old, "y"), "linear")
    column, table = mlcore.call_list(model, new).timeline
    assert column == "week"
    assert table.past.dropna().tolist() == pytest.approx(old.groupby("week").y.mean().tolist())
    means = new.assign(predicted=model.predict(new)).groupby("week")[["predicted", "y"]].mean()
    assert table[["predicted", "observed"]].dropna().to_numpy() == pytest.approx(means.to_numpy())
    daily = NEW.assign(day=pd.date_range("2020-01-01", periods=len(NEW)))
    by_month = RISK.groupby(daily.day.dt.to_period("M")).mean()
    assert mlcore.call_list(CHURN, daily, 0.5).timeline[1].predicted.tolist() == pytest.approx(by_month.tolist())


@settings(derandomize=True, deadline=None, database=None, max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(["1.10", "007", "A-77", "1E5"]), st.integers(-3, 3)), min_size=1, max_size=9))
def test_a_sorted_download_keeps_every_row_whole(rows):
    lines = [[sku, str(a), "0", "0", "Monthly ", "?" if a % 2 and at else "5"] for at, (sku, a) in enumerate(rows)]
    text = "\n".join(map(",".join, [["sku", "a", "b", "c", "plan", "worth"], *lines]))
    read = read_like(CHURN.problem, io.StringIO(text))
    calls = mlcore.call_list(CHURN, read.frame, 0.5)
    back = cells(scored_csv(read, calls, "en"))[1:]
    assert [int(row[1]) for row in back] == sorted((a for _, a in rows), reverse=True)
    assert [lines[int(row[-2]) - 1] for row in back] == [row[:6] for row in back]
    in_excel = [(row[0], row[5]) for row in sheet(scored_xlsx(read, calls, "en"))[1:]]
    assert in_excel == [(row[0], 5 if row[5] == "5" else "?") for row in back]


@pytest.mark.parametrize(
    ("options", "id"),
    [
        ({"threshold": 24}, "calls.bad_threshold"),
        ({"order": "value"}, "calls.no_value"),
        ({"order": "size"}, "unknown_choice"),
        ({"value": "gone"}, "missing_columns"),
        ({"value": "plan"}, "not_a_number"),
        ({"frame": NEW[:0]}, "calls.no_rows"),
        ({"model": CHURN.problem}, "calls.not_a_model"),
    ],
)
def test_bad_choices_are_named(options, id):
    with pytest.raises(mlcore.InputError) as raised:
        mlcore.call_list(**{"model": CHURN, "frame": NEW} | options)
    assert raised.value.id == id


def test_a_class_that_the_first_fold_lacks_is_scored():
    frame = OLD[:60].assign(y=["no"] * 15 + ["yes", "no", "no"] * 15, t=range(60))
    calls = mlcore.call_list(mlcore.fit(mlcore.define(frame, "y", ["a"], time="t"), "linear"), NEW[:60])
    assert 0 <= calls.total.low < calls.total.expected < calls.total.high <= 60
