"""The scikit-learn or XGBoost script, as sections."""

import ast

import sklearn.metrics

from mlcore.export import nested
from mlcore.export.plan import Plan
from mlcore.export.python_columns import pipeline_class, preparing
from mlcore.export.python_data import reading, splitting
from mlcore.export.python_estimator import Call, branches, call, calls, literal, words
from mlcore.export.python_metrics import scoring
from mlcore.notes import Note
from mlcore.parameters import Settings
from mlcore.source import Section, listing, remark

ALIASES = {"np": "numpy", "pd": "pandas"}
IMPORTS = {
    "sklearn.base": ["BaseEstimator", "TransformerMixin", "clone"],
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
    for fitted, held_out in {folds}:
        model = fit(X.iloc[fitted], y.iloc[fitted]{passed})
        scores.append(score(model, X.iloc[held_out], y.iloc[held_out]))
    return pd.DataFrame(scores)

"""


def sections(plan: Plan) -> list[Section]:
    found = calls(plan)
    # cross_validate and GridSearchCV serve unless the estimator has to be made afresh for each fold or candidate.
    steps_vary = bool(words(plan.python.steps) & {"X", "y", *plan.settings})
    call_varies = len(found) > 1 or not next(iter(found)).suits_grid_search(plan)
    by_hand = steps_vary or call_varies or plan.python.renumbers or rescales_target(plan) or bool(plan.inner)
    steps = [reading(plan), splitting(plan), modelling(plan, found, by_hand), scoring(plan), evaluating(plan, by_hand)]
    if plan.grid:
        steps.append(tuning(plan, by_hand))
    if plan.inner:
        steps.append(nested.in_python(plan))
    if plan.python.coefficients:
        steps.append(coefficients(plan, by_hand))
    return [importing(plan, steps, list(found)), *steps]


def rescales_target(plan: Plan) -> bool:
    return plan.python.rescales and bool(plan.problem.rescaling)


def importing(plan: Plan, steps: list[Section], found: list[Call]) -> Section:
    tree = ast.parse("\n".join(step.code("en") for step in steps))
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    modules = {module: used & set(names) for module, names in IMPORTS.items()}
    for module, offered in plan.python.imports.items():
        modules.setdefault(module, set()).update(used & set(offered))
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
    lines += plan.python.definitions
    own_class = pipeline_class(plan)
    if lines and own_class:
        lines += ["", ""]
    lines += own_class
    pipeline = "Model" if own_class else "Pipeline"
    scaling = plan.model.scaling(plan.settings)
    if scaling != "none":
        option = "with_std=False" if scaling == "center" else ""
        if "standardize" in plan.grid:
            option = "with_std=standardize"
        steps.append(f'("scale", StandardScaler({option}))')
    steps += plan.python.steps
    steps.append('("model", estimator)')
    if not by_hand:
        estimator = call(plan, plan.settings, []).text("estimator = ")
        return Section("model", [*lines, estimator, listing(f"model = {pipeline}([", steps, "])")])
    variables = set(plan.grid).union(words(plan.python.steps), *(each.words for each in found))
    defaults = [f"{name}={literal(value)}" for name, value in plan.settings.items() if name in variables]
    if lines and not own_class:
        lines += ["", ""]
    lines.append(listing("def fit(", ["X", "y", *defaults], "):"))
    if rescales_target(plan):
        lines += [remark("rescale"), f"    y = {plan.problem.rescaling.code('y')}"]
    lines += branches(found, plan)
    lines.append(listing(f"    model = {pipeline}([", steps, "])"))
    if plan.python.renumbers:
        lines += [remark("renumber"), "    model.seen_, y = np.unique(y, return_inverse=True)"]
    return Section("model", [*lines, "    return model.fit(X, y)"])


def folds(plan: Plan) -> str:
    return "folds" if len(plan.splits) > 1 else "[(train, test)]"


def evaluating(plan: Plan, by_hand: bool) -> Section:
    lines: list[str | Note] = []
    if by_hand and (plan.grid or len(plan.splits) > 1):
        settings = "**settings" if plan.grid else ""
        if plan.inner:
            settings = f"folds=folds, {settings}"
        passed = ", **settings" if plan.grid else ""
        lines.append(FOLD_LOOP.format(settings=settings, folds=folds(plan), passed=passed))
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
    lines: list[str | Note] = []
    if len(plan.splits) > 1:
        lines.append(f"{'model = fit' if by_hand else 'model.fit'}(X, y)")
    return Section(plan.coefficients_topic, [*lines, *plan.python.coefficients])
