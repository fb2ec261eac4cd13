import numpy as np
import pytest

from mlcore.teaching import descent
from mlcore.teaching.costs import cost_of, outcomes
from mlcore.teaching.inference import with_ones
from tests.reference import cases, problem_of


@pytest.mark.parametrize(
    ("model", "dataset", "rate", "steps"),
    [("lm", "cars.csv", 0.3, 50), ("lm", "mtcars.csv", 0.3, 500), ("glm", "Default.csv", 20, 800)],
)
def test_descent_converges_to_lm_and_glm(model, dataset, rate, steps):
    case = cases("linear", model=model, dataset=dataset)[0]
    problem = problem_of(case)
    x = problem.cells.numbers
    walk = descent.descend(
        with_ones((x - x.mean(0)) / x.std(0)), outcomes(problem), cost_of(problem), [0] * len(case["coef"]), rate, steps
    )
    slopes = walk.points[-1, 1:] / x.std(0)
    assert [walk.points[-1, 0] - slopes @ x.mean(0), *slopes] == pytest.approx(case["coef"], 1e-6)


def test_annealing_at_one_temperature_visits_places_as_boltzmann_says():
    places = descent.anneal(np.square, np.zeros(4000), np.full(100, 0.5), 1.5, seed=0)
    assert places[-1].var() == pytest.approx(0.25, 0.1)  # exp(-x² / T) is a normal curve of variance T / 2
