"""The lesson “Logistic regression”."""
