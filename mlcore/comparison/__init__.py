"""Which model predicts best: the ranking, the test score, thresholds, importance and dependence."""
