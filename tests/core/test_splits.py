import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.model_selection import train_test_split

from mlcore import InputError, holdout, make_folds
from tests.core.tables import mixed, question

properties = settings(derandomize=True, deadline=None, max_examples=80)
seeds, counts, schemes = st.integers(0, 1000), st.integers(2, 5), st.sampled_from(["random", "stratified"])


@st.composite
def problems(draw, grouped=True, timed=False):
    rows, random = draw(st.integers(12, 80)), np.random.default_rng(draw(seeds))
    y = random.choice(list("pqr"), rows, p=[0.7, 0.2, 0.1]) if draw(st.booleans()) else random.normal(size=rows)
    frame, roles = pd.DataFrame({"y": y}), {}
    if grouped and draw(st.booleans()):
        frame["store"] = random.permutation(rows) % draw(st.integers(6, rows))
        roles |= {"group": "store", "units": frame.store.to_numpy()}
    if timed and draw(st.booleans()):
        frame["day"] = pd.to_datetime(random.permutation(rows) % draw(st.integers(6, rows)), unit="D")
        roles["time"] = "day"
    return question(frame, **roles)


def assert_apart(problem, split):
    unit_of = np.arange(len(problem)) if problem.units is None else problem.units
    assert len(split.train)
    assert len(split.test)
    assert not set(unit_of[split.train]) & set(unit_of[split.test])


@properties
@given(problems(), counts, schemes, seeds, st.floats(0.01, 0.99))
def test_splits_partition_the_rows_and_never_divide_a_unit(problem, count, scheme, seed, share):
    folds = make_folds(problem, count, scheme, repeats=2, seed=seed)
    assert len(folds) == 2 * count
    for repeat in folds[:count], folds[count:]:
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(len(problem)))
    for split in *folds, holdout(problem, share, scheme, seed):
        assert_apart(problem, split)
        assert len(split.train) + len(split.test) == len(problem)


@properties
@given(problems(grouped=False), counts, seeds)
def test_stratified_splits_share_out_each_class_or_quartile(problem, count, seed):
    strata = problem.y if problem.classes else problem.y.argsort().argsort() * 4 // len(problem)
    folds = make_folds(problem, count, "stratified", seed=seed)
    tallies = np.array([np.bincount(strata[split.test], minlength=4) for split in folds])
    assert np.ptp(tallies, axis=0).max() <= 1
    assert np.ptp(tallies.sum(axis=1)) <= 1
    held = np.bincount(strata[holdout(problem, 0.3, "stratified", seed).test], minlength=4)
    assert np.abs(held - 0.3 * tallies.sum(axis=0)).max() < 1


@properties
@given(problems(timed=True), counts, seeds)
def test_time_order_never_trains_on_the_future(problem, count, seed):
    when = problem.frame.day.to_numpy() if problem.time else np.arange(len(problem))
    try:
        folds = make_folds(problem, count, "time", seed=seed)
    except InputError:
        reject()
    for split in *folds, holdout(problem, 0.3, "time", seed):
        assert_apart(problem, split)
        assert when[split.train].max() < when[split.test].min()


def test_a_panel_is_tested_on_later_months_of_other_stores():
    frame = pd.DataFrame({"store": np.tile(range(8), 12), "month": np.repeat(range(12), 8), "y": 1.0})
    split = holdout(question(frame, group="store", time="month", units=frame.store.to_numpy()))
    assert frame.iloc[split.train].nunique()[["store", "month"]].tolist() == [6, 9]
    assert frame.iloc[split.test].nunique()[["store", "month"]].tolist() == [2, 3]


@pytest.mark.parametrize("scheme", ["random", "stratified"])
def test_the_seed_decides_the_split(scheme):
    def drawn(seed):
        splits = [holdout(mixed(), 0.25, scheme, seed), *make_folds(mixed(), 3, scheme, seed=seed)]
        return [split.test.tolist() for split in splits]

    assert drawn(1) == drawn(1)
    assert all(one != other for one, other in zip(drawn(1), drawn(2), strict=True))


def test_a_random_holdout_is_train_test_split():
    expected = train_test_split(np.arange(90), test_size=0.3, random_state=7)[1]
    assert_array_equal(holdout(mixed(), 0.3, seed=7).test, np.sort(expected))


def test_given_folds_may_count_the_rows_that_define_dropped():
    problem = question(pd.DataFrame({"y": [1.0, 2, 3]}), in_use=np.array([True, False, True, True]))
    assert [split.test.tolist() for split in make_folds(problem, ["b", "b", "a", "b"])] == [[1], [0, 2]]
