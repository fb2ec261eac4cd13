"""An analyst's path through the pages, in Chromium: upload, compare, what if, report. Then with ten times the rows."""

import time
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import CHART, IDLE, launch, open_tab, serving
from benchmarks.stress import analysts_file
from benchmarks.timing import Row

SIZES = (5000, 50_000)


def walk(browser: Browser, url: str, rows: int) -> dict[str, float]:
    """Seconds for each step."""
    tab, times = open_tab(browser, f"{url}/data"), {}
    tab.set_default_timeout(180_000)
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": analysts_file(0, rows)}
    started = time.perf_counter()

    def reached(step: str, sign: str) -> None:
        nonlocal started
        tab.locator(sign).first.wait_for()
        tab.wait_for_selector(IDLE)
        times[step], started = time.perf_counter() - started, time.perf_counter()

    tab.set_input_files("input[type=file]", file)
    reached("Upload to checks and first score", CHART)
    tab.locator("[data-testid=stMain] a[href*=compare]").first.click()
    tab.locator(".st-key-start button").click()
    reached("Compare", "text=Ask this model")
    tab.get_by_text("Ask this model").click()
    reached("What if, with its range", "[data-testid=stDownloadButton] >> text=Report")
    with tab.expect_download():
        tab.get_by_test_id("stDownloadButton").get_by_role("button", name="Report").click()
    reached("Report", CHART)
    tab.context.close()
    return times


def run() -> Iterator[Row]:
    with sync_playwright() as playwright, serving() as server:
        browser = launch(playwright)
        small, large = (walk(browser, server.url, rows) for rows in SIZES)
    for step, seconds in large.items():
        yield Row(f"{step}, {SIZES[1]:,} x 30", f"12 times {SIZES[0]:,} rows", seconds, 12 * small[step], 1)
