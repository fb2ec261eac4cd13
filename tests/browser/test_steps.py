"""Guided steps in a real browser: the drag, the phone's dock, and progress after a reload."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle
from tests.browser.hands import PHONE, dragging, pixel, track

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_step_follows_the_drag_and_its_goal_outlasts_a_reload(visit, device):
    tab = visit("overfitting?step=4", **device)
    validation = tab.get_by_test_id("stMetricValue").last
    slider = track(tab, "degree")
    expect(slider).to_be_in_viewport()
    with dragging(tab, device, pixel(slider, 0.9, 0.5), pixel(slider, 3 / 14, 0.5)):
        expect(validation).to_have_text("1.098")
        assert "degree=" not in tab.url
    expect(tab.get_by_text("Degree 4 is best")).to_be_attached()
    settle(tab)
    tab.reload()
    expect(tab.get_by_text("Degree 4 is best")).to_be_attached(timeout=30_000)
