"""The lesson “Cross-validation”."""
