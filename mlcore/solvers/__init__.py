"""Penalised linear and logistic regression, solved exactly at every penalty."""
