import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import settle

pytestmark = pytest.mark.browser


def download(tab, label, folder):
    with tab.expect_download() as started:
        tab.get_by_test_id("stDownloadButton").get_by_role("button", name=label).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_from_a_typed_change_to_a_one_page_report_and_a_saved_set_up(visit, tmp_path):
    tab = visit("what_if?rows=600&lang=en")
    for cut in (5, 8, 15, 20, 25):
        tab.get_by_role("textbox", name="by (%)").fill(f"-{cut}")
        tab.keyboard.press("Enter")
        expect(tab.get_by_test_id("stAlert").first).to_contain_text(f"falls {cut}%", timeout=60_000)
        settle(tab)
        tab.get_by_role("button", name="Keep to compare").click()
        settle(tab)
    assert "scale.price=-25" in tab.url
    answer = tab.get_by_test_id("stAlert").first.inner_text()
    saved, page = download(tab, "Save set-up", tmp_path), download(tab, "Report", tmp_path)
    assert len(json.loads(saved.read_text())["scenarios"]) == 5

    sheet = tab.context.new_page()
    sheet.set_content(page.read_text(encoding="utf-8"))
    assert sheet.locator(".lead").inner_text().startswith(" ".join(answer.split()))
    assert len(re.findall(rb"/Type\s*/Page\b", sheet.pdf(prefer_css_page_size=True))) == 1

    other = visit("what_if?rows=600&lang=en")
    other.get_by_text("Load a set-up").click()
    other.locator("[data-testid=stSidebar] input[type=file]").set_input_files(saved)
    expect(other.get_by_test_id("stAlert").first).to_have_text(answer, timeout=60_000)


def test_a_second_file_comes_back_in_order_with_no_live_formula(visit, tmp_path):
    tab = visit("what_if?view=score&data=cars&lang=en")
    file = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"who;speed\n=1+1;20,5\nBia;10\n"}
    tab.locator("[data-testid=stMain] input[type=file]").set_input_files(file)
    table = pd.read_csv(download(tab, "CSV", tmp_path), sep=";", decimal=",")  # as the file was written
    assert table["who"].tolist() == ["'=1+1", "Bia"]
    assert table["dist predicted"][0] > table["dist predicted"][1]
    workbook = pd.read_excel(download(tab, "Excel", tmp_path), engine="openpyxl")
    assert workbook["who"].tolist() == ["=1+1", "Bia"]


def test_a_click_in_the_drivers_table_opens_that_line_as_a_scenario(visit):
    tab = visit("what_if?view=drivers&rows=600&lang=en")
    table = tab.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    first_button = {"x": 30, "y": 52}  # the table is a canvas
    table.hover(position=first_button)
    table.click(position=first_button, delay=100)
    expect(tab.get_by_test_id("stAlert").first).to_contain_text("If plan is set to two-year", timeout=60_000)
    expect(tab).to_have_url(re.compile("set.plan=two_year"))
