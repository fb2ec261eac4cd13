"""The scikit-learn or XGBoost script, as sections."""

import ast

import sklearn.metrics

from mlcore.export.plan import Plan
from mlcore.export.python_data import preparing, reading, splitting
from mlcore.export.python_estimator import Call, branches, call, calls, literal
from mlcore.export.python_metrics import scoring
from mlcore.export.source import Section, listing, remark
from mlcore.fitting import INTERCEPT
from mlcore.notes import Note
from mlcore.paths import Settings

ALIASES = {"np": "numpy", "pd": "pandas"}
IMPORTS = {
    "scipy.stats": ["entropy"],
    "sklearn.base": ["clone"],
    "sklearn.compose": ["ColumnTransformer"],
    "sklearn.impute": ["SimpleImputer"],
    "sklearn.metrics": sklearn.metrics.__all__,
    "sklearn.model_selection": ["GridSearchCV", "ParameterGrid", "PredefinedSplit", "cross_validate"],
    "sklearn.pipeline": ["Pipeline", "make_pipeline"],
    "sklearn.preprocessing": ["OneHotEncoder", "StandardScaler"],
}
FOLD_LOOP = """\
def resample({settings}):
    scores = []
    for train, test in {folds}:
        model = fit(X.iloc[train], y.iloc[train]{passed})
        scores.append(score(model, X.iloc[test], y.iloc[test]))
    return pd.DataFrame(scores)

"""


def sections(plan: Plan) -> list[Section]:
    found = calls(plan)
    # cross_validate and GridSearchCV serve unless the estimator has to be made afresh for each fold or candidate.
    by_hand = len(found) > 1 or not next(iter(found)).suits_grid_search(plan) or renumbers(plan)
    steps = [reading(plan), splitting(plan), modelling(plan, found, by_hand), scoring(plan), evaluating(plan, by_hand)]
    if plan.grid:
        steps.append(tuning(plan, by_hand))
    if plan.model.name == "linear":
        steps.append(coefficients(plan, by_hand))
    return [importing(steps, list(found)), *steps]


def renumbers(plan: Plan) -> bool:
    """XGBoost wants the classes of its training rows numbered without a gap."""
    return plan.model.name == "boosting" and plan.lacks_a_class


def importing(steps: list[Section], found: list[Call]) -> Section:
    tree = ast.parse("\n".join(step.code("en") for step in steps))
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    modules = {module: used & set(names) for module, names in IMPORTS.items()}
    for each in found:
        public = each.kind.__module__.split("._")[0].removesuffix(".sklearn")
        modules.setdefault(public, set()).add(each.kind.__name__)
    lines: list[str | Note] = [f"import {module} as {alias}" for alias, module in ALIASES.items() if alias in used]
    for module, names in sorted(modules.items()):
        if names:
            line = listing(f"from {module} import (", sorted(names), ")")
            lines.append(line if "\n" in line else line.replace("(", "").replace(")", ""))
    return Section("python", lines)


def modelling(plan: Plan, found: dict[Call, list[Settings]], by_hand: bool) -> Section:
    """`model`, a pipeline; or a function `fit` that makes one for its rows and settings."""
    lines = preparing(plan)
    steps = [f'("prepare", {"clone(prepare)" if by_hand else "prepare"})'] if lines else []
    if (scaling := plan.model.scaling(plan.settings)) != "none":
        option = "with_std=standardize" if "standardize" in plan.grid else "with_std=False" * (scaling == "center")
        steps.append(f'("scale", StandardScaler({option}))')
    steps.append('("model", estimator)')
    if not by_hand:
        estimator = call(plan, plan.settings, []).text("estimator = ")
        return Section("model", [*lines, estimator, listing("model = Pipeline([", steps, "])")])
    variables = set(plan.grid).union(*(each.words for each in found))
    defaults = [f"{name}={literal(value)}" for name, value in plan.settings.items() if name in variables]
    lines += [*["", ""] * bool(lines), listing("def fit(", ["X", "y", *defaults], "):"), *branches(found, plan)]
    lines.append(listing("    model = Pipeline([", steps, "])"))
    if renumbers(plan):
        lines += [remark("renumber"), "    model.seen_, y = np.unique(y, return_inverse=True)"]
    return Section("model", [*lines, "    return model.fit(X, y)"])


def folds(plan: Plan) -> str:
    return "folds" if len(plan.splits) > 1 else "[(train, test)]"


def evaluating(plan: Plan, by_hand: bool) -> Section:
    lines: list[str | Note] = []
    if by_hand and (plan.grid or len(plan.splits) > 1):
        settings = "**settings" * bool(plan.grid)
        lines.append(FOLD_LOOP.format(settings=settings, folds=folds(plan), passed=settings and f", {settings}"))
    if len(plan.splits) == 1:
        lines += [
            f"{'model = fit' if by_hand else 'model.fit'}(X.iloc[train], y.iloc[train])",
            "for metric, value in score(model, X.iloc[test], y.iloc[test]).items():",
            '    print(f"{metric}: {value:.10g}")',
        ]
        return Section("score", lines)
    if by_hand:
        lines.append("scores = resample()")
    else:
        lines += [
            'results = cross_validate(model, X, y, cv=folds, scoring=score, error_score="raise")',
            'scores = pd.DataFrame(results).filter(like="test_").rename(columns=lambda name: name[5:])',
        ]
    printing = '    print(f"{metric}: {values.mean():.10g} (std_err {values.sem():.4g})")'
    return Section("resample", [*lines, "for metric, values in scores.items():", printing])


def tuning(plan: Plan, by_hand: bool) -> Section:
    metric = plan.metrics[0]
    keys = {name: name if by_hand else f"model__{plan.model.parameter(name).keyword}" for name in plan.grid}
    lines: list[str | Note] = ["grid = {"]
    lines += [listing(f'    "{keys[name]}": [', map(literal, values), "],") for name, values in plan.grid.items()]
    lines.append("}")
    if by_hand:
        lines.append(f'fold_scores = pd.DataFrame([resample(**each)["{metric}"] for each in ParameterGrid(grid)])')
    else:
        lines += [
            f'search = GridSearchCV(model, grid, cv={folds(plan)}, scoring=score, refit=False, error_score="raise")',
            f'fold_scores = pd.DataFrame(search.fit(X, y).cv_results_).filter(regex=r"^split\\d+_test_{metric}$")',
        ]
    lines += [
        "candidates = pd.DataFrame(ParameterGrid(grid))",
        'candidates["mean"] = fold_scores.mean(axis=1).to_numpy()',
        'candidates["std_err"] = fold_scores.sem(axis=1).fillna(0).to_numpy()',
    ]
    if plan.simplicity:
        order = [f'"{keys[each.name]}"' for each in plan.simplicity]
        ascending = [not each.higher_is_simpler for each in plan.simplicity]
        options = [f"[{', '.join(order)}]", f"ascending={ascending}", 'kind="stable"']
        lines += [remark("simplest_first"), listing("candidates = candidates.sort_values(", options, ")")]
    best, within = ("idxmin", '<= best["mean"] +') if plan.lower_is_better else ("idxmax", '>= best["mean"] -')
    lines += [
        f'best = candidates.loc[candidates["mean"].{best}()]',
        f'one_se = candidates[candidates["mean"] {within} best["std_err"]].iloc[0]',
        'print("best:", best.to_dict())',
        'print("one_se:", one_se.to_dict())',
    ]
    return Section("tune", lines)


def coefficients(plan: Plan, by_hand: bool) -> Section:
    problem = plan.problem
    lines: list[str | Note] = []
    if len(plan.splits) > 1:
        lines.append(f"{'model = fit' if by_hand else 'model.fit'}(X, y)")
    scale = ' / model["scale"].scale_' * plan.settings["standardize"]
    lines += [
        f'slopes = model["model"].coef_{scale}',
        'intercept = model["model"].intercept_ - slopes @ model["scale"].mean_',
        f'terms = ["{INTERCEPT}", *model[:-1].get_feature_names_out()]',
    ]
    if len(problem.classes) > 2:
        names = "[classes[position] for position in model.classes_]" if plan.lacks_a_class else "classes"
        lines.append(f"coefficients = pd.DataFrame([intercept, *slopes.T], terms, {names})")
    else:
        sign = "-" if problem.classes and problem.positive_index == 0 else ""
        lines += [remark("log_odds")] * bool(problem.classes)
        lines.append(f"coefficients = {sign}pd.Series(np.append(intercept, slopes), terms)")
    return Section(plan.coefficients_topic, [*lines, "print(coefficients.to_string())"])
