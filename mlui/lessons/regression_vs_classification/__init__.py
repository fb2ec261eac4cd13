"""The lesson “Regression or classification?”."""
