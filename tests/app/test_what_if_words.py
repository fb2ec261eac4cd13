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


@pytest.mark.parametrize(("ends", "miss"), [((0.8, 1), "little"), ((0, 0.2), "much"), ((0, 1), None)])
def test_a_lopsided_range_says_why_and_what_to_expect(ends, miss):
    """One split predicts too little at the top of a line, too much at its foot, and the right sum over all of it."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.uniform(0, 1, 2000)})
    frame["y"] = 10 * frame.x + random.normal(0, 1, 2000)
    new = pd.DataFrame({"x": np.linspace(*ends, 500)})
    calls = mlcore.call_list(mlcore.fit(mlcore.define(frame, "y"), "tree", tree_depth=1), new)
    said = re.search(r"predicted too (\w+).*\*\*([\d,]+)", call_words.answer(calls, "new.csv"))
    assert (said and said[1]) == miss
    if said:
        assert float(said[2].replace(",", "")) == pytest.approx(10 * new.x.sum(), abs=100)


def test_a_count_is_corrected_too_and_an_empty_list_gives_its_reason():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.uniform(0, 1, 4000)})
    frame["y"] = np.where(random.uniform(0, 1, 4000) < frame.x, "yes", "no")
    stump = mlcore.fit(mlcore.define(frame, "y"), "tree", tree_depth=1)
    calls = mlcore.call_list(stump, pd.DataFrame({"x": np.linspace(0.8, 1, 500)}), threshold=0.95)
    answer = call_words.answer(calls, "new.csv")
    assert "**none** is flagged, because no probability" in answer
    assert re.findall(r"expect about \*\*(\d+)", answer) == [str(round(calls.total.corrected))]
    assert calls.total.corrected == pytest.approx(0.9 * 500, abs=20)
