"""The lesson “Boosting”."""
