"""Nested cross-validation in both scripts. It follows the step that tunes, and uses what that step defines."""

from mlcore.export.plan import Plan
from mlcore.source import Section, listing, quoted

PYTHON = """\
inner = [(np.flatnonzero(data[name] == "train"), np.flatnonzero(data[name] == "test")) for name in marks]
simplest_first = [ParameterGrid(grid)[row] for row in candidates.index]
nested = []
for k, outer in enumerate(folds):
    inside = inner[{count} * k : {count} * (k + 1)]
    means = [resample(inside, **each)["{metric}"].mean() for each in simplest_first]
    chosen = simplest_first[np.{best}(means)]
    nested.append(resample([outer], **chosen)["{metric}"][0])
print(f"nested_{metric}: {{np.nanmean(nested):.10g}} (std_err {{pd.Series(nested).sem():.4g}})")"""
R = """\
inner <- map(unname(as.list(inner_marks)), \\(side) split_at(which(side == "train"), which(side == "test")))
scores_on <- function(parts, grid) {{
  folds <- manual_rset(parts, paste0("Fold", seq_along(parts)))
  tune_grid({options}) |>
    collect_metrics() |>
    filter(.metric == "{yardstick}")
}}
nested <- map_dbl(seq_along(splits), \\(k) {{
  inside <- inner[{count} * (k - 1) + 1:{count}]
  chosen <- arrange(scores_on(inside, grid), {order})[1, names(grid)]
  inner_join(scores_on(unname(splits[k]), grid), chosen, by = names(grid))$mean
}})
cat(sprintf("nested_{metric}: %.10g\\n", mean(nested, na.rm = TRUE)))"""


def in_python(plan: Plan) -> Section:
    best = "nanargmin" if plan.lower_is_better else "nanargmax"
    loop = PYTHON.format(count=plan.inner_folds, metric=plan.metrics[0], best=best)
    return Section("nested", [listing("marks = [", map(quoted, plan.inner_columns), "]"), loop])


def in_r(plan: Plan, yardstick: str, options: list[str], simplest_first: list[str]) -> Section:
    """`options` are those of `tune_grid`, and `yardstick` is the first metric's name there."""
    best = "mean" if plan.lower_is_better else "desc(mean)"
    words = {"options": ", ".join(options), "order": ", ".join([best, *simplest_first]), "yardstick": yardstick}
    return Section("nested", [R.format(count=plan.inner_folds, metric=plan.metrics[0], **words)])
