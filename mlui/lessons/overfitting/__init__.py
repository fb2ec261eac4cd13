"""The lesson “Overfitting”."""
