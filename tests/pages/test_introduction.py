from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlui import PACKAGE
from mlui.frame import course, samples
from mlui.lessons.introduction import numbers
from tests.pages.driver import done, goals_met, open_page, text_of

lesson = partial(open_page, "introduction")


def test_the_course_begins_here():
    assert course.LESSONS[0] == "introduction"


def test_the_five_markets_can_be_worked_by_hand():
    assert "50 + 0.5 × 10 = 55. That market sold 74, so the rule misses by 19" in text_of(lesson())
    assert numbers.mean_miss(2) == pytest.approx((4 + 4 + 0 + 4 + 4) / 5)
    assert np.polyfit(numbers.MARKETS["budget"], numbers.MARKETS["sales"], 1) == pytest.approx([2, 50])


def test_without_noise_the_fitted_curves_are_near_the_true_ones():
    fitted = numbers.fitted_gains(samples.SAMPLES["advertising"].draw(400, 0, 0))
    assert numbers.true_gains().loc[110, "tv"] == pytest.approx(140 * (1 - 1 / np.e))
    np.testing.assert_allclose(fitted, numbers.true_gains(), atol=3)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(20, 400), st.floats(0.4, 0.8), st.integers(0, 99))
def test_each_row_is_in_exactly_one_part(rows, share, seed):
    train, validation, test = numbers.three_parts(rows, share, seed).values()
    assert sorted([*train, *validation, *test]) == list(range(rows))
    assert abs(len(train) - share * rows) <= 0.5
    assert 0 <= len(test) - len(validation) <= 1


def test_the_test_score_does_not_follow_the_slider():
    first, last = (lesson(view="tuning", neighbors=k).info[0].value.partition("No k does")[2] for k in (1, 235))
    assert "test set" in first
    assert first == last


def test_the_teachers_table_is_the_one_on_screen():
    saved = pd.read_csv(PACKAGE / "lessons" / "introduction" / "classroom" / "contracts.csv")
    setup = lesson(view="tuning").session_state["run"].code[0]
    assert saved["instalment"].tolist() == setup.problem.frame["instalment"].tolist()
    assert saved.index[saved["part"] == "validation"].tolist() == setup.splits[0].test.tolist()


def test_goals_are_met_only_by_their_own_controls():
    assert goals_met(lesson(slope=2)) == {"learn"}
    assert goals_met(lesson(view="tuning", neighbors=25)) == {"tune"}
    assert not goals_met(lesson(slope=1.9))
    assert not goals_met(lesson(view="tuning", noise=0))
    assert not done(lesson(slope=2), "goal")
