"""The estimator's call, printed from the object that `mlcore.estimators` builds."""

import re
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mlcore.export.plan import Plan
from mlcore.export.source import listing, quoted, remark
from mlcore.notes import Note
from mlcore.paths import Settings, Training

# Keywords that depend on the rows being fitted, by class and keyword.
BY_ROWS = {
    ("Ridge", "alpha"): "len(y) * penalty / np.std(y)",
    ("ElasticNet", "alpha"): "penalty * (mixture + (1 - mixture) / np.std(y))",
    ("ElasticNet", "l1_ratio"): "mixture / (mixture + (1 - mixture) / np.std(y))",
    ("LogisticRegression", "C"): "1 / (len(y) * penalty)",
    ("DecisionTreeRegressor", "ccp_alpha"): "cost_complexity * np.var(y)",
    ("DecisionTreeClassifier", "ccp_alpha"): "cost_complexity * {}",
}
ROOT_IMPURITY = {
    "gini": "(1 - (y.value_counts(normalize=True) ** 2).sum())",
    "entropy": "entropy(y.value_counts(), base=2)",
}


def literal(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    return "np.inf" if value == np.inf else repr(value.item() if isinstance(value, np.generic) else value)


@dataclass(frozen=True)
class Call:
    kind: type
    arguments: tuple[tuple[str, str], ...]  # each keyword and its expression

    def text(self, opening: str) -> str:
        return listing(f"{opening}{self.kind.__name__}(", map("=".join, self.arguments), ")")

    @property
    def words(self) -> set[str]:
        return {word for _, text in self.arguments for word in re.findall(r"\w+", text)}

    @property
    def by_rows(self) -> bool:
        return bool(self.words & {"X", "y"})

    def suits_grid_search(self, plan: Plan) -> bool:
        """It is the same for every fold, and each tuned setting is simply its declared keyword."""
        varying = {pair for pair in self.arguments if set(re.findall(r"\w+", pair[1])) & set(plan.settings)}
        return not self.by_rows and varying == {(plan.model.parameter(name).keyword, name) for name in plan.grid}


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
    arguments = {}
    for keyword in dict.fromkeys([*declared, *values]):
        value, name = values[keyword], declared.get(keyword)
        if text := formula(plan, settings, tuned, kind, keyword, value):
            arguments[keyword] = text
        elif name in tuned and value == settings[name]:
            arguments[keyword] = name
        elif keyword != "n_jobs" and value is not None and (name or repr(value) != repr(defaults[keyword])):
            arguments[keyword] = literal(value)
    return Call(kind, tuple(arguments.items()))


def formula(plan: Plan, settings: Settings, tuned: list[str], kind: type, keyword: str, value: Any) -> str | None:
    """A keyword's expression, where no constant would serve every fold and candidate."""
    if (kind.__name__, keyword) in BY_ROWS and 0 < value < np.inf:
        return BY_ROWS[kind.__name__, keyword].format(ROOT_IMPURITY.get(settings.get("impurity", "")))
    match plan.model.name, keyword:
        case "tree", "min_samples_leaf" if "min_n" in tuned and not settings["min_leaf"]:
            return "max(1, round(min_n / 3))"
        case "forest", "min_samples_split" if "min_n" in tuned:
            return "min_n + 1"
        case "boosting", "colsample_bynode" if settings["mtry"] and ("mtry" in tuned or plan.lacks_a_level):
            columns = "prepare.fit_transform(X).shape[1]" if plan.lacks_a_level else len(plan.problem.terms)
            return f"min(1, (mtry + 0.5) / {columns})"
        # Which of several equally near rows scikit-learn finds depends on how many it is asked for.
        case "knn", "n_neighbors" if plan.has_tied_neighbors:
            return f"max(neighbors, {max(plan.grid['neighbors'])})"
        case "knn", "weights" if plan.has_tied_neighbors:
            return "lambda distances: 1.0 * (np.indices(distances.shape)[1] < neighbors)"
    return None


def calls(plan: Plan) -> dict[Call, list[Settings]]:
    """The different calls that the chosen settings and the grid need, each with its candidates."""
    candidates = [dict(zip(plan.grid, values, strict=True)) for values in product(*plan.grid.values())]
    found: dict[Call, list[Settings]] = {}
    for candidate in [{name: plan.settings[name] for name in plan.grid}, *candidates]:
        found.setdefault(call(plan, plan.settings | candidate, list(plan.grid)), []).append(candidate)
    return found


def branches(found: dict[Call, list[Settings]], plan: Plan) -> list[str | Note]:
    """Lines of a function that set `estimator`, under conditions where the candidates need different calls."""
    lines: list[str | Note] = [remark("by_rows")] if any(each.by_rows for each in found) else []
    if plan.has_tied_neighbors:
        lines.append(remark("tied_neighbors"))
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
                return each, f"{name} {'is' if value is None else '=='} {literal(value)}"
    each, candidates = next(iter(waiting.items()))
    return each, f"[{', '.join(candidates[0])}] in {[list(own.values()) for own in candidates]}"
