import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import launch, load, open_tab, serving

expect.set_options(timeout=45_000)  # only a failing test waits this long, and a busy machine fails none
# A test's page is gone before an optimising compiler could repay its work. The benchmarks keep Chromium's defaults.
THRIFTY = ["--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=64"]
# With no graphics card, painting a placeholder's pulse while a page loads costs a third of the load.
NO_MOTION = """const sheet = new CSSStyleSheet();
  sheet.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
  document.adoptedStyleSheets.push(sheet);"""


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No `chromium` on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        launched = launch(playwright, THRIFTY)
        launched.on("context", lambda context: context.add_init_script(NO_MOTION))
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serving() as started:
        yield started


@pytest.fixture(scope="session")
def idle_tabs():
    """A tab for each kind of device. Fetching and compiling Streamlit's scripts is most of what a new tab costs."""
    return {}


@pytest.fixture
def visit(browser, server, idle_tabs):
    """Opens `page?query` for a new visitor. The test fails on a script error or a request to another host."""
    tabs, faults = [], []

    def on_error(error):
        faults.append(error.message)

    def on_request(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def watch(tab):
        tab.on("pageerror", on_error)
        tab.on("request", on_request)

    def open_address(address, **options):
        device, url = repr(options), f"{server.url}/{address}"
        if device in idle_tabs:
            tab = idle_tabs.pop(device)
            watch(tab)
            load(tab, url)
        else:
            tab = open_tab(browser, url, watch, **options)
        tabs.append((device, tab, tab.viewport_size))
        return tab

    yield open_address
    for device, tab, size in tabs:
        if device in idle_tabs or tab.context.pages != [tab] or tab.viewport_size != size:
            tab.context.close()
            continue
        tab.remove_listener("pageerror", on_error)
        tab.remove_listener("request", on_request)
        tab.mouse.move(0, 0)
        tab.evaluate("() => { localStorage.clear(); sessionStorage.clear() }")
        idle_tabs[device] = tab
    assert not faults
