"""Bias, coverage and width of the default what-if answer. `python -m benchmarks.effects 200` draws 200 of each."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from benchmarks.planted import KINDS, Planted

FIRST_SEED = 2000  # the estimator was developed on lower ones


def line_for(kind: Callable[[Generator], Planted], draws: int) -> str:
    lines = []
    for seed in range(FIRST_SEED, FIRST_SEED + draws):
        case = kind(np.random.default_rng(seed))
        effect = case.answer()
        lines.append([effect.difference / case.truth, *sorted(end / case.truth for end in effect.interval)])
    found, low, high = np.transpose(lines)
    held = ((low <= 1) & (high >= 1)).mean()
    figures = f"{found.mean() - 1:+.1%} | {held:.0%} | {np.median(high - low):.2f}"
    return f"| {kind.__doc__} | {len(case.frame):,} | {figures} |"


if __name__ == "__main__":
    print("| Table | Rows | Bias | Coverage | Width |\n| --- | ---: | ---: | ---: | ---: |")
    for kind in KINDS:
        if kind.__name__ in (sys.argv[2:] or [kind.__name__]):
            print(line_for(kind, int(sys.argv[1])), flush=True)
