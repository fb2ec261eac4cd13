"""The estimator behind what-if: an outcome model, a correction for what it shrinks, and a range.

`design` decides what is held fixed. `variables` and `basis` turn those columns into terms, `selection` adds pairs and
jumps, `smoothing` fits them, and `shape` and `outcome` run these steps. `debiasing` reads an effect from the result.
"""
