import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.stats import ttest_rel
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlcore
from mlcore.comparison import grids
from mlcore.comparison.assessment import assess
from mlcore.comparison.ranking import Entry, enter, rank
from mlcore.comparison.validation import make_plan
from mlcore.models import MODELS, linear
from mlcore.progress import watching
from tests.reference import SAMPLES

FILES = Path(__file__).parents[1] / "tables" / "files"
QUICK = ["linear", "tree", "knn"]


def simulated(rows=160, signal=1.0, classes=0, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 4)), columns=list("abcd"))
    y = signal * (frame.a + frame.b) + random.normal(size=rows)
    return frame.assign(y=pd.qcut(y, classes, labels=list("pqr")[:classes]).astype(str) if classes else y)


def define(frame, **options):
    return mlcore.define(frame, "y", predictors=list("abcd"), **options)


@pytest.fixture(scope="module")
def compared():
    problem = define(simulated())
    return problem, mlcore.compare(problem)


def test_six_models_are_ranked_and_the_true_one_wins(compared):
    ranking = compared[1].ranking
    assert sorted(ranking.model) == sorted(MODELS)
    assert ranking["mean"].is_monotonic_increasing
    assert (ranking.model.iloc[0], ranking.model.iloc[-1]) == ("linear", "baseline")
    assert "beats the baseline" in repr(compared[1])


def test_scores_and_paired_differences_are_scikit_learns_and_scipys(compared):
    problem, comparison = compared
    plan, row = comparison.test.plan, comparison.ranking.set_index("model").loc["knn"]
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(row.settings["neighbors"]))
    folds = [(fold.train, fold.test) for fold in plan.folds]
    x = problem.frame[problem.predictors]
    scores = -cross_val_score(model, x, problem.y, cv=folds, scoring="neg_root_mean_squared_error")
    assert (row["mean"], row.std_err) == pytest.approx((scores.mean(), scores.std(ddof=1) / 5**0.5))
    interval = ttest_rel(scores, enter(plan, "linear").scores).confidence_interval()
    assert (row.behind - row.behind_margin, row.behind + row.behind_margin) == pytest.approx(interval)
    assert row.tied == (interval.low <= 0)


def test_the_winner_is_scored_on_the_test_rows_and_then_refitted_on_all(compared):
    problem, comparison = compared
    split, chosen = comparison.test.plan.holdout, comparison.best.settings
    trained = mlcore.fit(problem.take(split.train), "linear", **chosen)
    errors = (problem.y - trained.predict(problem.frame))[split.test]
    assert comparison.test.score == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert comparison.best.coefficients.tolist() == pytest.approx(mlcore.fit(problem, "linear", **chosen).coefficients)


def test_the_test_rows_have_no_say_in_the_ranking(compared):
    problem, comparison = compared
    frame = problem.frame.copy()
    frame.iloc[comparison.test.plan.holdout.test] *= -1000
    pd.testing.assert_frame_equal(mlcore.compare(define(frame)).ranking, comparison.ranking)


@pytest.mark.parametrize(("classes", "metric"), [(0, "rmse"), (2, "auc"), (2, "accuracy"), (3, "log_loss")])
def test_pure_noise_is_no_better_than_the_baseline(classes, metric):
    problems = (define(simulated(120, 0, classes, seed)) for seed in range(25))
    results = [mlcore.compare(problem, metric, 3, models=["tree", "knn"]) for problem in problems]
    assert sum(result.best.name != "baseline" for result in results) >= 5  # the ranking is fooled
    assert sum("no better than the baseline" in str(result.verdict) for result in results) >= 23


@pytest.mark.parametrize(("classes", "metric"), [(0, "r2"), (2, "log_loss"), (3, "auc")])
def test_real_signal_is_found(classes, metric):
    for seed in range(4):
        assert mlcore.compare(define(simulated(400, 1, classes, seed)), metric, models=QUICK).test.beats_baseline


def test_noise_shared_within_groups_is_not_taken_for_signal():
    frame = simulated(40, 0).iloc[np.arange(400) % 40].reset_index(names="shop")
    frame[list("abcdy")] += np.random.default_rng(1).normal(0, 0.01, (400, 5))
    assert mlcore.compare(define(frame, group=""), models=["knn"]).test.beats_baseline
    grouped = mlcore.compare(define(frame, group="shop"), models=["knn"])
    assert not grouped.test.beats_baseline
    for split in (grouped.test.plan.holdout, *grouped.test.plan.folds):
        assert set(frame.shop[split.train]).isdisjoint(frame.shop[split.test])


def test_in_time_order_the_past_predicts_the_future():
    frame = simulated().assign(day=pd.Timestamp("2024") + pd.to_timedelta(np.arange(160)[::-1] // 2, "D"))
    comparison = mlcore.compare(define(frame, time="day"), models=["linear"])
    for split in (comparison.test.plan.holdout, *comparison.test.plan.folds):
        assert frame.day[split.train].max() < frame.day[split.test].min()
    assert comparison.test.beats_baseline


def test_given_folds_are_obeyed():
    plan = make_plan(define(simulated()), folds=np.arange(160) % 3)
    assert [set(fold.test % 3) for fold in plan.folds] == [{0}, {1}, {2}]
    assert all(np.union1d(fold.train, fold.test).tolist() == plan.holdout.train.tolist() for fold in plan.folds)


def test_a_tie_goes_to_the_simplest_model():
    entries = [Entry("tree", {}, np.array([1, 2 - 1e-14])), Entry("baseline", {}, np.array([1.0, 2]))]
    ranking = rank(make_plan(define(simulated())), entries)
    assert ranking.model.tolist() == ["baseline", "tree"]
    assert ranking.tied.all()


def test_a_slow_model_is_screened_and_says_so(monkeypatch):
    knn = MODELS["knn"]
    monkeypatch.setitem(MODELS, "knn", replace(knn, limits=replace(knn.limits, compare=2000)))
    comparison = mlcore.compare(define(simulated(4000)), models=["knn"])
    plan = comparison.test.plan
    assert comparison.ranking.set_index("model").screened.to_dict() == {"knn": True, "baseline": False}
    assert [str(note) for note in comparison.notes if "screened on 2,000 training rows" in str(note)]
    for screened, whole in zip(plan.folds_for("knn"), plan.folds, strict=True):
        assert len(np.intersect1d(screened.train, whole.train)) == len(screened.train) == 2000
        assert screened.test is whole.test
    assert comparison.best.sweep.rows is None


def test_a_model_that_cannot_be_fitted_is_left_out_with_the_reason(monkeypatch):
    def refuse(*arguments):
        raise mlcore.InputError("too_many_coefficients", classes=3, most=9)

    monkeypatch.setattr(linear.LinearPath, "__init__", refuse)
    comparison = mlcore.compare(define(simulated(classes=3)), models=QUICK)
    assert set(comparison.ranking.model) == {"baseline", "tree", "knn"}
    assert [note.id for note in comparison.notes] == ["model_left_out", "too_many_coefficients"]


@pytest.mark.parametrize(("file", "target"), [("penguins.csv", "species"), ("Default.csv", "default")])
def test_zero_probabilities_do_not_sink_trees_and_neighbours(file, target):
    ranking = mlcore.compare(mlcore.define(pd.read_csv(SAMPLES / file), target), models=["tree", "knn"]).ranking
    assert ranking["mean"][:2].max() < 0.7 * ranking.set_index("model")["mean"]["baseline"]


def test_every_tuned_value_is_a_notch_of_its_control(compared):
    plan = compared[1].test.plan
    for row in compared[1].ranking.itertuples():
        for name, value in row.settings.items():
            assert value is None or value in grids.notches(plan, row.model, name), (row.model, name)


def test_folds_can_run_in_other_processes():
    problem = define(simulated())
    with parallel_config("loky"):
        elsewhere = mlcore.compare(problem, models=["forest"], folds=2).ranking
    pd.testing.assert_frame_equal(elsewhere, mlcore.compare(problem, models=["forest"], folds=2).ranking)


@pytest.mark.parametrize("rows", range(3, 14))
def test_a_tiny_table_gets_no_verdict(rows):
    assert mlcore.compare(define(simulated(rows)), models=QUICK).test.outcome in ("too_few", "baseline")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metric": "rsq"}, "not a valid"),
        ({"metric": "auc"}, "not a valid"),
        ({"models": ["svm"]}, "not a valid"),
        ({"folds": 500}, "more folds"),
        ({"folds": "five"}, "whole number"),
        ({"seed": -1}, "whole number"),
    ],
)
def test_bad_input_names_the_cause(options, cause):
    with pytest.raises(mlcore.InputError, match=cause):
        mlcore.compare(define(simulated()), **options)


def test_a_class_too_rare_to_score_names_the_cause():
    with pytest.raises(mlcore.InputError, match="Nearly all training rows are of class “no”"):
        mlcore.compare(define(simulated(30).assign(y=["no"] * 28 + ["yes"] * 2), time=""))


@pytest.mark.parametrize(
    "case", json.loads((FILES / "expected.json").read_text("utf-8")), ids=lambda case: case["file"]
)
def test_every_awkward_file_is_compared(case):
    problem = mlcore.define(mlcore.read_table(FILES / case["file"]), case["target"])
    comparison = mlcore.compare(problem, folds=2)
    assert len(comparison.ranking) == len(MODELS)
    assert np.isfinite(comparison.ranking[["mean", "std_err", "behind"]]).all(axis=None)
    assert np.isfinite(comparison.best.outputs(problem.frame)).all()


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_the_winners_long_fit_can_be_stopped_halfway(model):
    def stop(share):
        if 0.4 < share < 0.7:
            raise TimeoutError

    with pytest.raises(TimeoutError), watching(stop):
        assess(make_plan(define(simulated())), model, {"trees": 100})
