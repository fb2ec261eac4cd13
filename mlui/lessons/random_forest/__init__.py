"""The lesson “Random forest”."""
