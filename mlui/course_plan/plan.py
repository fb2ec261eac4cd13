"""The meetings. Their words are `<meeting>.title` and `.point`, and `<meeting>.<activity>.title`, `.ask`, `.answer`."""

from dataclasses import dataclass, field

MEETING_KEY = "meeting"  # in a link to the homework page, whose lessons it ticks


@dataclass(frozen=True)
class Activity:
    name: str
    minutes: int
    page: str
    query: dict[str, str] = field(default_factory=dict)


MEETINGS = {
    "models": (
        Activity("start", 20, "introduction"),
        Activity("both", 15, "regression_vs_classification"),
        Activity("line", 10, "regression_vs_classification", {"class_model": "line"}),
        Activity("hand", 30, "linear_regression"),
        Activity("plane", 15, "linear_regression", {"view": "plane"}),
    ),
    "fitting": (
        Activity("descent", 30, "gradient_descent"),
        Activity("early", 15, "gradient_descent", {"view": "units"}),
        Activity("curve", 25, "logistic_regression"),
        Activity("odds", 20, "logistic_regression", {"view": "odds"}),
    ),
    "scoring": (
        Activity("neighbours", 20, "nearest_neighbors"),
        Activity("units", 10, "nearest_neighbors", {"view": "units"}),
        Activity("bias", 20, "metrics", {"view": "numbers"}),
        Activity("threshold", 25, "metrics", {"view": "threshold"}),
        Activity("matrix", 15, "metrics", {"view": "matrix", "tp": "100", "fn": "25", "fp": "75", "tn": "800"}),
    ),
    "overfitting": (
        Activity("wild", 30, "overfitting", {"degree": "13"}),
        Activity("modest", 10, "overfitting", {"degree": "4"}),
        Activity("tradeoff", 30, "bias_variance"),
        Activity("choosing", 20, "overfitting", {"view": "choosing"}),
    ),
    "validation": (
        Activity("folds", 25, "cross_validation", {"view": "folds"}),
        Activity("spread", 15, "cross_validation", {"view": "spread"}),
        Activity("tuning", 30, "cross_validation", {"view": "tuning"}),
        Activity("leakage", 20, "cross_validation", {"view": "leakage"}),
    ),
    "predictors": (
        Activity("subsets", 25, "subset_selection"),
        Activity("lasso", 30, "regularization", {"view": "paths"}),
        Activity("ridge", 15, "regularization", {"view": "paths", "penalty": "1000", "mixture": "0"}),
        Activity("wide", 20, "regularization", {"view": "contest", "noise_columns": "190"}),
    ),
    "trees": (
        Activity("split", 30, "decision_trees", {"view": "split"}),
        Activity("prune", 20, "decision_trees", {"view": "prune"}),
        Activity("forest", 25, "random_forest", {"view": "average"}),
        Activity("importance", 15, "random_forest", {"view": "importance"}),
    ),
    "practice": (
        Activity("boosting", 25, "boosting", {"view": "stages"}),
        Activity("stop", 15, "boosting", {"view": "stop"}),
        Activity("compare", 25, "compare"),
        Activity("what_if", 25, "what_if"),
    ),
}
