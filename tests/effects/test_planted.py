"""The default answer on tables whose effect is known. `benchmarks/effects.py` runs many more draws."""

import numpy as np
import pytest

from benchmarks import planted

DRAWS = 6


def errors_of(kind):
    """Each draw's error, in half-widths of its range, and its answer over the truth."""
    cases = [kind(np.random.default_rng([seed, 1])) for seed in range(DRAWS)]
    found = [(case.truth, case.answer()) for case in cases]
    errors = [2 * (effect.difference - truth) / np.ptp(effect.interval) for truth, effect in found]
    return np.array(errors), np.array([effect.difference / truth for truth, effect in found])


def test_each_kind_is_answered_without_bias_and_nine_ranges_in_ten_hold_the_truth():
    held = []
    for kind in planted.KINDS:
        errors, ratios = errors_of(kind)
        held += list(np.abs(errors) <= 1)
        assert abs(errors.mean()) < 0.85, kind.__name__  # 3.4 standard errors
        assert ratios.mean() == pytest.approx(1, abs=0.16), kind.__name__
    assert 0.83 <= np.mean(held) <= 0.96
