"""From an upload to the most profitable price and its report, in Chromium, on a fresh server."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import IDLE, launch, open_tab, serving
from benchmarks.stress import analysts_file
from benchmarks.timing import Row

ROWS, GOAL_S = 50_000, 10


def walk(browser: Browser, url: str, file: Path) -> float:
    """Seconds for five actions: drop the file, open What if?, ask for the price, type the cost, take the report."""
    tab = open_tab(browser, f"{url}/data")
    started = time.perf_counter()
    tab.set_input_files("input[type=file]", file)
    tab.locator("[data-testid=stMain] a[href*=what_if]").first.click()
    tab.locator(".st-key-to_profit button").click()
    tab.get_by_role("textbox", name="Cost of serving each").fill("20")
    tab.keyboard.press("Enter")
    tab.get_by_text("it takes off 20").wait_for()
    tab.wait_for_selector(IDLE)
    with tab.expect_download():
        tab.locator(".st-key-report button").click()
    return time.perf_counter() - started


def run() -> Iterator[Row]:
    with sync_playwright() as playwright, serving() as server, TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")  # Playwright takes seconds to hand over as many bytes from memory
        file.write_bytes(analysts_file(0, ROWS))
        seconds = walk(launch(playwright), server.url, file)
    yield Row(f"Upload to the best price and its report, {ROWS:,} x 30", f"{GOAL_S} s", seconds, GOAL_S, 1)
