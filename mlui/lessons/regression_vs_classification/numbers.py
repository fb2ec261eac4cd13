"""Each kind of model on one predictor, with a single setting for how flexible it is."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mlcore.fitting import Fitted, fit
from mlcore.metrics import METRICS
from mlcore.parameters import Settings
from mlcore.problem import Problem
from mlcore.progress import each
from mlcore.setup import Setup
from mlcore.splits import make_folds
from mlcore.teaching.costs import outcomes
from mlcore.tuning import tune
from mlui.charts.canvas import Canvas

FLEXIBLE = ("tree", "knn", "forest", "boosting")
FLEXIBILITY = range(1, 9)
FOLDS = 3


def setup_for(problem: Problem, kind: str, flexibility: int) -> Setup:
    """A line through classes is a regression on 0 and 1. The other kinds go from stiff (1) to memorising (8)."""
    if kind == "line" and problem.classes:
        frame = problem.frame.copy(deep=False)
        frame[problem.target] = outcomes(problem)
        problem = replace(problem, frame=frame, task="regression", classes=(), positive=None)
    stiffness = (FLEXIBILITY[-1] - flexibility) / (len(FLEXIBILITY) - 1)  # from 1 down to 0
    rows = max(1, round((len(problem) / 2) ** stiffness))  # from half of the rows down to one
    settings: dict[str, Settings] = {
        "tree": {"tree_depth": flexibility, "cost_complexity": 0, "min_n": 2},
        "knn": {"neighbors": rows},
        "forest": {"trees": 30, "min_n": rows},
        "boosting": {"trees": 2**flexibility, "tree_depth": 2},
    }
    model = kind if kind in FLEXIBLE else "linear"
    return Setup(problem, model, settings.get(kind, {}), metrics=["accuracy" if problem.classes else "rmse"])


def height(model: Fitted, x: np.ndarray) -> np.ndarray:
    """The prediction: a number, or the probability of the positive class."""
    outputs = model.outputs(pd.DataFrame({model.problem.predictors[0]: x}))
    return outputs[:, model.problem.positive_index] if outputs.ndim == 2 else outputs


@dataclass(frozen=True)
class FirstFit:
    setup: Setup
    model: Fitted
    canvas: Canvas
    curve: np.ndarray  # the model on the canvas
    table: pd.DataFrame  # x, observed, predicted and residual, in order of x
    score: float  # the setup's metric on these same rows

    @property
    def accuracy(self) -> float:
        """For classes, the share predicted rightly. A line's own score is an RMSE, so its classes are cut at 0.5."""
        if self.setup.problem.classes:
            return self.score
        return float(((self.table["predicted"] > 0.5) == self.table["observed"]).mean())

    @property
    def impossible_share(self) -> float:
        """Of predictions meant as probabilities, the share below 0 or above 1."""
        return float((~self.table["predicted"].between(0, 1)).mean())


def first_fit(problem: Problem, kind: str, flexibility: int, margin: float = 0.05) -> FirstFit:
    """The picture reaches a `margin` beyond the data."""
    setup = setup_for(problem, kind, flexibility)
    canvas = Canvas.of(problem, margin=margin)
    x = problem.cells.numbers[:, 0]
    model = fit(setup.problem, setup.model, **setup.settings)
    table = pd.DataFrame({"x": x, "observed": outcomes(problem), "predicted": height(model, x)})
    table["residual"] = table["observed"] - table["predicted"]
    score = METRICS[setup.metrics[0]](setup.problem.y, model.outputs(problem.frame))
    if problem.classes:
        canvas = replace(canvas, y_domain=(-0.3, 1.3))  # with room for a line to go where no probability can
    curve = height(model, canvas.grid.iloc[:, 0].to_numpy())
    return FirstFit(setup, model, canvas, curve, table.sort_values("x", kind="stable", ignore_index=True), float(score))


def numbers_needed(model: Fitted) -> int:
    """How many numbers it takes to write the model down: coefficients, thresholds and leaves, or whole rows."""
    path = model.sweep.path
    if model.name == "linear":
        return len(model.coefficients)
    if model.name == "knn":
        return 2 * len(model.problem)  # each row's x and y
    if model.name == "boosting":
        return sum(tree.count("\n") for tree in path.estimator.get_booster().get_dump())  # a line for each node
    trees = path.trees if model.name == "forest" else [path.estimator.tree_]
    return sum(tree.node_count for tree in trees)


def on_folds(problem: Problem, kind: str, flexibility: int, seed: int) -> Setup:
    return replace(setup_for(problem, kind, flexibility), splits=make_folds(problem, FOLDS, seed=seed), seed=seed)


def size_and_error(problem: Problem, seed: int) -> pd.DataFrame:
    """For each flexibility and kind: the `size` of the model, and its cross-validated `error`."""

    splits = make_folds(problem, FOLDS, seed=seed)

    def measure(kind: str) -> pd.DataFrame:
        """One grid holds every flexibility, so that a model's sweep serves them all."""
        setups = [setup_for(problem, kind, flexibility) for flexibility in FLEXIBILITY]
        model = setups[0].model
        grid = {name: sorted({setup.settings[name] for setup in setups}) for name in setups[0].settings}
        tuning = tune(problem, model, grid, splits, seed=seed)
        sizes = each(lambda settings: numbers_needed(fit(problem, model, **settings)), tuning.candidates)
        results = tuning.results.assign(size=sizes).rename(columns={"mean": "error"})
        rows = [tuning.candidates.index(setup.settings) for setup in setups]
        return results.loc[rows, ["size", "error"]].set_axis(FLEXIBILITY)

    kinds = ("line", *FLEXIBLE)
    by_kind = pd.concat(each(measure, kinds), keys=kinds).swaplevel()
    return by_kind.loc[pd.MultiIndex.from_product([FLEXIBILITY, kinds])]
