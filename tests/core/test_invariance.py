"""What must not change an answer: units of measure, spellings, the rows' order, and what training never saw."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import mlcore
from mlcore.models import MODELS
from tests.core.test_panels import WEEKS, panel
from tests.export.cases import sample

LEARNERS = [name for name, model in MODELS.items() if model.uses_predictors]
RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.uniform(0, 10, 300), RANDOM.normal(size=300)
SHOPS = np.array(["a", "b", "c"])[np.arange(300) % 3]
FRAME = pd.DataFrame({"x": X, "shop": SHOPS, "y": 5 * X + 90 * (SHOPS == "a") + NOISE})


def fitted(frame, model):
    quick = {"trees": 20} if MODELS[model].axis == "trees" else {}
    return mlcore.fit(mlcore.define(frame, "y", [name for name in frame if name != "y"]), model, **quick)


@pytest.mark.parametrize("model", LEARNERS)
@pytest.mark.parametrize(
    ("column", "times", "plus"), [("y", 1e-5, 0), ("y", 1e-12, 0), ("y", 1, 1e8), ("x", 1e-9, 0), ("x", 1, 1.7e9)]
)
def test_units_do_not_matter(model, column, times, plus):
    other = FRAME.assign(**{column: FRAME[column] * times + plus})
    predicted = fitted(other[:200], model).predict(other[200:])
    if column == "y":
        predicted = (predicted - plus) / times
    assert np.abs(predicted - fitted(FRAME[:200], model).predict(FRAME[200:])).mean() < 0.1


@pytest.mark.parametrize("model", LEARNERS)
def test_what_training_never_saw_is_neutral_and_flagged(model):
    fit = fitted(FRAME, model)
    new = pd.DataFrame({"x": [5, 5, np.nan], "shop": ["z", None, "b"]})
    known = fit.predict(pd.DataFrame({"x": [5, 5, 5, np.median(X)], "shop": ["a", "b", "c", "b"]}))
    assert_allclose(fit.predict(new), [known[:3].mean(), known[:3].mean(), known[3]])
    assert fit.flags(new).to_numpy().tolist() == [["", "unseen"], ["", "blank"], ["blank", ""]]


@pytest.mark.parametrize(
    ("levels", "spellings"),
    [
        ([True, False], ["TRUE", "0"]),
        ([True, False], [1, 0]),
        (["1", "0"], [True, "falso"]),
        (["7", "8"], ["7.0", 8.0]),
        (["007", "São Paulo"], [7, " são  PAULO"]),
    ],
)
def test_predict_matches_spellings(levels, spellings):
    fit = fitted(pd.DataFrame({"label": levels * 5, "y": [10.0, 20.0] * 4 + [10.5, 20.5]}), "linear")
    assert_allclose(fit.predict(pd.DataFrame({"label": spellings})), [10.1, 20.1])


def test_spellings_of_one_value_are_one_level_and_one_class():
    frame = pd.DataFrame({"x": ["7", "7.0", "7", "A", "a"] * 4, "y": ["t", "f", "f", "f"] * 5})
    assert mlcore.define(frame, "y").schema.levels["x"].tolist() == ["7", "A", "a"]
    assert mlcore.define(frame.assign(y=["t", "t", "t", "f"] * 5), "y").positive == "t"
    assert mlcore.define(frame.assign(y=["TRUE", 1, "TRUE", "False"] * 5), "y").classes == ("False", "TRUE")


def test_timestamps_keep_their_local_time():
    written = ["2024-01-05T23:30:00-03:00", "2024-07-05T23:30:00-02:00", "2024-07-06T01:00:00Z"]
    problem = mlcore.define(pd.DataFrame({"at": written, "y": [1.5, 2.5, 4]}), "y")
    assert problem.frame["at"].tolist() == [pd.Timestamp(each[:19]) for each in written]
    assert_allclose(problem.schema.read(pd.DataFrame({"at": written})).numbers, problem.cells.numbers, rtol=0)


def test_a_line_learns_a_month_a_weekday_and_an_hour():
    at = pd.Series(pd.date_range("2022", "2024", freq="7h"))
    y = 30.0 * (at.dt.month == 6) + 20 * (at.dt.day_of_week == 2) + 10 * (at.dt.hour == 12)
    frame = pd.DataFrame({"at": at, "y": y + at.index / 1000})
    assert_allclose(fitted(frame, "linear").predict(frame), frame.y, atol=1e-6)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([1, 2, 20]), st.sampled_from([2, 4, 30]), st.sampled_from([1, 2]))
def test_all_tied_neighbours_vote(seed, columns, values, power):
    random = np.random.default_rng(seed)
    x, y = random.integers(values, size=(80, columns)), random.normal(size=80)
    frame = pd.DataFrame(x / 10).assign(y=y)
    problem = mlcore.define(frame[:60], "y", list(range(columns)))
    distances = (np.abs(x[60:, None] - x[:60]) ** power).sum(axis=-1)  # whole numbers, so ties are exact
    votes = distances <= np.sort(distances)[:, [4]]
    for counts in ([5], [5, 1, 30]):
        sweep = mlcore.sweep(problem, "knn", counts, standardize=False, dist_power=power)
        assert_allclose(sweep.predict(frame[60:])[0], votes @ y[:60] / votes.sum(axis=1), atol=1e-12)


def test_a_level_with_enough_rows_is_not_pooled():
    region = np.append(np.repeat(np.arange(54), 12), [54, 55])
    frame = pd.DataFrame({"place": [f"r{each}" for each in region], "y": region**2 + 0.5})
    assert_allclose(fitted(frame, "linear").predict(frame), np.append(frame.y[:-2], [frame.y[-2:].mean()] * 2))


@pytest.mark.parametrize("units", [80, 3000])
def test_each_unit_has_its_level_so_the_price_keeps_its_sign(units):
    problem = mlcore.define(panel(range(units), WEEKS[:5]), "sales")
    assert len(problem.terms) < 100
    assert mlcore.fit(problem, "linear").coefficients["price"] == pytest.approx(-10, abs=0.3)
    split = mlcore.holdout(problem)
    for model in ("linear", "knn", "boosting"):
        predicted = mlcore.fit(problem, model, rows=split.train).sweep.predict_rows(split.test)[0]
        assert np.std(predicted - problem.y[split.test]) < 0.6 * problem.y.std()


def test_separated_classes_are_named():
    penguins = mlcore.define(sample("penguins"), "species")
    (note,) = mlcore.fit(penguins, "linear").notes
    assert note.values["labels"] == ["Adelie", "Chinstrap", "Gentoo"]
    assert str(note) in repr(mlcore.fit(penguins, "linear"))
    assert note in mlcore.compare(penguins, models=["linear"]).notes
    assert not mlcore.fit(penguins, "linear", penalty=0.01).notes


def test_separation_in_one_group_is_found_and_overlap_is_not():
    overlapping = FRAME.assign(y=np.where(X + 2 * NOISE > 5, "yes", "no"))
    assert not fitted(overlapping, "linear").notes
    assert not fitted(overlapping.assign(x=np.append(X[1:], 0) + 9 * X), "linear").notes
    (note,) = fitted(overlapping.assign(y=overlapping.y.mask(SHOPS == "c", "no")), "linear").notes
    assert note.values == {"labels": ["no", "yes"], "columns": ["shop"]}
