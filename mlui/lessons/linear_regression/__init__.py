"""The lesson “Linear regression”."""
