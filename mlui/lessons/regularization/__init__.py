"""The lesson “Regularisation”."""
