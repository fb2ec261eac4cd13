from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import lars_path

import mlcore
from mlcore.teaching import subsets
from mlui.frame import columns, samples
from mlui.lessons.subset_selection import comparisons, numbers
from tests.reference import cases, problem_of

HITTERS, MTCARS = samples.load("hitters"), samples.load("mtcars")
quickly = settings(derandomize=True, deadline=None, max_examples=25)


@pytest.mark.parametrize("case", cases("subset"), ids=lambda case: case["method"])
def test_it_equals_leaps(case):
    found = numbers.select(problem_of(case), case["method"].replace("exhaustive", "best"))
    assert [set(found.names[chosen]) for chosen in found.chosen[1:]] == list(map(set, case["selected"]))
    for criterion in ("rss", "adj_r2", "cp", "bic"):
        assert_allclose(found.criteria[criterion][1:], case[criterion], rtol=1e-7)
    assert {criterion: found.best_size(criterion) for criterion in case["best_size"]} == case["best_size"]
    slopes = found.slopes[found.best_size("bic")] / found.encoder.scale
    ours = {"(Intercept)": found.intercept - slopes @ found.encoder.center}
    ours |= {name: slope for name, slope in zip(found.names, slopes, strict=True) if slope}
    assert ours == pytest.approx(case["coef_at_best_bic"], rel=1e-7)


def test_hybrid_lies_between_leaps_forward_and_best_and_mends_size_eight():
    best, forward = (np.array(cases("subset", method=method)[0]["rss"]) for method in ("exhaustive", "forward"))
    ours = numbers.select(HITTERS, "hybrid").rss[1:]
    assert (best * (1 - 1e-9) <= ours).all()
    assert (ours <= forward * (1 + 1e-9)).all()
    assert ours[7] == pytest.approx(best[7], rel=1e-9)


def refit(x, y, chosen):
    design = np.column_stack([np.ones(len(x)), x[:, list(chosen)]])
    coefficients = np.linalg.lstsq(design, y)[0]
    return ((y - design @ coefficients) ** 2).sum(), coefficients


def tangled(seed, rows=30, count=7):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, count)) @ random.normal(size=(count, count))
    y = x @ random.normal(size=count) + random.normal(size=rows)
    return x, y


def as_problem(x, y):
    frame = pd.DataFrame(x).add_prefix("x")
    return mlcore.define(frame.assign(y=y), "y", predictors=list(frame), task="regression")


@quickly
@given(st.integers(0, 1000), st.booleans())
def test_best_subset_equals_refitting_every_subset(seed, collinear):
    x, y = tangled(seed)
    if collinear:
        x[:, 4] = x[:, 0] - 3 * x[:, 2]
    least = [min(refit(x, y, chosen)[0] for chosen in combinations(range(7), size)) for size in range(8 - collinear)]
    assert_allclose(numbers.select(as_problem(x, y), "best").rss, least, rtol=1e-6)


@quickly
@given(st.integers(0, 1000))
@example(44)  # after one drop, the column that has just come in is the next to go
def test_hybrid_equals_adding_and_dropping_by_refits(seed):
    (x, y), chosen, least = tangled(seed), set(), dict.fromkeys(range(8), np.inf)

    def rss(subset):
        return refit(x, y, sorted(subset))[0]

    while len(chosen) < 7:
        chosen = min((chosen | {column} for column in set(range(7)) - chosen), key=rss)
        least[len(chosen)] = min(least[len(chosen)], rss(chosen))
        while len(chosen) > 2 and rss(less := min((chosen - {one} for one in chosen), key=rss)) < least[len(less)]:
            chosen, least[len(less)] = less, rss(less)
    assert_allclose(numbers.select(as_problem(x, y), "hybrid").rss[1:], list(least.values())[1:], rtol=1e-6)


@quickly
@given(st.integers(0, 1000), st.integers(4, 16), st.sampled_from(["best", "forward", "hybrid"]), st.integers(1, 2))
def test_with_more_columns_than_rows_each_model_is_still_least_squares(seed, rows, method, copies):
    x, y = (values.repeat(copies, axis=0) for values in tangled(seed, rows, 14))
    found = numbers.select(as_problem(x, y), method)
    assert found.sizes[-1] <= len(y) - 2
    expected = [refit(x, y, np.flatnonzero(chosen))[0] for chosen in found.chosen]
    assert_allclose(found.rss, expected, atol=1e-6 * found.rss[0])
    assert found.criteria.cp.isna().all() == found.is_wide


def test_models_tried():
    tried = comparisons.compare_methods(HITTERS)[0]
    assert (tried["best"], tried["forward"], tried["backward"]) == (524_288, 191, 191)


def test_best_subset_reaches_twenty_columns_and_says_why_it_stops():
    found = numbers.select(columns.with_noise(HITTERS, 1), "best")
    assert (found.rss[1:20] <= np.array(cases("subset", method="exhaustive")[0]["rss"]) * (1 + 1e-9)).all()
    with pytest.raises(mlcore.InputError, match="these 21 would take 2,097,152 models"):
        numbers.select(columns.with_noise(HITTERS, 2), "best")


@pytest.mark.parametrize("method", subsets.METHODS)
def test_king_countys_areas_add_up_so_one_is_left_out(method):
    problem = samples.load("king_county")
    found = numbers.select(problem, method)
    assert (found.redundant, found.sizes[-1]) == (["sqft_basement"], 16)
    assert found.rss[-1] == pytest.approx(refit(problem.cells.numbers, problem.y, range(17))[0], rel=1e-8)


def test_cross_validation_searches_afresh_in_each_fold():
    x, y, splits = MTCARS.cells.numbers, MTCARS.y, mlcore.make_folds(MTCARS, 4)
    scores, winners = numbers.cross_validate(MTCARS, "best", splits, 3), set()
    for split, ours in zip(splits, scores[3], strict=True):
        fits = {chosen: refit(x[split.train], y[split.train], chosen) for chosen in combinations(range(10), 3)}
        chosen, (_, coefficients) = min(fits.items(), key=lambda item: item[1][0])
        residuals = y[split.test] - coefficients[0] - x[split.test][:, chosen] @ coefficients[1:]
        assert ours == pytest.approx(np.sqrt((residuals**2).mean()))
        winners.add(chosen)
    assert len(winners) > 1


def test_lassos_columns_are_those_of_least_angle_regression():
    x = mlcore.encoding.Encoder.learn(HITTERS.schema, HITTERS.cells, "standardize")[1]
    path, steps = comparisons.lasso_by_size(HITTERS, np.arange(len(HITTERS)), 6)
    theirs = lars_path(x, HITTERS.y - HITTERS.y.mean(), method="lasso")[2].T[:7]
    assert ((path.slopes()[steps, :, 0] != 0) == (theirs != 0)).all()


def test_a_clear_signal_is_stable_and_noise_is_not():
    problem = columns.with_noise(samples.load("advertising"), 10)
    whole = numbers.select(problem, "forward")
    choices = comparisons.resampled_choices(problem, "forward", 0)
    assert comparisons.agreement(choices, whole, 2) == (1, comparisons.RESAMPLES)
    assert comparisons.agreement(choices, whole, 6)[0] > comparisons.RESAMPLES / 2
