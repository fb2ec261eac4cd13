"""Every exercise. Once released, one never changes: a better version gets a new number and a new name."""

from mlcore.homework import evaluation, first_models, many_predictors, trees
from mlcore.homework.cases import Exercise

EXERCISES = (
    Exercise(0, "introduction", first_models.moved_budget),
    Exercise(1, "introduction", first_models.three_sets),
    Exercise(2, "regression_vs_classification", first_models.largest_residual, 0.05),
    Exercise(3, "regression_vs_classification", first_models.impossible_probability),
    Exercise(4, "linear_regression", first_models.slope, 0.01),
    Exercise(5, "linear_regression", first_models.r_squared, 0.006),
    Exercise(6, "gradient_descent", first_models.descent_step),
    Exercise(7, "gradient_descent", first_models.logistic_step, 0.003),
    Exercise(8, "logistic_regression", first_models.log_loss, 0.01),
    Exercise(9, "logistic_regression", first_models.odds_ratio),
    Exercise(10, "nearest_neighbors", first_models.neighbour_average),
    Exercise(11, "nearest_neighbors", first_models.standardised_distance, 0.01),
    Exercise(12, "metrics", evaluation.cheapest_threshold, None, ("threshold",)),
    Exercise(13, "metrics", evaluation.f1_score, 0.006),
    Exercise(14, "overfitting", evaluation.honest_error, None, ("train", "validation", "test")),
    Exercise(15, "overfitting", evaluation.validation_error),
    Exercise(16, "bias_variance", evaluation.squared_bias),
    Exercise(17, "bias_variance", evaluation.expected_error),
    Exercise(18, "cross_validation", evaluation.standard_error),
    Exercise(19, "cross_validation", evaluation.three_folds),
    Exercise(20, "subset_selection", many_predictors.forward_stepwise, None, ("rss",)),
    Exercise(21, "subset_selection", many_predictors.lowest_cp),
    Exercise(22, "regularization", many_predictors.one_standard_error, None, ("penalty",)),
    Exercise(23, "regularization", many_predictors.ridge_slope, 0.01),
    Exercise(24, "decision_trees", trees.gini_gain, 0.003),
    Exercise(25, "decision_trees", trees.best_split),
    Exercise(26, "random_forest", trees.out_of_bag, 0.05),
    Exercise(27, "random_forest", trees.forest_variance),
    Exercise(28, "boosting", trees.two_rounds),
    Exercise(29, "boosting", trees.adaboost_weight, 0.003),
)


def of_lesson(lesson: str) -> list[Exercise]:
    return [exercise for exercise in EXERCISES if exercise.lesson == lesson]
