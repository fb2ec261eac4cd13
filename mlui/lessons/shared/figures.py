"""Headline scores, which follow the main slider while the sentence waits for its release."""

from mlui.frame import page
from mlui.text import number, t


def show_scores(metric: str, /, **by_role: float) -> None:
    """One metric's value for each role, as in `show_scores("rmse", train=1.2, validation=1.9)`."""
    name, spec = (t("error_rate"), ".1%") if metric == "error_rate" else (t(f"metric.{metric}"), "")
    page.figures({f"{t(f'role.{role}')} · {name}": number(score, spec) for role, score in by_role.items()})
