"""The lesson “Decision trees”."""
