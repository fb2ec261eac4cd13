from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import expit

import mlcore
from mlcore.teaching import inference
from tests.reference import cases, problem_of


def name_of(case):
    return f"{case['dataset']}-{len(case['terms'])}"


def rows_of(case, problem):
    """R's encoded rows, back in the table's own columns."""
    encoded, frame = pd.DataFrame(case["predictions"]["x"], columns=case["terms"]), {}
    for name in problem.predictors:
        if name in problem.schema.levels:
            levels = problem.schema.levels[name]
            frame[name] = levels[encoded[[f"{name}_{level}" for level in levels[1:]]] @ np.arange(1, len(levels))]
        else:
            frame[name] = encoded[name]
    return pd.DataFrame(frame)


def defined(y, **columns):
    task = "regression" if np.asarray(y).dtype.kind == "f" else "classification"
    return mlcore.define(pd.DataFrame(columns | {"y": y}), "y", predictors=list(columns), task=task)


@pytest.mark.parametrize("case", cases("linear"), ids=name_of)
def test_coefficients_equal_r(case):
    table = inference.coefficient_table(inference.estimate(problem_of(case)))
    assert list(table.index[1:]) == case["terms"]
    assert table["estimate"].tolist() == pytest.approx(case["coef"], 1e-6)
    assert table["std_error"].tolist() == pytest.approx(case["std_error"], 1e-6)
    assert table["statistic"].tolist() == pytest.approx(case.get("t") or case["z"], 1e-6)
    assert table["p_value"].tolist() == pytest.approx(case["p_value"], 1e-5, 1e-12)


@pytest.mark.parametrize("case", cases("linear", model="lm"), ids=name_of)
def test_intervals_equal_lm(case):
    problem, wanted = problem_of(case), case["predictions"]
    found = inference.intervals(inference.estimate(problem), rows_of(case, problem))
    names = ["fit", "confidence_lower", "confidence_upper", "prediction_lower", "prediction_upper"]
    np.testing.assert_allclose(found.to_numpy().T, [wanted[name] for name in names], 1e-7)


@pytest.mark.parametrize("case", cases("linear", model="glm"), ids=name_of)
def test_probabilities_equal_glm(case):
    problem = problem_of(case)
    found = inference.intervals(inference.estimate(problem), rows_of(case, problem))
    np.testing.assert_allclose(expit(found["score"]), case["predictions"]["probability"], 1e-6)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 1000), st.integers(4, 60), st.integers(-9, 9), st.sampled_from([0.5, 0.9, 0.99]))
def test_a_slope_and_its_interval_equal_scipys_in_any_units(seed, rows, power, level):
    x, y = np.random.default_rng(seed).normal(size=(2, rows))
    wanted, unit = stats.linregress(x, y), 10.0**power
    found = inference.coefficient_table(inference.estimate(defined(y, x=(x + 1000) * unit)), level).loc["x"]
    assert found["p_value"] == pytest.approx(wanted.pvalue)
    interval = stats.t.interval(level, rows - 2, wanted.slope, wanted.stderr)
    assert [found["low"] * unit, found["high"] * unit] == pytest.approx(interval)


@pytest.mark.parametrize("has_classes", [False, True])
def test_collinear_and_constant_columns_are_named_and_change_nothing(has_classes):
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 40))
    problem = defined(y > 0 if has_classes else y, a=a, b=b, total=a + 1000 * b, same=np.full(40, 0.1), c=c)
    fitted = inference.estimate(problem)
    assert [(note.id, note.values) for note in fitted.notes] == [
        ("collinear_term", {"term": "total", "others": ["a", "b"]}),
        ("constant_term", {"term": "same"}),
    ]
    alone = inference.estimate(problem.using(["a", "b", "c"]))
    pd.testing.assert_frame_equal(inference.coefficient_table(fitted), inference.coefficient_table(alone))


def test_more_columns_than_rows_is_named():
    y, *columns = np.random.default_rng(0).normal(size=(13, 10))
    with pytest.raises(mlcore.InputError, match="13 coefficients to estimate from 10 rows"):
        inference.estimate(defined(y, **{f"c{place}": column for place, column in enumerate(columns)}))


def test_rows_of_one_class_are_named():
    with pytest.raises(mlcore.InputError, match="all of the class “no”"):
        inference.estimate(defined(["no"] * 5 + ["yes"] * 5, x=np.arange(10)).take(np.arange(5)))


def test_a_perfect_fit_has_no_p_values():
    fitted = inference.estimate(defined(0.3 * np.arange(9.0) + 1, x=np.arange(9.0)))
    assert [note.id for note in fitted.notes] == ["perfect_fit"]
    assert inference.coefficient_table(fitted)["p_value"].isna().all()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 9), min_size=2, max_size=12), st.lists(st.integers(6, 20), min_size=2, max_size=12))
def test_one_column_separates_exactly_when_the_classes_do_not_overlap(no, yes):
    problem = defined(["no"] * len(no) + ["yes"] * len(yes), x=no + yes)
    if len(set(no + yes)) > 1 and (max(no) <= min(yes) or max(yes) <= min(no)):
        with pytest.raises(mlcore.InputError, match="perfectly separated by “x”"):
            inference.estimate(problem)
    elif len(set(no + yes)) > 1:
        wanted = mlcore.fit(problem, "linear").coefficients
        np.testing.assert_allclose(inference.estimate(problem).in_units()[0], wanted, 1e-4, 1e-5)


def test_a_level_with_one_class_is_named():
    x, noise = np.random.default_rng(0).normal(size=(2, 90))
    kind = np.repeat(["a", "b", "c"], [43, 43, 4])
    with pytest.raises(mlcore.InputError) as raised:
        inference.estimate(defined((x + noise > 0) | (kind == "c"), x=x, kind=kind))
    assert (raised.value.id, raised.value.values) == ("separated", {"terms": ["kind_c"]})


def test_a_far_out_row_is_not_separation_and_the_positive_class_sets_the_sign():
    problem = defined(["no", "yes", "no", "yes", "no", "yes", "yes"], x=[1, 2, 3, 4, 2, 5, 900])
    yes, no = (inference.estimate(replace(problem, positive=label)).in_units()[0] for label in ("yes", "no"))
    assert yes[1] > 0
    np.testing.assert_allclose(yes, -no)
