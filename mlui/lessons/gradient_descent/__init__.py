"""The lesson “Gradient descent”."""
