"""Every refusal that test_every_screen.py expects. Any other fails, and so does a listed one that does not come."""

from fnmatch import fnmatchcase

# For each case, a message's key and the screens that stop with it. A screen is `page/view`, and * is any view.
WAITING = {"ready": ["compare/*"]}  # for the visitor to start it
NO_BUDGET = {"budget.no_numbers": ["what_if/budget"]}
UNCHOSEN = {"budget.choose": ["what_if/budget"]}
WITHOUT_A_READY_BUDGET = (
    "auto", "churn", "circles", "credit", "default", "hitters", "king_county", "moons", "mtcars", "penguins", "trousers"
)  # fmt: skip
HUGE = ("1e+30", "-1e+30")
REFUSALS = {
    # One control at an extreme.
    **{f"among={column}": UNCHOSEN for column in ("newspaper", "radio", "tv")},
    **{f"data={table}": UNCHOSEN for table in WITHOUT_A_READY_BUDGET},
    **{f"scale.price={value}": {"what_if.too_far": ["what_if/scenario"]} for value in HUGE},
    **{f"total.newspaper,radio,tv={value}": {"what_if.budget_range": ["what_if/budget"]} for value in HUGE},
    **{
        case: {"what_if.budget_limits": ["what_if/budget"]}
        for column in ("newspaper", "radio", "tv")
        for case in (f"floor.{column}=1e+30", f"cap.{column}=-1e+30")
    },
    "data=cars": NO_BUDGET,
    "data=curve": NO_BUDGET,
    "data=late_payments": NO_BUDGET,
    "data=grades": NO_BUDGET,
    "model=baseline": {"nothing_to_tune": ["compare/tuning"]},
    "noise=0.0": {"separated": ["logistic_regression/categories"]},
    # All sliders at one end, on the smallest table.
    "lowest": {
        **NO_BUDGET,
        "separated": ["logistic_regression/boundary"],
        "undefined.all": ["metrics/matrix"],
    },
    "highest": {
        **NO_BUDGET,
        "more_folds_than_rows": [
            "cross_validation/folds",
            "decision_trees/prune",
            "regularization/choice",
            "regularization/paths",
            "subset_selection/lasso",
            "subset_selection/size",
        ],
        "too_few_for_learning_curve": ["overfitting/rows"],
    },
    # Uploads.
    "awkward": WAITING | UNCHOSEN,
    "wide": {
        **WAITING,
        **UNCHOSEN,
        "no_categories": ["decision_trees/levels"],
        "too_few_rows_to_estimate": ["linear_regression/many"],
    },
    "wordy": {
        **NO_BUDGET,
        "goal.no_numbers": ["what_if/goal"],
        "profit.no_numbers": ["what_if/profit"],
        **WAITING,
        "sample.no_numbers": [
            "boosting/gaps",
            "boosting/stages",
            "cross_validation/folds",
            "decision_trees/beyond",
            "decision_trees/grow",
            "decision_trees/split",
            "gradient_descent/batches",
            "gradient_descent/steps",
            "gradient_descent/units",
            "linear_regression/hand",
            "linear_regression/predict",
            "nearest_neighbors/average",
            "overfitting/choosing",
            "overfitting/curve",
            "overfitting/rows",
            "overfitting/time",
            "random_forest/average",
            "random_forest/bag",
            "regression_vs_classification/*",
            "regularization/scaling",
        ],
    },
    "rare": {
        **UNCHOSEN,
        "no_categories": ["decision_trees/levels"],
        "one_class_to_train": ["cross_validation/tuning", "regularization/contest"],
        "separated": ["logistic_regression/boundary"],
        "too_rare_to_compare": ["compare/*"],
    },
}

# The uploads that a screen takes, by their number of classes; 0 is a number target. Any other screen takes all.
UPLOADS_TAKEN = {
    (): [
        "bias_variance/*",
        "boosting/deliveries",
        "cross_validation/leakage",
        "decision_trees/loans",
        "gradient_descent/bumps",
        "gradient_descent/one",
        "introduction/*",
        "linear_regression/correlation",
        "metrics/matrix",
        "nearest_neighbors/hand",
        "random_forest/vote",
        "regularization/pair",
        "subset_selection/every",
    ],
    (0,): [
        "boosting/stages",
        "decision_trees/beyond",
        "gradient_descent/batches",
        "gradient_descent/steps",
        "gradient_descent/units",
        "linear_regression/hand",
        "linear_regression/many",
        "linear_regression/plane",
        "linear_regression/predict",
        "metrics/numbers",
        "nearest_neighbors/average",
        "overfitting/choosing",
        "overfitting/curve",
        "overfitting/rows",
        "overfitting/time",
        "regression_vs_classification/*",
        "regularization/geometry",
        "subset_selection/*",
    ],
    (2,): ["gradient_descent/logistic", "logistic_regression/*", "metrics/costs", "metrics/threshold"],
    (3,): ["metrics/classes"],
    (0, 2): ["boosting/gaps", "decision_trees/levels"],
    (2, 3): ["boosting/adaboost", "nearest_neighbors/units", "nearest_neighbors/vote", "overfitting/boundary"],
}


def listed_under(table, name, view):
    """The key under which a table lists the screen, or None."""
    for key, screens in table.items():
        if any(fnmatchcase(f"{name}/{view}", screen) for screen in screens):
            return key
    return None


def refusal(case, name, view):
    return listed_under(REFUSALS.get(case, {}), name, view)


def takes_upload(classes, name, view):
    taken = listed_under(UPLOADS_TAKEN, name, view)
    return taken is None or classes in taken
