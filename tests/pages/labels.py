"""Where each screen writes the first metric of the scripts that it offers."""

import re

import pytest

from tests.pages.driver import text_of

NUMBER = r"-?\d[\d,]*(?:\.\d+)?%?"
BOTH_TASKS = ["the RMSE for the number is {}", "the accuracy for the class is {}"]
FITTED_LOG_LOSS = ["The log loss on the # fitted observations is {}"]
# One phrase for each script, in the code panel's order. {} is the script's number, and # is any other.
LABELS = {
    ("introduction", "tuning"): ["and {} of the validation contracts", "where its accuracy is {}"],
    ("regression_vs_classification", "both"): BOTH_TASKS,
    ("regression_vs_classification", "predict"): BOTH_TASKS,
    ("regression_vs_classification", "explain"): [") has an RMSE of {}, but", "Its RMSE on validation data is {}"],
    ("linear_regression", "hand"): ["The least-squares line leaves # (R² = {})"],
    ("linear_regression", "predict"): ["The RMSE on the fitted data is {}"],
    ("linear_regression", "plane"): ["The intercept is #, and R² = {}"],
    ("linear_regression", "many"): ["test observations that the fit never saw, R² = {}"],
    ("gradient_descent", "steps"): [") is a = #, b = #, with a cost of {}"],
    ("gradient_descent", "units"): ["with a cost of # (RMSE {})"],
    ("gradient_descent", "batches"): [") is a = #, b = #, with a cost of {}"],
    ("gradient_descent", "logistic"): [") is a = #, b = #, with a cost of {}"],
    ("logistic_regression", "hand"): ["No S-curve gets below {}"],
    ("logistic_regression", "loss"): FITTED_LOG_LOSS,
    ("logistic_regression", "odds"): FITTED_LOG_LOSS,
    ("logistic_regression", "categories"): FITTED_LOG_LOSS,
    ("logistic_regression", "boundary"): FITTED_LOG_LOSS,
    ("nearest_neighbors", "vote"): ["With k = #, {} of"],
    ("nearest_neighbors", "units"): ["Held-out accuracy is {} without standardising, and"],
    ("nearest_neighbors", "average"): ["observations is {}. The lowest is"],
    ("metrics", "numbers"): ["Left as it is, a linear model has RMSE {}"],
    ("metrics", "threshold"): ["and log loss ({})"],
    ("metrics", "costs"): ["and log loss ({})"],
    ("metrics", "classes"): ["and log loss ({})"],
    ("overfitting", "boundary"): ["of rows that it never saw (accuracy {})"],
    ("overfitting", "time"): ["with a random split, and {} when"],
    ("cross_validation", "folds"): ["Over # folds, RMSE averages {}"],
    ("cross_validation", "spread"): ["between # and #, and averages {}"],
    ("cross_validation", "tuning"): ["With k at #, cross-validated RMSE is {}", "its test score of {}"],
    ("subset_selection", "search"): ["RSS is # (RMSE {})"],
    ("subset_selection", "every"): ["RSS is # (RMSE {})"],
    ("regularization", "paths"): ["Cross-validated RMSE is {}"],
    ("regularization", "choice"): ["Cross-validated RMSE is {}"],
    ("regularization", "scaling"): ["Cross-validated RMSE is # with standardising and {} without"],
    ("decision_trees", "grow"): ["on the training rows and {} on the validation"],
    ("decision_trees", "follow"): ["Over all validation rows, accuracy is {}"],
    ("decision_trees", "prune"): ["and cross-validated accuracy is {}"],
    ("decision_trees", "beyond"): ["There its RMSE is {}"],
    ("random_forest", "average"): ["the average of # trees has RMSE {}"],
    ("random_forest", "bag"): ["out of bag and {} in validation"],
    ("random_forest", "size"): ["out of bag and {} in validation"],
    ("random_forest", "mtry"): ["out-of-bag RMSE is # ({} in validation)"],
    ("random_forest", "importance"): ["Validation AUC is {}"],
    ("boosting", "stop"): ["in training and {} in validation"],
    ("boosting", "compare"): ["Validation log loss is {} now"],
    ("boosting", "gaps"): ["Validation RMSE is {}"],
    ("compare", "ranking"): ["played no part in the ranking, its RMSE is {}"],
    ("compare", "errors"): ["RMSE on the test rows {}"],
    ("compare", "tuning"): ["settings have a cross-validated RMSE of {}"],
}


def assert_labelled(app, label, value):
    """The page has the phrase once, and its number is `value`, rounded to three significant digits or more."""
    text = text_of(app).replace("**", "")
    pattern = re.escape(label).replace(r"\#", NUMBER).replace(r"\{\}", f"({NUMBER})")
    found = re.findall(pattern, text)
    assert len(found) == 1, f"{label!r} in {text}"
    digits = found[0].replace(",", "").removesuffix("%")
    wanted = 100 * value if found[0].endswith("%") else value
    assert float(digits) == round(wanted, len(digits.partition(".")[2])), label
    assert float(digits) == pytest.approx(wanted, rel=5e-3, abs=1e-9), label
