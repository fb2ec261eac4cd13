"""Homework with no server state: each student's exercises, the codes that carry them, and their marking."""
