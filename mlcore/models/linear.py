"""Linear and logistic regression, with glmnet's penalty. `mlcore.solvers` fits every penalty at once."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, LogisticRegression, Ridge

from mlcore.encoding import INTERCEPT
from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.record import (
    STANDARDIZE,
    Grid,
    Model,
    RowLimits,
    Search,
    Shape,
    every_notch,
    output_count,
    scaled_on_request,
)
from mlcore.notes import Note
from mlcore.parameters import Parameter, Settings, evenly, geometric
from mlcore.problem import Problem
from mlcore.solvers.elastic_net import LinearPath
from mlcore.solvers.losses import MOST_COEFFICIENTS
from mlcore.source import r_listing, r_literal, remark, unused
from mlcore.training import Training

TIGHT = {"tol": 1e-10, "max_iter": 100_000}
R_TIGHT = "control = list(thresh = 1e-20, maxit = 1e7)"
ROWS_PER_TERM = 10  # with this many, a quick fit needs no penalty, which would shrink every effect
# The keywords that depend on the rows being fitted, by estimator.
BY_ROWS: dict[type, dict[str, str]] = {
    Ridge: {"alpha": "len(y) * penalty / np.std(y)"},
    ElasticNet: {
        "alpha": "penalty * (mixture + (1 - mixture) / np.std(y))",
        "l1_ratio": "mixture / (mixture + (1 - mixture) / np.std(y))",
    },
    LogisticRegression: {"C": "1 / (len(y) * penalty)"},
}


def penalties(problem: Problem) -> list[float]:
    """From about least squares to past the point where LASSO has dropped every column."""
    spread = 0.3 if problem.classes else float(problem.y.std()) or 1
    return geometric(spread / 4000, spread * 20)


PARAMETERS = (
    Parameter("penalty", "alpha", "real", 0.0, penalties, log=True, higher_is_simpler=True),
    Parameter("mixture", "l1_ratio", "real", 1.0, evenly(0, 1, 0.05), high=1, higher_is_simpler=True),
    STANDARDIZE,
)


def estimator(data: Training, settings: Settings) -> Any:
    penalty = settings["penalty"]
    mixture = settings["mixture"]
    rows = len(data.y)
    if data.classes and not penalty:
        return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    if data.classes:
        solver = "saga" if mixture else "newton-cholesky"
        return LogisticRegression(C=1 / (rows * penalty), l1_ratio=mixture, solver=solver, random_state=0, **TIGHT)
    if not penalty:
        return LinearRegression()
    # glmnet standardises the target as well, which leaves its ridge part divided by the target's spread.
    l1 = penalty * mixture
    l2 = penalty * (1 - mixture) / (data.y.std() or 1)
    if mixture == 0:
        return Ridge(alpha=rows * l2)
    if mixture == 1:
        return Lasso(alpha=l1, **TIGHT)
    return ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), **TIGHT)


def compare_grid(search: Search) -> Grid:
    return {"penalty": penalties(search.problem.take(search.train)), "mixture": [0.0, 1.0]}


def quick_grid(search: Search) -> Grid:
    problem = search.problem
    evidence = np.bincount(problem.y).min() if problem.classes else len(problem)
    if evidence >= ROWS_PER_TERM * len(problem.terms):
        return {"penalty": [0.0]}
    return {"penalty": penalties(problem)[::3], "mixture": [0.0]}


def effort(problem: Problem) -> int:
    return 4 * output_count(problem) if problem.classes else 1


def memory(shape: Shape, settings: Settings) -> float:
    """Copies of the Hessian, numbers for each row and output and, for a wide table, a basis of its rows."""
    coefficients = shape.outputs * min(shape.columns, shape.rows)
    if shape.outputs > 1:  # more are refused
        coefficients = min(coefficients, MOST_COEFFICIENTS)
    basis = 4 * shape.rows * shape.columns if shape.columns > shape.rows else 0
    return 8 * (7 * coefficients**2 + 6 * shape.rows * shape.outputs + basis)


def python(script: Script) -> PythonCode:
    def formulas(settings: Settings, built: Any) -> dict[str, str]:
        by_rows = BY_ROWS.get(type(built), {})
        return {keyword: text for keyword, text in by_rows.items() if 0 < getattr(built, keyword) < np.inf}

    coefficients = [*python_coefficients(script), *python_printing(script.problem, "coefficients")]
    if script.settings["penalty"]:
        coefficients += [*python_per_sd(script), *python_printing(script.problem, "per_sd")]
    return PythonCode(imports={"sys": ["stdout"]}, formulas=formulas, coefficients=coefficients, names_terms=True)


def python_coefficients(script: Script) -> list[str | Note]:
    problem = script.problem
    scale = ' / model["scale"].scale_' if script.settings["standardize"] else ""
    lines: list[str | Note] = [
        f'slopes = model["model"].coef_{scale}',
        'intercept = model["model"].intercept_ - slopes @ model["scale"].mean_',
        f'terms = ["{INTERCEPT}", *model[:-1].get_feature_names_out()]',
    ]
    if len(problem.classes) > 2:
        names = "[classes[position] for position in model.classes_]" if script.lacks_a_class else "classes"
        lines.append(f"coefficients = pd.DataFrame([intercept, *slopes.T], terms, {names})")
    else:
        if problem.classes:
            lines.append(remark("log_odds"))
        sign = "-" if problem.classes and problem.positive_index == 0 else ""
        lines.append(f"coefficients = {sign}pd.Series(np.append(intercept, slopes), terms)")
    return lines


def python_per_sd(script: Script) -> list[str | Note]:
    rows = "X.iloc[train]" if len(script.splits) == 1 else "X"
    scale = ' * model["scale"].scale_' if script.settings["standardize"] else ""
    return [
        remark("per_sd"),
        f"spread = np.asarray(model[:-1].transform({rows})).std(axis=0){scale}",
        "per_sd = coefficients.iloc[1:].mul(spread, axis=0)",
        'print("\\nper_sd")',
    ]


def python_printing(problem: Problem, table: str) -> list[str | Note]:
    """The table's own words may have letters that a console lacks, as one in cp1252 does on Windows."""
    levels = [level for category in problem.schema.categories for level in category.levels.tolist()]
    if all(str(word).isascii() for word in [*problem.predictors, *problem.classes, *levels]):
        return [f"print({table}.to_string())"]
    return [
        remark("console"),
        'encoding = stdout.encoding or "utf-8"',
        f'print({table}.to_string().encode(encoding, "backslashreplace").decode(encoding))',
    ]


def r(script: Script) -> RCode:
    settings = script.settings
    classes = len(script.problem.classes)
    function = {0: "linear_reg", 2: "logistic_reg"}.get(classes, "multinom_reg")
    if classes <= 2 and not settings["penalty"] and "penalty" not in script.grid:
        return RCode(function=function, engine="glm" if classes else "lm", is_exact=True, coefficients=r_coefficients)
    path = sorted({settings["penalty"], *script.grid.get("penalty", ())}, reverse=True)
    steps = []
    if len(script.problem.terms) < 2:  # glmnet wants two columns, and ignores a constant one
        steps.append(f"step_mutate({unused('zero', script.names.values())} = 0)")
    return RCode(
        function=function,
        engine="glmnet",
        is_exact=True,
        arguments=("penalty", "mixture"),
        options=("path_values = path", f"standardize = {r_literal(settings['standardize'])}", R_TIGHT),
        steps=steps,
        definitions=(remark("r_path"), r_listing("path <- c(", map(r_literal, path), ")")),
        coefficients=r_coefficients_per_sd if settings["penalty"] else r_coefficients,
    )


def r_coefficients(fitted: str) -> list[str]:
    return [f"print(as.data.frame(tidy({fitted})))"]


def r_coefficients_per_sd(fitted: str) -> list[str | Note]:
    return [
        f"final <- {fitted}",
        remark("per_sd"),
        "spread <- map_dbl(extract_mold(final)$predictors, \\(x) sqrt(mean((x - mean(x))^2)))",
        "print(as.data.frame(mutate(tidy(final), per_sd = estimate * spread[term])))",
    ]


LINEAR = Model(
    name="linear",
    parameters=PARAMETERS,
    estimator=estimator,
    path=LinearPath,
    scaling=scaled_on_request,
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=True,
    extrapolation="straight_on",
    default_grid=partial(every_notch, PARAMETERS[0]),
    compare_grid=compare_grid,
    compare_notches=None,
    quick_grid=quick_grid,
    quick_folds=None,
    compare_order=10,
    limits=RowLimits(compare=500_000, effort=effort, fit=None, memory=memory),
    python=python,
    r=r,
)
