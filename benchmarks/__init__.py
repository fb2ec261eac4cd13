"""Timings, each as a ratio to a baseline from the same run. `make bench` prints them."""
