"""Algorithms written by hand because they are the lesson, and the numbers that each lesson shows."""
