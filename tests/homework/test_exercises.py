"""Each exercise against an answer from scikit-learn, SciPy or brute force, worked out from what the student sees."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcore.homework.exercises import EXERCISES, of_lesson
from mlcore.wording import LANGUAGES, format_number
from mlui.frame import course
from mlui.homework import words
from mlui.homework.answer_sheet import read_answer

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)


def stepped(cost, b, rate):
    return b - rate * (cost(b + 1e-6) - cost(b - 1e-6)) / 2e-6


def odds(p):
    return p / (1 - p)


def standardised_distance(d, weight, height, weight_sd, height_sd):
    scale = np.array([weight_sd, height_sd])
    search = NearestNeighbors(n_neighbors=1).fit(d[["weight", "height"]].to_numpy() / scale)
    return search.kneighbors([[weight, height] / scale])[0].item()


def f1_score(d, **_):
    counts = d.set_index("observed_class").loc[["positive", "negative"], ["called_positive", "called_negative"]]
    counts = counts.to_numpy().ravel()
    return metrics.f1_score(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))


def three_folds(d):
    folds = PredefinedSplit(d.fold)
    return -cross_val_score(DummyRegressor(), d[["row"]], d.y, cv=folds, scoring="neg_mean_squared_error").mean()


def forward_stepwise(d):
    chosen = set()
    for size in (1, 2, 3):
        sets = d.predictors.map(lambda names: set(names.split("+")))
        best = d[[len(each) == size and each > chosen for each in sets]].rss.idxmin()
        chosen = sets[best]
    return d.rss[best]


def one_standard_error(d):
    best = d.loc[d.cv.idxmin()]
    return d.penalty[d.cv <= best.cv + best.standard_error].max()


def gini_gain(d, cut):
    tree = DecisionTreeClassifier().fit((d[["x"]] > cut), d.y).tree_
    return tree.impurity[0] - np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])


def best_split(d):
    return ((d.y - DecisionTreeRegressor(max_depth=1).fit(d[["x"]], d.y).predict(d[["x"]])) ** 2).sum()


def forest_variance(d, trees):
    """The variance of a mean is the mean of the covariance matrix."""
    pairs = zip(d.variance, d.correlation, strict=True)
    return min(np.where(np.eye(trees), variance, rho * variance).mean() for variance, rho in pairs)


def two_rounds(d, rate, cut, next_cut, at):
    fit = np.full(len(d), d.y.mean())
    for side in (d[["x"]] > cut, d[["x"]] > next_cut):
        fit += rate * DecisionTreeRegressor().fit(side, d.y - fit).predict(side)
    return fit[d.x == at].item()


def adaboost_weight(d, cut, at):
    """After a round, the mistakes hold half of the weight. The cut is the one that a tree would choose."""
    is_missed = (d.x > cut) != d.y
    error = d.row_weight[is_missed].sum()
    others = [d.row_weight[(d.x > other) != d.y].sum() for other in d.x]
    assert error <= min(*others, 1 - max(others)) + 1e-9
    return d.row_weight[is_missed & (d.x == at)].item() / error / 2


def moved_budget(d, base, amount):
    moves = amount * np.eye(3)
    return max(base + (d.budget + gain - loss) @ d.parameter for gain in moves for loss in moves)


def three_sets(d, test, validation):
    rows = range(d.contracts.sum())
    for percent in (test, validation):
        rows, _ = train_test_split(rows, test_size=len(rows) * percent // 100)
    return len(rows)


INDEPENDENT = {
    "moved_budget": moved_budget,
    "three_sets": three_sets,
    "largest_residual": lambda d, a, b: max(d.y - np.polyval([b, a], d.x), key=abs),
    "impossible_probability": lambda d, a, b: optimize.brentq(lambda x: a + b * x - 1, 0, 999),
    "slope": lambda d: stats.linregress(d.x, d.y).slope,
    "r_squared": lambda d, a, b: metrics.r2_score(d.y, a + b * d.x),
    "descent_step": lambda d, a, b, rate: stepped(lambda b: metrics.mean_squared_error(d.y, a + b * d.x), b, rate),
    "logistic_step": lambda d, a, b, rate: stepped(lambda b: metrics.log_loss(d.y, expit(a + b * d.x)), b, rate),
    "log_loss": lambda d, a, b: metrics.log_loss(d.y, expit(a + b * d.x)),
    "odds_ratio": lambda d, a, b, low, high: odds(expit(a + b * high)) / odds(expit(a + b * low)),
    "neighbour_average": lambda d, at, k: KNeighborsRegressor(k).fit(d[["x"]].to_numpy(), d.y).predict([[at]])[0],
    "standardised_distance": standardised_distance,
    "cheapest_threshold": lambda d, miss, alarm: d.threshold[(d[["misses", "alarms"]] @ [miss, alarm]).idxmin()],
    "f1_score": f1_score,
    "honest_error": lambda d: d.test[d.validation.idxmin()],
    "validation_error": lambda d, **_: min(metrics.root_mean_squared_error(d.y, fit) for fit in (d.simple, d.flexible)),
    "squared_bias": lambda d, truth: ((d.prediction - truth) ** 2).mean() - d.prediction.var(ddof=0),
    "expected_error": lambda d, truth, noise: np.mean([(d.prediction - truth + e) ** 2 for e in (-noise, noise)]),
    "standard_error": lambda d: stats.sem(d.rmse),
    "three_folds": three_folds,
    "forward_stepwise": forward_stepwise,
    "lowest_cp": lambda d, rows, variance: ((d.rss + 2 * d["size"] * variance) / rows).min(),
    "one_standard_error": one_standard_error,
    "ridge_slope": lambda d, penalty: Ridge(penalty).fit(d[["x"]], d.y).coef_[0],
    "gini_gain": gini_gain,
    "best_split": best_split,
    "out_of_bag": lambda d, at, observed: observed - d.prediction[d.draws == 0].mean(),
    "forest_variance": forest_variance,
    "two_rounds": two_rounds,
    "adaboost_weight": adaboost_weight,
}


@each_exercise
def test_the_answer_is_right(exercise):
    for seed in "abcdefgh":
        case = exercise.case(seed)
        expected = INDEPENDENT[exercise.name](pd.DataFrame(case.table), **case.given)
        assert case.answer == pytest.approx(expected, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("seed", "abc")
def test_a_table_of_predictions_comes_from_the_data_in_its_chart(seed):
    case = of_lesson("overfitting")[1].case(seed)
    x, y = case.scene["x"], case.scene["y"]
    for name, degree in (("simple", 1), ("flexible", 5)):
        assert case.table[name] == pytest.approx(np.polyval(np.polyfit(x, y, degree), case.table["x"]), abs=0.051)
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    assert case.given["simple_train"] == pytest.approx(metrics.root_mean_squared_error(y, fitted), abs=0.051)

    case = of_lesson("random_forest")[0].case(seed)
    x, y, at = np.c_[case.scene["x"]], case.scene["y"], case.given["at"]
    for tree, predicted, draws in zip(case.scene["trees"], case.table["prediction"], case.table["draws"], strict=True):
        stump = DecisionTreeRegressor(max_depth=1).fit(x, y, sample_weight=tree["draws"])
        assert predicted == pytest.approx(stump.predict([[at]])[0], abs=0.051)
        assert draws == tree["draws"][at - 1]


@each_exercise
def test_a_rounded_answer_passes_and_a_classmates_seldom_does(exercise):
    cases = [exercise.case(str(seed)) for seed in range(60)]
    answers = [case.answer for case in cases]
    assert max(map(abs, answers)) < 1000  # so a comma can only be a decimal mark
    for answer in answers:
        assert exercise.accepts(answer if exercise.margin is None else float(f"{answer:.3g}"), answer)
    borrowed = [exercise.accepts(theirs, own) for i, own in enumerate(answers) for theirs in answers[:i]]
    assert np.mean(borrowed) < 0.1
    for case in cases:  # the screen rounds none of the numbers that the student works from
        for value in [*case.given.values(), *(cell for column in case.table.values() for cell in column)]:
            assert isinstance(value, str) or read_answer(format_number(value).replace(",", "")) == value


@each_exercise
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_question_and_its_solution_are_whole(exercise, language):
    case = exercise.case("words")
    solution = words.solution(exercise, case, language)
    assert format_number(case.answer, language) in solution
    assert "…" not in solution
    assert "?" in words.question(exercise, case, language)
    assert words.caption(exercise, case, language).endswith(".")
    assert " = " not in words.question(exercise, case, language) + solution  # where a line could break
    if language == "pt" and "places" in case.working:
        assert "; ".join(format_number(place, "pt") for place in case.working["places"]) in solution
    assert len(words.table(case, language)) == len(pd.DataFrame(case.table)) + 1


def test_each_lesson_has_two_exercises_with_numbers_of_their_own():
    assert all(len(of_lesson(lesson)) >= 2 for lesson in course.LESSONS)
    numbers = [exercise.number for exercise in EXERCISES]
    assert numbers == sorted(set(numbers))
