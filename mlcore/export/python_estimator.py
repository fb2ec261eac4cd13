"""The estimator's call, printed from the object that `mlcore.estimators` builds."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mlcore.export.plan import Plan
from mlcore.export.source import listing, quoted, remark
from mlcore.notes import Note
from mlcore.paths import Settings, Training

RIDGE_PART = "{penalty} * (1 - {mixture}) / np.std(y)"
# Keywords that depend on the rows being fitted (X and y), by class and keyword.
BY_ROWS = {
    ("Ridge", "alpha"): "len(y) * {penalty} / np.std(y)",
    ("ElasticNet", "alpha"): "{penalty} * {mixture} + " + RIDGE_PART,
    ("ElasticNet", "l1_ratio"): "{mixture} / ({mixture} + (1 - {mixture}) / np.std(y))",
    ("LogisticRegression", "C"): "1 / (len(y) * {penalty})",
    ("DecisionTreeRegressor", "ccp_alpha"): "{cost_complexity} * np.var(y)",
    ("DecisionTreeClassifier", "ccp_alpha"): "{cost_complexity} * {root_impurity}",
}
ROOT_IMPURITY = {
    "gini": "(1 - (y.value_counts(normalize=True) ** 2).sum())",
    "entropy": "entropy(y.value_counts(), base=2)",
}
# Keywords that are more than a new name for a setting, by model and keyword. They matter where it is tuned.
BY_SETTINGS = {
    ("tree", "min_samples_leaf"): "{min_leaf} or max(1, round({min_n} / 3))",
    ("forest", "min_samples_split"): "{min_n} + 1",
    ("boosting", "colsample_bynode"): "min(1, (({mtry} or np.inf) + 0.5) / {columns})",
}


def literal(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    return "np.inf" if value == np.inf else repr(value.item() if isinstance(value, np.generic) else value)


@dataclass(frozen=True)
class Call:
    kind: type
    arguments: tuple[str, ...]
    by_rows: bool  # some argument is computed from the rows being fitted
    renames_only: bool  # each tuned setting is simply its declared keyword

    def text(self, opening: str) -> str:
        return listing(f"{opening}{self.kind.__name__}(", self.arguments, ")")


def build(plan: Plan, settings: Settings) -> Any:
    problem = plan.problem
    x = np.broadcast_to(0.0, (len(problem), len(problem.terms)))  # estimators look only at its shape
    return plan.model.estimator(Training(x, problem.y, len(problem.classes), plan.seed), settings)


def call(plan: Plan, settings: Settings, tuned: list[str]) -> Call:
    """The call for these settings, with the `tuned` ones as variables. It names declared and changed keywords."""
    estimator = build(plan, settings)
    kind, values = type(estimator), estimator.get_params()
    defaults = kind().get_params()
    declared = {each.keyword: each.name for each in plan.model.parameters if each.keyword in values}
    words = {name: name if name in tuned else literal(value) for name, value in settings.items()}
    words["root_impurity"] = ROOT_IMPURITY.get(settings.get("impurity", ""), "")
    words["columns"] = "prepare.fit_transform(X).shape[1]" if plan.lacks_a_level else str(len(plan.problem.terms))
    arguments, by_rows, renamed = [], False, set()
    for keyword in dict.fromkeys([*declared, *values]):
        value, name = values[keyword], declared.get(keyword)
        conversion = BY_SETTINGS.get((plan.model.name, keyword), "")
        counts_columns = "{columns}" in conversion and plan.lacks_a_level and value != 1
        if (formula := BY_ROWS.get((kind.__name__, keyword))) and 0 < value < np.inf:
            text, by_rows = formula.format(**words), True
        elif counts_columns or any(f"{{{each}}}" in conversion for each in tuned):
            text, by_rows = conversion.format(**words), by_rows or counts_columns
        elif name in tuned and value == settings[name]:
            text = name
            renamed.add(name)
        elif keyword != "n_jobs" and value is not None and (name or repr(value) != repr(defaults[keyword])):
            text = literal(value)
        else:
            continue
        arguments.append(f"{keyword}={text}")
    is_converted = any(
        key[0] == plan.model.name and f"{{{n}}}" in rule for key, rule in BY_SETTINGS.items() for n in tuned
    )
    return Call(kind, tuple(arguments), by_rows, renamed == set(tuned) and not is_converted)


def calls(plan: Plan) -> dict[Call, list[Settings]]:
    """The different calls that the chosen settings and the grid need, each with its candidates."""
    candidates = [dict(zip(plan.grid, values, strict=True)) for values in product(*plan.grid.values())]
    found: dict[Call, list[Settings]] = {}
    for candidate in [{name: plan.settings[name] for name in plan.grid}, *candidates]:
        found.setdefault(call(plan, plan.settings | candidate, list(plan.grid)), []).append(candidate)
    return found


def branches(found: dict[Call, list[Settings]]) -> list[str | Note]:
    """Lines of a function that set `estimator`, under conditions where the candidates need different calls."""
    lines: list[str | Note] = [remark("by_rows")] if any(each.by_rows for each in found) else []
    if len(found) == 1:
        return [*lines, next(iter(found)).text("    estimator = ")]
    waiting = dict(found)
    while len(waiting) > 1:
        chosen, test = next_condition(waiting)
        lines += [f"    {'if' if len(waiting) == len(found) else 'elif'} {test}:", chosen.text("        estimator = ")]
        del waiting[chosen]
    return [*lines, "    else:", next(iter(waiting)).text("        estimator = ")]


def next_condition(waiting: dict[Call, list[Settings]]) -> tuple[Call, str]:
    """A call that one setting's value tells from the others or, failing that, the first with all its candidates."""
    for each, candidates in waiting.items():
        others = [other for key, group in waiting.items() if key != each for other in group]
        for name, value in candidates[0].items():
            if all(own[name] == value for own in candidates) and all(other[name] != value for other in others):
                return each, f"{name} == {literal(value)}"
    each, candidates = next(iter(waiting.items()))
    return each, f"[{', '.join(candidates[0])}] in {[list(own.values()) for own in candidates]}"
