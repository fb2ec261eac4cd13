import time

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, settle

pytestmark = pytest.mark.browser


def test_results_appear_as_they_finish_and_stop_ends_the_work(visit, server):
    tab = visit("glossary")
    tab.goto(f"{server.url}/compare?data=king_county&folds=10&seed=41")
    tab.get_by_text("Model 5 of 6").wait_for()
    tab.locator(CHART).first.get_by_text("k-NN").wait_for()
    tab.locator(".st-key-stop button").click()
    tab.get_by_text("Their results are kept").wait_for()
    settle(tab)
    process, started = psutil.Process(server.pid), time.monotonic()
    while process.cpu_percent(0.5) > 5:
        assert time.monotonic() - started < 60

    # Had the work gone on to its end unseen, the forest would now be there at once.
    tab.get_by_role("button", name="Go on with these").click()
    expect(tab.get_by_text("beats the baseline")).to_be_visible(timeout=90_000)
    expect(tab.locator(CHART).first.get_by_text("Random forest")).to_have_count(0)
    tab.get_by_role("button", name="Finish the comparison").click()
    tab.get_by_text("Model 6 of 6").wait_for()
    tab.get_by_text("Fitting…").wait_for()
    tab.locator(".st-key-stop button").click()
    tab.get_by_text("Stopped, with 5 of 6").wait_for()
