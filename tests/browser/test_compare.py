import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, settle

pytestmark = pytest.mark.browser


def test_results_appear_as_they_finish_and_stop_ends_the_work(visit, server):
    tab = visit("glossary")
    tab.goto(f"{server.url}/compare?data=king_county&folds=10&seed=41")
    tab.get_by_text("Model 6 of 6").wait_for()
    tab.locator(CHART).first.get_by_text("XGBoost").wait_for()
    tab.locator(".st-key-stop button").click()
    tab.get_by_text("Stopped, with 5 of 6").wait_for()
    process = psutil.Process(server.pid)
    assert any(process.cpu_percent(0.5) < 5 for _ in range(120))

    # Had the work gone on unseen, the forest would now come from the cache, with nothing left to stop.
    tab.get_by_role("button", name="Finish the comparison").click()
    tab.get_by_text("Fitting…").wait_for()
    tab.locator(".st-key-stop button").click()
    tab.get_by_role("button", name="Go on with these").click()
    tab.get_by_text("XGBoost beats the baseline").wait_for()
    settle(tab)
    expect(tab.locator(CHART).first.get_by_text("Random forest")).to_have_count(0)
