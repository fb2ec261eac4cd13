"""The tidymodels script, as sections."""

from typing import Any

from mlcore.export import nested
from mlcore.export.plan import Plan
from mlcore.export.r_columns import prepares_by_hand
from mlcore.export.r_data import r_names, reading, recipe, splitting
from mlcore.models.code import RCode
from mlcore.notes import Note
from mlcore.source import Section, quoted, r_listing, r_literal, remark
from mlcore.wording import Phrase

# yardstick 1.3 has no mean squared error.
MSE = """\
mse <- new_numeric_metric(direction = "minimize", function(data, ...) {
  mutate(yardstick::rmse(data, ...), .metric = "mse", .estimate = .estimate^2)
})"""
IN_UNITS = """\
in_units <- function(metric) {{
  force(metric)
  new_numeric_metric(direction = attr(metric, "direction"), function(data, truth, estimate, ...) {{
    data <- mutate(data, across(c({{{{ truth }}}}, {{{{ estimate }}}}), \\(y) {undone}))
    metric(data, {{{{ truth }}}}, {{{{ estimate }}}}, ...)
  }})
}}"""
YARDSTICK = {"r2": "rsq_trad", "log_loss": "mn_log_loss", "auc": "roc_auc", "f1": "f_meas", "kappa": "kap"}


def sections(plan: Plan) -> list[Section]:
    spec = plan.model.r(plan.script(r_names(plan)))
    grid = {name: values for name, values in plan.grid.items() if name in spec.arguments and None not in values}
    grid = {name: [engine_value(plan, spec, name, value) for value in values] for name, values in grid.items()}
    steps = [
        Section("r", [*(f"library({name})" for name in ("tidymodels", *spec.libraries)), f"set.seed({plan.seed})"]),
        reading(plan, spec),
        splitting(plan, spec),
        recipe(plan, spec),
        modelling(plan, spec, grid),
        evaluating(plan, spec),
    ]
    if grid:
        steps += tuning(plan, grid)
    if spec.coefficients:
        rows = "analysis(splits[[1]])" if len(plan.splits) == 1 else "data"
        if rows == "data" and prepares_by_hand(plan):
            rows = "prepared(seq_len(nrow(data)))"
        steps.append(Section(plan.coefficients_topic, list(spec.coefficients(f"fit(model, {rows})"))))
    return steps


def engine_value(plan: Plan, spec: RCode, name: str, value: Any) -> Any:
    """A setting, for the target in the units that the engine gets."""
    step = plan.problem.rescaling.step
    return value / step / step if name in spec.squared else value


def modelling(plan: Plan, spec: RCode, grid: dict[str, list[Any]]) -> Section:
    settings = {name: engine_value(plan, spec, name, value) for name, value in plan.settings.items()}
    lines: list[str | Note] = []
    if not spec.is_exact:
        lines.append(remark("r_engine", engine=Phrase(spec.engine)))
    if spec.missing:
        lines.append(remark("r_missing", engine=Phrase(spec.engine), names=[*map(Phrase, spec.missing)]))
    fixed = [Phrase(name) for name in plan.grid if name not in grid]
    if fixed:
        lines.append(remark("r_fixed", names=fixed))
    lines += spec.definitions
    arguments = [f"{name} = {r_literal(settings[name])}" for name in spec.arguments if settings[name] is not None]
    arguments += spec.constants
    lines += [
        r_listing(f"specification <- {spec.function}(", arguments, ") |>"),
        r_listing("  set_engine(", [quoted(spec.engine), *spec.options], ") |>"),
        f'  set_mode("{plan.problem.task}")',
        "model <- workflow(steps, specification)",
    ]
    return Section("model", lines)


def control(plan: Plan, function: str) -> list[str]:
    if len(plan.problem.classes) != 2:
        return []
    return [f'control = {function}(event_level = "second")']


def evaluating(plan: Plan, spec: RCode) -> Section:
    functions = {metric: YARDSTICK.get(metric, metric) for metric in plan.metrics}
    options = ["model", "folds", "metrics = metrics", *control(plan, "control_resamples")]
    lines: list[str | Note] = [MSE] if "mse" in plan.metrics else []
    if spec.rescales and plan.problem.rescaling:
        lines += [remark("r_units"), IN_UNITS.format(undone=plan.problem.rescaling.undoing_code("y"))]
        lines += [f"{function} <- in_units({function})" for function in functions.values()]
    lines += [
        r_listing("metrics <- metric_set(", functions.values(), ")"),
        r_listing("results <- fit_resamples(", options, ")"),
        remark("r_failed"),
        'stopifnot(!"error" %in% collect_notes(results)$type)',
        "means <- pull(collect_metrics(results), mean, name = .metric)",
        r_listing("shown <- c(", (f'{metric} = "{function}"' for metric, function in functions.items()), ")"),
        'cat(sprintf("%s: %.10g\\n", names(shown), means[shown]), sep = "")',
    ]
    return Section("resample" if len(plan.splits) > 1 else "score", lines)


def tuning(plan: Plan, grid: dict[str, list[Any]]) -> list[Section]:
    yardstick = YARDSTICK.get(plan.metrics[0], plan.metrics[0])
    metric = f'metric = "{yardstick}"'
    columns = [r_listing(f"  {name} = c(", map(r_literal, values), ")") for name, values in grid.items()]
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
    steps = [Section("tune", lines)]
    if plan.inner:
        steps.append(nested.in_r(plan, yardstick, options, order))
    return steps
