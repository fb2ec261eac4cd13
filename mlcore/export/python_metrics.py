"""The script's `score` function: each metric in scikit-learn's terms, undefined wherever it is in `mlcore`."""

import numpy as np

from mlcore.export.plan import Plan
from mlcore.metrics import METRICS
from mlcore.notes import Note
from mlcore.source import Section, remark

EXPRESSIONS = {
    "rmse": "root_mean_squared_error(y, predicted)",
    "mse": "mean_squared_error(y, predicted)",
    "mae": "mean_absolute_error(y, predicted)",
    "mape": "100 * mean_absolute_percentage_error(y, predicted)",
    "r2": "r2_score(y, predicted)",
    "rsq": "np.corrcoef(y, predicted)[0, 1] ** 2 if np.ptp(y) and np.ptp(predicted) else np.nan",
    "log_loss": "log_loss(y, probability, labels=labels)",
    "accuracy": "accuracy_score(y, predicted)",
    "auc": 'roc_auc_score(y, probability, multi_class="ovo", labels=labels)',
    "kappa": "cohen_kappa_score(y, predicted, labels=labels)",
}
PER_CLASS = """\
    precision, recall, f1, _ = precision_recall_fscore_support(
        y, predicted, labels=labels, zero_division=np.nan
    )"""
SPECIFICITY = """\
    negatives = multilabel_confusion_matrix(y, predicted, labels=labels)[:, 0]
    specificity = negatives[:, 0] / negatives.sum(axis=1)"""


def expression(plan: Plan, metric: str) -> str:
    problem = plan.problem
    if METRICS[metric].per_class:
        return f"{metric}[positive]" if len(problem.classes) == 2 else f"np.nanmean({metric})"
    text = EXPRESSIONS[metric]
    if metric == "auc" and len(problem.classes) == 2:
        text = "roc_auc_score(y, probability[:, 1])"
    if metric in ("r2", "auc") and any(np.ptp(problem.y[split.test]) == 0 for split in plan.splits):
        return f"{text} if y.nunique() > 1 else np.nan"
    return f"{text} if y.all() else np.nan" if metric == "mape" and not problem.y.all() else text


def scoring(plan: Plan) -> Section:
    entries = [f'        "{metric}": {expression(plan, metric)},' for metric in plan.metrics]
    steps: list[str | Note] = []
    if {"precision", "recall", "f1"} & set(plan.metrics):
        steps.append(PER_CLASS)
    if "f1" in plan.metrics:
        steps += [remark("f1"), "    f1[np.isnan(precision + recall)] = np.nan"]
    if "specificity" in plan.metrics:
        steps.append(SPECIFICITY)
    body = "".join(map(str, [*steps, *entries]))
    names: list[str | Note] = []
    if "labels=" in body:
        names.append("    labels = range(len(classes))")
    if "[positive]" in body:
        names.append(f"    positive = {plan.problem.positive_index}")
    lines = ["def score(model, X, y):", *names, *predictions(plan, body), *steps, "    return {", *entries, "    }"]
    return Section("metrics", lines)


def predictions(plan: Plan, body: str) -> list[str | Note]:
    if plan.lacks_a_class:
        seen = "model.seen_" if plan.python.renumbers else "model.classes_"
        lines: list[str | Note] = [
            remark("absent_class"),
            "    probability = np.zeros((len(y), len(classes)))",
            f"    probability[:, {seen}] = model.predict_proba(X)",
        ]
        if plan.python.renumbers:  # such an engine's 32-bit probabilities do not quite add up to 1
            lines.append("    probability /= probability.sum(axis=1, keepdims=True)")
        return [*lines, "    predicted = probability.argmax(axis=1)"]
    wanted = {"predicted": "predict", "probability": "predict_proba"}
    return [f"    {name} = model.{method}(X)" for name, method in wanted.items() if name in body]
