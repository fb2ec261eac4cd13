import re

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, settle
from mlui.text import catalogue
from tests.pages.driver import awkward_problem

pytestmark = pytest.mark.browser


def test_results_appear_as_they_finish_and_stop_ends_the_work(visit, server):
    tab = visit("glossary")
    tab.goto(f"{server.url}/compare?data=king_county&folds=10&seed=41")
    tab.get_by_text("Model 7 of 7").wait_for(timeout=300_000)  # six models are tuned first
    tab.locator(CHART).first.get_by_text("XGBoost").wait_for()
    tab.locator(".st-key-stop button").click()
    tab.get_by_text("was stopped with 6 of 7").wait_for()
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
    expect(tab.locator(CHART, has_text="XGBoost")).to_have_count(2)  # and none is left from the run


def test_an_upload_goes_from_one_click_to_curves_over_a_date_and_on_to_what_if(visit):
    tab, table = visit("data"), awkward_problem().frame.to_csv(index=False).encode()
    tab.set_input_files("input[type=file]", {"name": "mine.csv", "mimeType": "text/csv", "buffer": table})
    tab.locator("[data-testid=stMain] a[href*=compare]").first.click()
    tab.locator(".st-key-start button").click()
    tab.get_by_text("beats the baseline").wait_for()
    tab.get_by_text("What matters").click()
    tab.get_by_role("combobox", name="Predictor").click()
    tab.get_by_role("option", name="when").click()
    tab.locator(CHART).last.get_by_text(re.compile(r"2024-\d\d-\d\d")).first.wait_for()
    tab.get_by_text("Ranking", exact=True).click()
    tab.get_by_text("Ask this model").click()
    tab.wait_for_url(re.compile("what_if"))
    tab.get_by_text("One case").click()
    settle(tab)
    expect(tab.get_by_test_id("stSidebar")).to_contain_text(catalogue("what_if")["model.chosen"]["en"])
