import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, minimize_scalar

from mlcore.teaching import descent
from mlui.frame import samples
from mlui.lessons.gradient_descent import numbers
from tests.reference import course

CARS, GRADES = samples.load("cars"), samples.load("grades")
LATE = samples.load("late_payments").using(["instalment"])


def test_the_courses_run_stopped_early():
    wanted = course()["results"]["grades_gradient_descent"]["computed"]
    surface = numbers.cost_surface(GRADES, standardize=False, summed=True)
    run = numbers.run(surface, (wanted["start_b"], wanted["start_m"]), wanted["learning_rate"], wanted["steps"])
    found = [*run.walk.points[-1], run.costs[-1], 1 + run.gap, surface.rate_limit]
    names = ["b", "m", "sse", "sse_over_ols_sse", "diverges_above_learning_rate"]
    assert found == pytest.approx([wanted[name] for name in names], 1e-9)
    assert run.ending == "short"


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.sampled_from([CARS, LATE]), st.booleans(), st.floats(-5, 5), st.floats(-5, 5))
def test_the_chain_rule_gives_the_slope_of_the_cost(problem, summed, a, b):
    surface = numbers.cost_surface(problem, True, summed)
    found = surface.weight * surface.cost.factor * numbers.run(surface, (a, b), 0.01, 1).walk.mean_products[0]
    np.testing.assert_allclose(found, approx_fprime([a, b], surface.heights, 1e-6), 1e-4, 1e-3)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from([CARS, GRADES, LATE]), st.booleans(), st.floats(-11, 2), st.floats(-1e6, 1e6), st.integers(0, 9))
def test_no_run_overflows_or_beats_the_exact_answer(problem, standardize, power, start, batch):
    surface = numbers.cost_surface(problem, standardize)
    run = numbers.run(surface, (start, -start), 10**power, 200, batch)
    assert np.isfinite([run.costs, *run.walk.mean_products.T, *run.walk.points.T]).all()
    assert run.costs.min() >= surface.least * (1 - 1e-12)


@pytest.mark.parametrize(
    ("rate", "steps", "batch", "ending"),
    [
        (0.001, 30, 0, "short"),
        (0.3, 30, 0, "arrived"),
        (0.3, 30, 50, "arrived"),
        (0.95, 10, 0, "bouncing"),
        (1, 1000, 0, "bouncing"),
        (1.05, 2, 0, "diverged"),
        (2, 1000, 0, "diverged"),
        (0.9, 10, 1, "unstable"),
        (0.95, 50, 3, "unstable"),
        (0.1, 100, 3, "jittering"),
        (0.001, 100, 20, "short"),
    ],
)
def test_each_ending_is_told_apart(rate, steps, batch, ending):
    assert numbers.run(numbers.cost_surface(CARS, True), (0, 0), rate, steps, batch).ending == ending


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([CARS, GRADES, LATE]), st.booleans(), st.floats(-6, 2), st.integers(1, 40), st.integers(0, 4))
def test_a_run_that_went_uphill_is_never_said_to_have_only_stopped_early(problem, standardize, power, steps, batch):
    run = numbers.run(numbers.cost_surface(problem, standardize), (2, -2), 10**power, steps, batch)
    if run.ending == "short":
        assert run.costs[-1] <= run.costs[0] * (1 + 1e-9)
    if run.ending in ("short", "jittering", "bouncing"):
        assert run.costs.max() <= 1.1 * run.costs[0]


def test_the_standardised_answer_converts_back_to_the_courses_line():
    wanted = course()["results"]["grades_ols"]["computed"]
    surface = numbers.cost_surface(GRADES, standardize=True)
    assert surface.in_units(surface.best) == pytest.approx((wanted["b"], wanted["m"]))


def test_the_smallest_case_can_be_worked_by_hand():
    assert numbers.one_coefficient(0.1, 2).points.ravel() == pytest.approx([0, 0.6, 1.08])
    assert numbers.one_coefficient(1.1, 1).costs == pytest.approx([9, 3.6**2])


def test_mini_batches_are_right_on_average():
    surface = numbers.cost_surface(CARS, True)
    mean_products = descent.descend(surface.x, surface.y, surface.cost, (0, 0), 0, 3000, batch=5).mean_products
    assert mean_products.std(axis=0).min() > 5
    np.testing.assert_allclose(
        mean_products.mean(axis=0), surface.best, atol=1
    )  # at zero, the whole pull is the answer


def test_the_lowest_band_surrounds_the_exact_answer():
    across, up, bands = numbers.contours(numbers.cost_surface(CARS, True), (0, 0), pixels=51)
    assert (np.mean(across), np.mean(up)) == pytest.approx((42.98, 3.93240875912 * CARS.frame["speed"].std(ddof=0)))
    assert (bands.reshape(51, 51)[25, 25], bands.max()) == (0, numbers.BANDS)


def test_descent_stays_in_its_valley_and_heat_gets_annealing_out():
    cold, warm = (numbers.descend_and_anneal(4.75, temperature) for temperature in (0, 1))
    assert cold.descent[-1] == pytest.approx(minimize_scalar(descent.bumpy, bounds=(3.5, 4.8)).x, 1e-4)
    assert (np.diff(descent.bumpy(cold.annealing)) <= 0).all()
    assert cold.share_deepest < 0.1 < 0.6 < warm.share_deepest
