"""`mlcore.tune`, the whole call, against R's cv.glmnet and scikit-learn's searches on the same grids and folds."""

import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import mlcore
from benchmarks.timing import Row, best_time
from mlcore.export import python_script
from mlcore.fitting import prepare
from mlcore.models import MODELS
from mlcore.problem import Problem, Task
from mlcore.setup import Setup

SAMPLES = Path(__file__).parents[1] / "sample_data"
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")
MIXTURES = {"LASSO": 1, "ridge": 0, "mixture 0.5": 0.5}
# R is handed the encoded matrix and keeps its default precision, which is looser than ours.
CV_GLMNET = """
suppressMessages(library(glmnet))
given <- commandArgs(trailingOnly = TRUE)
table <- as.matrix(read.csv(given[1], header = FALSE))
y <- table[, 1]; x <- table[, -1]; folds <- (seq_along(y) - 1) %% 10 + 1
once <- function() system.time(gcFirst = FALSE, cv.glmnet(
  x, y, family = given[2], alpha = as.numeric(given[3]), lambda = as.numeric(given[-(1:3)]), foldid = folds
))[c("user.self", "sys.self")] |> sum()
times <- once()
while (sum(times) < 2) times <- c(times, once())
cat(min(times))
"""


def problem_from(frame: pd.DataFrame, target: str, task: Task = "regression") -> Problem:
    return mlcore.define(frame, target, predictors=[name for name in frame if name != target], task=task)


def sample(name: str, target: str, task: Task = "regression", without: tuple[str, ...] = ()) -> Problem:
    return problem_from(pd.read_csv(SAMPLES / name).drop(columns=list(without)).dropna(), target, task)


def simulated(rows: int, columns: int, task: Task = "regression") -> Problem:
    """Correlated columns, of which ten matter."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    y = x[:, :10] @ random.normal(size=10) + 2 * random.normal(size=rows)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y if task == "regression" else y > 0)
    return problem_from(frame, "y", task)


def many_classes(rows: int, columns: int, classes: int) -> Problem:
    """Correlated columns, and classes drawn from a multinomial logistic model of them."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    scores = 0.4 * x @ random.normal(size=(columns, classes)) + random.gumbel(size=(rows, classes))
    return problem_from(pd.DataFrame(x).add_prefix("x").assign(y=scores.argmax(axis=1)), "y", "classification")


def matrix(problem: Problem) -> np.ndarray:
    return prepare(problem, MODELS["tree"], {}, None, 0)[1].x.astype(float)


def penalties(problem: Problem) -> np.ndarray:
    spread = 0.3 if problem.classes else problem.y.std()
    return np.geomspace(spread, spread / (100 if len(problem.terms) > len(problem) else 1000), 50)


def ours(problem: Problem, model: str, grid: dict[str, Any], folds: int = 10, repeats: int = 5) -> float:
    fold_of = np.arange(len(problem)) % folds
    # A copy of the problem has nothing cached, so each call pays for reading the frame as well.
    clock = perf_counter if MODELS[model].ensemble else process_time  # an ensemble is credited for its use of cores
    return best_time(lambda: mlcore.tune(replace(problem), model, grid, fold_of), repeats, clock)


def search_time(search: Any, x: np.ndarray, y: np.ndarray) -> float:
    with threadpool_limits(1):  # on tables this small, the libraries' own threads only slow the baseline down
        return best_time(lambda: search.fit(x, y), 1)


def cv_glmnet(problem: Problem, mixture: float) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script, table = Path(folder, "time.R"), Path(folder, "table.csv")
        script.write_text(CV_GLMNET)
        np.savetxt(table, np.column_stack([problem.y, matrix(problem)]), "%.9g", ",")
        family = {0: "gaussian", 2: "binomial"}.get(len(problem.classes), "multinomial")
        command = [RSCRIPT, script, table, family, mixture, *penalties(problem)]
        return float(subprocess.run([str(part) for part in command], capture_output=True, check=True).stdout)


def has_glmnet() -> bool:
    command = [RSCRIPT, "-e", "library(glmnet)"]
    return bool(shutil.which(RSCRIPT)) and subprocess.run(command, capture_output=True).returncode == 0


def against_glmnet(name: str, problem: Problem, goal: float) -> Iterator[Row]:
    """Each side is called again and again for two seconds, and its quickest call counts."""
    for kind, mixture in MIXTURES.items():
        grid = {"penalty": penalties(problem), "mixture": mixture}
        times: list[float] = []
        while sum(times) < 2:
            times.append(ours(problem, "linear", grid, repeats=1))
        yield Row(f"Tune {kind}, {name}", "cv.glmnet", min(times), cv_glmnet(problem, mixture), goal)


def against_logistic_cv(name: str, problem: Problem) -> Iterator[Row]:
    x, grid = StandardScaler().fit_transform(matrix(problem)), penalties(problem)
    for kind, solver in ("LASSO", "saga"), ("ridge", "lbfgs"):
        search = LogisticRegressionCV(
            Cs=1 / (0.9 * len(x) * grid),
            l1_ratios=[MIXTURES[kind]],
            solver=solver,
            cv=PredefinedSplit(np.arange(len(x)) % 10),
            scoring="neg_log_loss",
            use_legacy_attributes=False,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            theirs = search_time(search, x, problem.y)
        seconds = ours(problem, "linear", {"penalty": grid, "mixture": MIXTURES[kind]})
        yield Row(f"Tune {kind}, {name}", "LogisticRegressionCV", seconds, theirs, 3)


def against_grid_search(name: str, problem: Problem, model: str, values: list[Any], goal: float) -> Row:
    declared, x = MODELS[model], matrix(problem)
    axis, settings = declared.parameters[0], declared.settings(problem, {})
    data = prepare(problem, declared, settings, None, 0)[1]
    candidates = [declared.estimator(data, settings | {axis.name: value}) for value in values]
    search = GridSearchCV(
        Pipeline([("scale", StandardScaler() if model == "knn" else None), ("model", candidates[0])]),
        {"model": candidates},
        scoring="neg_root_mean_squared_error",
        cv=PredefinedSplit(np.arange(len(x)) % 5),
        refit=False,
    )
    seconds = ours(problem, model, {axis.name: values}, 5, repeats=2 if declared.ensemble else 5)
    return Row(f"Tune {model}, {name}", "GridSearchCV", seconds, search_time(search, x, problem.y), goal)


def growth(task: Task) -> Row:
    small, large = simulated(20_000, 20, task), simulated(200_000, 20, task)
    grid = {"penalty": penalties(small)}
    seconds, baseline = ours(large, "linear", grid, repeats=1), 12 * ours(small, "linear", grid, repeats=2)
    return Row(f"Tune LASSO, {task} on 200,000 rows", "12 times 20,000 rows", seconds, baseline, 1)


def neighbors(name: str, large: Problem) -> Iterator[Row]:
    """Every row meets every other, so ten times the rows are a hundred times the pairs."""
    grid = {"neighbors": range(1, 51)}
    seconds, small = ours(large, "knn", grid, 5, repeats=2), ours(large.sample(len(large) // 10), "knn", grid, 5)
    yield Row(f"Tune knn, {name}", "12 times a tenth of the rows", seconds, 12 * small, 1)
    setup = Setup(large, "knn", {"neighbors": 5}, mlcore.make_folds(large, 5))
    yield Row(f"Write a knn script, {name}", "Tuning it", best_time(lambda: python_script(setup), 2), seconds)


def run() -> Iterator[Row]:
    hitters, credit = sample("Hitters.csv", "Salary"), sample("credit_data.csv", "Status", "classification")
    houses = sample("kc_house_data.csv", "price", without=("id", "date"))
    if has_glmnet():
        yield from against_glmnet("Hitters", hitters, 2)
        yield from against_glmnet("King County", houses, 2)
        yield from against_glmnet("simulated 2,000 x 60", simulated(2000, 60), 2)
        yield from against_glmnet("simulated 300 x 2,000", simulated(300, 2000), 1.5)
        yield from against_glmnet("logistic on credit", credit, 1)
        yield from against_glmnet("20 classes, 2,000 x 20", many_classes(2000, 20, 20), 1)
    yield from against_logistic_cv("logistic on credit", credit)
    sizes = list(range(25, 201, 25))
    yield against_grid_search("Hitters", hitters, "knn", list(range(1, 51)), 30)
    yield against_grid_search("Hitters", hitters, "tree", np.geomspace(1e-4, 0.5, 20).tolist(), 5)
    yield against_grid_search("Hitters", hitters, "forest", sizes, 3)
    yield against_grid_search("Hitters", hitters, "boosting", sizes, 3)
    yield from neighbors("King County", houses)
    yield from neighbors("simulated 20,000 x 20", simulated(20_000, 20))
    yield growth("regression")
    yield growth("classification")
