"""How an estimate's interval is written."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mlcore
from mlui import state
from mlui.what_if import call_words, words


@pytest.fixture(autouse=True)
def english():
    token = state.CURRENT.set(state.Run("en", "what_if"))
    yield
    state.CURRENT.reset(token)


@pytest.mark.parametrize(
    ("bounds", "written"),
    [
        ((1.2345, 6.789), ("+1.23", "+6.79")),
        ((-14.941, -14.879), ("−14.94", "−14.88")),
        ((1234.41, 1234.48), ("+1,234.4", "+1,234.5")),
        ((0.1 + 0.2, 0.3), ("+0.3", "+0.3")),
    ],
)
def test_an_intervals_ends_have_three_digits_or_as_many_as_tell_them_apart(bounds, written):
    assert words.ends(bounds, words.move) == written


@settings(derandomize=True, max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(1e-3, 1e6), st.floats(1e-4, 1))
def test_written_ends_are_in_order_and_near_the_true_ones(low, width):
    bounds = low, low * (1 + width)
    first, second = (float(end.replace(",", "")) for end in words.ends(bounds, words.move))
    assert first < second
    assert (first, second) == pytest.approx(bounds, rel=0.005)


@pytest.mark.parametrize(("ends", "shift"), [((0.8, 1), ["upwards"]), ((0, 0.2), ["downwards"]), ((0, 1), [])])
def test_a_lopsided_range_says_why(ends, shift):
    """One split predicts too little at the top of a line, too much at its foot, and the right sum over all of it."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.uniform(0, 1, 2000)})
    frame["y"] = 10 * frame.x + random.normal(0, 1, 2000)
    stump = mlcore.fit(mlcore.define(frame, "y"), "tree", tree_depth=1)
    calls = mlcore.call_list(stump, pd.DataFrame({"x": np.linspace(*ends, 500)}))
    assert re.findall(r"shifted (\w+)", call_words.answer(calls, "new.csv")) == shift
