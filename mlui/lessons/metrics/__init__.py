"""The lesson “Metrics”."""
