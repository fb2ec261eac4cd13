"""An additive model: a smooth curve for each column, a few products of two columns, and a ridge penalty."""

from dataclasses import replace
from functools import partial
from typing import Any

from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge

from mlcore.encoding import Scaling
from mlcore.models import linear
from mlcore.models.code import PythonCode, RCode, Script
from mlcore.models.linear import R_TIGHT
from mlcore.models.record import Grid, Model, RowLimits, Search, Shape, every_notch, output_count
from mlcore.parameters import Parameter, Settings, geometric
from mlcore.problem import Problem
from mlcore.solvers.additive import LINE, PAIR_LIMIT, SCREENING_PENALTY, TREND, AdditivePath
from mlcore.solvers.splines import KNOTS, PRIOR_VARIANCES, TAIL
from mlcore.source import quoted, r_listing, r_literal, remark, unused
from mlcore.training import Training

PENALTIES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0)
# Within these, a fit takes about a second at most. Each of three or more classes has its own coefficients.
MOST_FEATURES, MOST_COEFFICIENTS, MOST_CELLS = 300, 600, 25_000_000
MOST_PAIRED_COLUMNS = 300
ROWS_PER_PAIR, MOST_PAIRS = 30, 40
ALPHAS: dict[type, dict[str, str]] = {
    Ridge: {"alpha": "len(y) * penalty"},
    PoissonRegressor: {"alpha": "np.mean(y) * penalty"},
    LogisticRegression: {"C": "1 / (len(y) * penalty)"},
}
SIZES = ", ".join(f"1/{round(1 / variance)}" for variance in PRIOR_VARIANCES)
SHARES = ", ".join(map(str, KNOTS))

PYTHON_SPLINE = f"""\
def spline(column, bends):
    low, high = np.quantile(column, [{TAIL}, 1 - {TAIL}], method="nearest")
    inside = column[(low < column) & (column < high)]
    if not bends or not len(inside):
        return lambda x: np.empty((len(x), 0))
    values = np.unique(inside) if len(set(inside)) <= bends else inside
    shares = [{SHARES}][:bends]
    knots = np.append(low, pd.unique(np.quantile(values, shares, method="nearest")))

    def powers(x):
        d = ((x[:, None] - knots).clip(0) ** 3 - (x[:, None] - high).clip(0) ** 3) / (high - knots)
        return np.column_stack([np.ones(len(x)), x, d[:, 1:] - d[:, :1]])

    rotation = np.linalg.inv(np.linalg.qr(powers(column), mode="r"))[:, 2:]
    sizes = np.sqrt(len(column) * np.array([{SIZES}]))
    return lambda x: powers(x) @ rotation * sizes[: len(knots) - 1]

"""
PYTHON_FEATURES = """\
class Features(TransformerMixin, BaseEstimator):
    def __init__(self, bends, pairs):
        self.bends, self.pairs = bends, pairs

    def fit(self, x, y):
        self.splines_ = [spline(column, self.bends) for column in x.T]
        target = {target}
        linear = Ridge({penalty} * len(x)).fit(x, target)
        residuals = target - linear.predict(x).reshape(target.shape)
        z = x.clip(-{limit}, {limit})
        pairs = np.array(np.triu_indices(x.shape[1], 1))
        strength = sum((z.T * each @ z)[*pairs] ** 2 for each in residuals.T)
        self.pairs_ = pairs[:, np.argsort(-strength, kind="stable")[: self.pairs]]
        return self

    def transform(self, x):
        curves = [curve(column) for curve, column in zip(self.splines_, x.T)]
        lines = {lines}
        return np.hstack([lines, *curves, x.clip(-{limit}, {limit})[:, self.pairs_].prod(axis=1)])"""
R_SPLINE = f"""\
nearest <- function(x, shares) sort(x)[round((length(x) - 1) * shares) + 1]
spline <- function(column, bends) {{
  ends <- nearest(column, c({TAIL}, 1 - {TAIL}))
  inside <- column[ends[1] < column & column < ends[2]]
  if (!bends || !length(inside)) return(\\(x) NULL)
  values <- if (n_distinct(inside) <= bends) unique(inside) else inside
  knots <- unique(nearest(values, c({SHARES})[1:bends]))
  d <- \\(x, knot) (pmax(x - knot, 0)^3 - pmax(x - ends[2], 0)^3) / (ends[2] - knot)
  powers <- \\(x) cbind(1, x, outer(x, knots, d) - d(x, ends[1]))
  rotation <- solve(qr.R(qr(powers(column), tol = 0)), tol = 0)[, -(1:2), drop = FALSE]
  sizes <- sqrt(length(column) * c({SIZES})[seq_along(knots)])
  \\(x) sweep(powers(x) %*% rotation, 2, sizes, "*")
}}"""
R_FEATURES = """\
prep.step_features <- function(x, training, info, ...) {{
  columns <- info$variable[info$role == "predictor"]
  y <- training[[info$variable[info$role == "outcome"]]]
  raw <- as.matrix(training[columns])
  center <- colMeans(raw)
  standard <- \\(rows) scale(rows, center, sqrt(colMeans(sweep(raw, 2, center)^2)))
  limited <- \\(z) pmin(pmax(z, -{limit}), {limit})
  z <- standard(raw)
  curves <- map(columns, \\(name) spline(z[, name], {bends}))
  target <- scale({outputs}, scale = FALSE)
  gram <- crossprod(z) + diag({penalty} * nrow(z), ncol(z))
  left <- target - z %*% solve(gram, crossprod(z, target))
  strength <- Reduce(`+`, map(asplit(left, 2), \\(r) crossprod(limited(z) * c(r), limited(z))^2))
  pairs <- which(lower.tri(strength), arr.ind = TRUE)
  pairs <- head(pairs[order(-strength[pairs]), , drop = FALSE], {pairs})
  x$expand <- function(rows) {{
    z <- standard(as.matrix(rows[columns]))
    bends <- do.call(cbind, imap(curves, \\(curve, j) curve(z[, j])))
    products <- limited(z[, pairs[, 1], drop = FALSE]) * limited(z[, pairs[, 2], drop = FALSE])
    lines <- {lines}
    features <- cbind(lines, bends, products, 0){unit}
    colnames(features) <- paste0("x..", seq_len(ncol(features)))
    bind_cols(rows[setdiff(names(rows), columns)], as_tibble(features))
  }}
  x$trained <- TRUE
  x
}}
bake.step_features <- function(object, new_data, ...) object$expand(new_data)
features <- recipes::step("features", role = "predictor", trained = FALSE, skip = FALSE, id = "f")
steps <- add_step(steps, features)"""


def room(problem: Problem) -> int:
    """How many features there is time and memory for, beyond the encoded columns."""
    most = min(MOST_FEATURES, MOST_COEFFICIENTS // output_count(problem), MOST_CELLS // len(problem))
    return max(most - len(problem.terms), len(problem.terms) // 4)


def usual_pairs(problem: Problem, rows: int) -> int:
    columns = len(problem.terms)
    possible = columns * (columns - 1) // 2 if columns <= MOST_PAIRED_COLUMNS else 0
    return min(possible, MOST_PAIRS, max(rows // ROWS_PER_PAIR, 1), room(problem) // 3)


def usual_bends(problem: Problem) -> int:
    numbers = sum(term.level is None for term in problem.terms) or 1
    return min(len(KNOTS), (room(problem) - usual_pairs(problem, len(problem))) // numbers)


PARAMETERS = (
    Parameter("penalty", "alpha", "real", 0.03, geometric(1e-4, 30), 1e-6, 1000, log=True, higher_is_simpler=True),
    Parameter("bends", "bends", "whole", usual_bends, range(len(KNOTS) + 1), high=len(KNOTS)),
    Parameter("pairs", "pairs", "whole", 0, (0, 1, 2, 3, 5, 10, 20, 40, 80), high=1000),
    Parameter("link", "PoissonRegressor", "choice", "identity", ("identity", "log"), task="regression"),
)


def estimator(data: Training, settings: Settings) -> Any:
    penalty = settings["penalty"]
    if data.classes:
        return LogisticRegression(C=1 / (len(data.y) * penalty), solver="newton-cholesky", tol=1e-10)
    if settings["link"] == "log":
        return PoissonRegressor(alpha=data.y.mean() * penalty, solver="newton-cholesky", tol=1e-10)
    return Ridge(alpha=len(data.y) * penalty)


def standardized(settings: Settings) -> Scaling:
    return "standardize"


def compare_grid(search: Search) -> Grid:
    problem = search.problem
    grid: Grid = {"penalty": list(PENALTIES), "pairs": sorted({0, usual_pairs(problem, search.rows)})}
    # The test rows count here, only because the winner is refitted on them too.
    if not problem.classes and problem.y.min() >= 0:
        grid["link"] = ["identity", "log"]
    return grid


def quick_grid(search: Search) -> Grid:
    return compare_grid(search) | {"penalty": list(PENALTIES[1::2])}


def memory(shape: Shape, settings: Settings) -> float:
    """A linear fit on the features, after a search for pairs that copies the matrix."""
    features = shape.columns + min(shape.columns * settings["bends"], 2 * MOST_FEATURES) + settings["pairs"]
    search = 2 * shape.rows * shape.columns + 5 * shape.columns**2 if settings["pairs"] else 0
    return max(8 * search, 8 * shape.rows * features + linear.memory(replace(shape, columns=features), settings))


def python(script: Script) -> PythonCode:
    target = "pd.get_dummies(y).to_numpy(float)" if script.problem.classes else "y.to_numpy()[:, None]"
    trends = list(script.problem.schema.trends)
    lines = f"x * np.where(np.isin(range(x.shape[1]), {trends}), {TREND}, {LINE})" if trends else f"x * {LINE}"
    features = PYTHON_FEATURES.format(target=target, penalty=SCREENING_PENALTY, limit=PAIR_LIMIT, lines=lines)
    return PythonCode(
        imports={"sklearn.base": ["BaseEstimator", "TransformerMixin"], "sklearn.linear_model": ["Ridge"]},
        definitions=[remark("spline"), PYTHON_SPLINE, remark("features"), features],
        steps=['("features", Features(bends, pairs))'],
        formulas=lambda settings, built: ALPHAS[type(built)],
    )


def r(script: Script) -> RCode:
    problem, settings = script.problem, script.settings
    classes = len(problem.classes)
    is_log = settings["link"] == "log" and not classes
    days = (unused(f"{name}_days", [problem.target, *problem.predictors]) for name in problem.schema.dates)
    sizes = f"ifelse(columns %in% c({', '.join(quoted(script.names[name]) for name in days)}), {TREND}, {LINE})"
    lines = f'sweep(z, 2, {sizes}, "*")' if problem.schema.dates else f"z * {LINE}"
    features = R_FEATURES.format(
        bends=settings["bends"],
        outputs='outer(y, unique(y), "==")' if classes else "y",
        unit=" / sqrt(mean(y))" if is_log else "",
        pairs=settings["pairs"],
        penalty=SCREENING_PENALTY,
        limit=PAIR_LIMIT,
        lines=lines,
    )
    path = sorted({settings["penalty"], *script.grid.get("penalty", ())}, reverse=True)
    family = [] if classes else ["family = quasipoisson()" if is_log else "family = gaussian()"]
    return RCode(
        function={0: "linear_reg", 2: "logistic_reg"}.get(classes, "multinom_reg"),
        engine="glmnet",
        is_exact=True,
        arguments=("penalty",),
        constants=("mixture = 0",),
        options=(*family, "path_values = path", "standardize = FALSE", R_TIGHT.replace(")", ", epsnr = 1e-14)")),
        drops_constant_columns=True,
        definitions=(
            *(remark("spline"), R_SPLINE, remark("features"), features),
            *(remark("r_path"), r_listing("path <- c(", map(r_literal, path), ")")),
        ),
    )


ADDITIVE = Model(
    name="additive",
    parameters=PARAMETERS,
    estimator=estimator,
    path=AdditivePath,
    scaling=standardized,
    imputes=True,
    ensemble=False,
    uses_predictors=True,
    is_linear=False,
    extrapolation="straight_on",
    default_grid=partial(every_notch, PARAMETERS[0]),
    compare_grid=compare_grid,
    compare_notches=None,
    quick_grid=quick_grid,
    quick_folds=None,
    compare_order=35,
    limits=RowLimits(compare=20_000, effort=output_count, fit=100_000, memory=memory),
    python=python,
    r=r,
)
