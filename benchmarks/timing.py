"""A row of the benchmark table, and a stopwatch."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    what: str
    baseline: str
    ours_s: float
    baseline_s: float
    goal: float | None = None  # the least acceptable baseline_s / ours_s


def best_time(
    function: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = timeit.default_timer
) -> float:
    """Seconds for the quickest of some calls: the one least disturbed by the rest of the machine."""
    return min(timeit.repeat(function, timer=clock, number=1, repeat=repeats))
