"""`mlcore.compare`, tuning and refits included, against a plain loop over six of its seven models, untuned."""

from collections.abc import Iterator
from time import perf_counter

from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import mlcore
from benchmarks.timing import Row, best_time
from mlcore.comparison.ranking import QUICKEST_FIRST, enter, rank
from mlcore.comparison.validation import FOLDS, make_plan
from mlui.frame import samples

UNTUNED = (
    DummyRegressor(),
    make_pipeline(StandardScaler(), LinearRegression()),
    make_pipeline(StandardScaler(), KNeighborsRegressor()),
    DecisionTreeRegressor(random_state=0),
    RandomForestRegressor(random_state=0),
    XGBRegressor(),
)


def run() -> Iterator[Row]:
    problem = samples.load("king_county")
    started = perf_counter()
    plan = make_plan(problem)
    rank(plan, [enter(plan, model) for model in QUICKEST_FIRST[:2]])
    yield Row("Compare King County, first results", "2 seconds", perf_counter() - started, 2, 1)

    started = perf_counter()
    comparison = mlcore.compare(problem)
    seconds = perf_counter() - started
    x, y, split = problem.frame[problem.predictors].to_numpy(), problem.y, plan.holdout

    def loop() -> None:
        for model in UNTUNED:
            folds = KFold(FOLDS, shuffle=True, random_state=0)
            cross_val_score(
                model, x[split.train], y[split.train], cv=folds, scoring="neg_root_mean_squared_error", n_jobs=-1
            )

    default = XGBRegressor().fit(x[split.train], y[split.train]).predict(x[split.test])
    ours, theirs = comparison.test.score, root_mean_squared_error(y[split.test], default)
    assert ours <= theirs, f"The winner's test RMSE is {ours:.0f}, and default XGBoost's {theirs:.0f}."
    yield Row("Compare King County", "cross_val_score loop on all cores", seconds, best_time(loop, 1), 2)
