"""The tidymodels script, as sections."""

from dataclasses import dataclass
from typing import Any

from mlcore.export.plan import Plan
from mlcore.export.r_data import learns_levels, r_listing, reading, recipe, splitting
from mlcore.export.source import Section, quoted, remark
from mlcore.notes import Note
from mlcore.wording import Phrase

TIGHT = "control = list(thresh = 1e-20, maxit = 1e7)"
# yardstick 1.3 has no mean squared error.
MSE = """\
mse <- new_numeric_metric(direction = "minimize", function(data, ...) {
  mutate(rmse(data, ...), .metric = "mse", .estimate = .estimate^2)
})"""
YARDSTICK = {"r2": "rsq_trad", "log_loss": "mn_log_loss", "auc": "roc_auc", "f1": "f_meas", "kappa": "kap"}


@dataclass(frozen=True)
class Specification:
    function: str
    engine: str
    arguments: tuple[str, ...] = ()  # settings that the function takes under their own names
    options: tuple[str, ...] = ()  # for the engine
    missing: tuple[str, ...] = ()  # settings that the engine lacks


def literal(value: Any) -> str:
    return str(value).upper() if isinstance(value, bool) else quoted(value) if isinstance(value, str) else repr(value)


def specification(plan: Plan) -> Specification:
    settings, classes = plan.settings, len(plan.problem.classes)
    names = tuple(settings)
    match plan.model.name:
        case "linear":
            function = "linear_reg" if not classes else "logistic_reg" if classes == 2 else "multinom_reg"
            if classes <= 2 and not settings["penalty"] and "penalty" not in plan.grid:
                return Specification(function, "glm" if classes else "lm")
            options = ("path_values = path", f"standardize = {literal(settings['standardize'])}", TIGHT)
            return Specification(function, "glmnet", ("penalty", "mixture"), options)
        case "knn":
            # kknn's predictions standardise the columns, whatever its `scale` option says.
            unscaled = () if settings["standardize"] else ("standardize = FALSE",)
            return Specification("nearest_neighbor", "kknn", ("neighbors", "dist_power"), missing=unscaled)
        case "tree":
            engine = [f"minbucket = {settings['min_leaf']}"] if settings["min_leaf"] else []
            if classes and settings["impurity"] == "entropy":
                engine.append('parms = list(split = "information")')
            missing = tuple(name for name in ("max_leaves", "mtry") if settings[name])
            arguments = ("cost_complexity", "tree_depth", "min_n")
            return Specification("decision_tree", "rpart", arguments, tuple(engine), missing)
        case "forest":
            return Specification("rand_forest", "ranger", names)
        case "boosting":
            return Specification("boost_tree", "xgboost", names)
    return Specification("null_model", "parsnip")


def sections(plan: Plan) -> list[Section]:
    spec = specification(plan)
    grid = {name: values for name, values in plan.grid.items() if name in spec.arguments and None not in values}
    steps = [
        Section("r", ["library(tidymodels)", f"set.seed({plan.seed})"]),
        reading(plan),
        splitting(plan),
        recipe(plan, spec.engine),
        modelling(plan, spec, grid),
        evaluating(plan),
    ]
    if grid:
        steps.append(tuning(plan, grid))
    if plan.model.name == "linear":
        rows = "analysis(splits[[1]])" if len(plan.splits) == 1 else "data"
        if rows == "data" and learns_levels(plan):
            rows = "prepared(seq_len(nrow(data)))"
        steps.append(Section(plan.coefficients_topic, [f"print(as.data.frame(tidy(fit(model, {rows}))))"]))
    return steps


def modelling(plan: Plan, spec: Specification, grid: dict[str, list[Any]]) -> Section:
    settings = plan.settings
    lines: list[str | Note] = []
    if spec.engine in ("kknn", "rpart", "ranger", "xgboost"):
        lines.append(remark("r_engine", engine=Phrase(spec.engine)))
    if spec.missing:
        lines.append(remark("r_missing", engine=Phrase(spec.engine), names=[*map(Phrase, spec.missing)]))
    if fixed := [Phrase(name) for name in plan.grid if name not in grid]:
        lines.append(remark("r_fixed", names=fixed))
    if spec.engine == "glmnet":
        penalties = sorted({settings["penalty"], *grid.get("penalty", ())}, reverse=True)
        lines += [remark("r_path"), r_listing("path <- c(", map(literal, penalties), ")")]
    arguments = [f"{name} = {literal(settings[name])}" for name in spec.arguments if settings[name] is not None]
    if spec.engine == "kknn":
        arguments.append('weight_func = "rectangular"')
    lines += [
        r_listing(f"specification <- {spec.function}(", arguments, ") |>"),
        r_listing("  set_engine(", [quoted(spec.engine), *spec.options], ") |>"),
        f'  set_mode("{plan.problem.task}")',
        "model <- workflow(steps, specification)",
    ]
    return Section("model", lines)


def control(plan: Plan, function: str) -> list[str]:
    return [f'control = {function}(event_level = "second")'] * (len(plan.problem.classes) == 2)


def evaluating(plan: Plan) -> Section:
    functions = {metric: YARDSTICK.get(metric, metric) for metric in plan.metrics}
    options = ["model", "folds", "metrics = metrics", *control(plan, "control_resamples")]
    lines: list[str | Note] = [
        *[MSE] * ("mse" in plan.metrics),
        r_listing("metrics <- metric_set(", functions.values(), ")"),
        r_listing("results <- fit_resamples(", options, ")"),
        remark("r_failed"),
        'stopifnot(!"error" %in% collect_notes(results)$type)',
        "means <- pull(collect_metrics(results), mean, name = .metric)",
        r_listing("shown <- c(", (f'{metric} = "{function}"' for metric, function in functions.items()), ")"),
        'cat(sprintf("%s: %.10g\\n", names(shown), means[shown]), sep = "")',
    ]
    return Section("resample" if len(plan.splits) > 1 else "score", lines)


def tuning(plan: Plan, grid: dict[str, list[Any]]) -> Section:
    metric = f'metric = "{YARDSTICK.get(plan.metrics[0], plan.metrics[0])}"'
    columns = [r_listing(f"  {name} = c(", map(literal, values), ")") for name, values in grid.items()]
    options = ["tunable", "folds", "grid = grid", "metrics = metrics", *control(plan, "control_grid")]
    order = [f"desc({p.name})" if p.higher_is_simpler else p.name for p in plan.simplicity if p.name in grid]
    lines: list[str | Note] = [
        "grid <- expand_grid(\n" + ",\n".join(columns) + "\n)",
        r_listing("tunable <- workflow(steps, set_args(", ["specification", *(f"{n} = tune()" for n in grid)], "))"),
        r_listing("search <- tune_grid(", options, ")"),
        f"best <- select_best(search, {metric})",
        'cat("best:", paste(names(grid), "=", best[names(grid)]), "\\n")',
    ]
    if order and len(plan.splits) > 1:
        lines += [
            r_listing("one_se <- select_by_one_std_err(", ["search", *order, metric], ")"),
            'cat("one_se:", paste(names(grid), "=", one_se[names(grid)]), "\\n")',
        ]
    return Section("tune", lines)
