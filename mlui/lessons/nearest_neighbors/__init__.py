"""The lesson “Nearest neighbours”."""
