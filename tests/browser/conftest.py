import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import launch, open_tab, serving


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No `chromium` on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with serving() as started:
        yield started


@pytest.fixture
def visit(browser, server):
    """Opens `page?query` for a new visitor. The test fails on a script error or a request to another host."""
    tabs, faults = [], []

    def watch(tab):
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("request", lambda sent: sent.url.startswith((server.url, "data:", "blob:")) or faults.append(sent.url))

    def open_address(address, **options):
        tabs.append(open_tab(browser, f"{server.url}/{address}", watch, **options))
        return tabs[-1]

    yield open_address
    for tab in tabs:
        tab.context.close()
    assert not faults
