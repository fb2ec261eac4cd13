"""A visitor's work through reloads, lost connections, restarts and second tabs."""

import re
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, MAIN_SLIDER, load, open_tab, serving, settle
from tests.browser.proxy import proxying

pytestmark = pytest.mark.browser
FORGETFUL = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.disconnectedSessionTTL=1")
CONNECTED = "[data-testid=stApp][data-test-connection-state=CONNECTED]"


@pytest.fixture(scope="module")
def app(browser):
    """A server that forgets a session within a second, as any does within two minutes."""
    with serving(FORGETFUL) as started:
        yield started


@pytest.fixture
def tab(browser):
    with closing(browser.new_context(viewport={"width": 1366, "height": 900})) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


def shows(place, words):
    expect(place.locator("[data-testid=stApp]")).to_contain_text(words, timeout=45_000)


def send(tab, name="shop.csv", columns=("spend", "staff", "sales")):
    random = np.random.default_rng(0)
    spend, staff = random.uniform(10, 90, (2, 80)).round(1)
    rows = np.column_stack([spend, staff, (2 * spend + random.normal(0, 9, 80)).round(1)])
    content = pd.DataFrame(rows, columns=columns).to_csv(index=False).encode()
    tab.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    shows(tab, f"{name}: 80 rows")


def with_table(tab, url):
    load(tab, f"{url}/data")
    send(tab)
    settle(tab)


def type_in(tab, written):
    tab.locator("[data-testid=stSidebar] [data-testid=stTextInput] input").first.fill(written)
    tab.keyboard.press("Enter")


def keep(tab, name):
    tab.get_by_label("Scenario name").fill(name)
    tab.keyboard.press("Enter")
    settle(tab)
    tab.locator(".st-key-keep button").click()
    expect(tab.locator(".st-key-named_pick")).to_be_visible(timeout=45_000)
    settle(tab)


def interrupt(tab, proxy):
    """Cut the connection until the server has dropped the session, and wait for it to come back."""
    proxy.cut()
    tab.wait_for_selector(CONNECTED, state="detached")
    tab.wait_for_timeout(1500)
    proxy.restore()
    tab.wait_for_selector(CONNECTED)
    settle(tab)


def test_the_table_its_comparison_settings_and_scenarios_outlast_reloads_and_a_cut(app, tab):
    with proxying(app.url) as proxy:
        with_table(tab, proxy.url)
        load(tab, f"{proxy.url}/compare")
        tab.locator(".st-key-start button").click()
        tab.locator("[data-testid=stMain] a[href*=what_if]").wait_for()
        tab.reload()
        tab.locator("[data-testid=stMain] a[href*=what_if]").click()  # with no need to compare again
        tab.get_by_text("Scenario", exact=True).click()
        tab.locator(".st-key-keep").wait_for()
        settle(tab)
        type_in(tab, "37")
        shows(tab, "37%")
        keep(tab, "More")

        tab.reload()
        shows(tab, "37%")
        expect(tab.locator(".st-key-named_pick")).to_be_visible(timeout=45_000)
        settle(tab)
        interrupt(tab, proxy)
        tab.locator(".st-key-drop button").click()  # the first move, and one that only a callback carries out
        expect(tab.locator(".st-key-named_pick")).to_have_count(0, timeout=45_000)
        shows(tab, "37%")
        assert tab.url == f"{proxy.url}/what_if?view=scenario&data=upload"


@pytest.mark.parametrize("notices_first", [True, False], ids=["reconnected", "moved on a dead connection"])
def test_the_first_move_after_a_sleep_counts(app, tab, notices_first):
    with proxying(app.url) as proxy:
        load(tab, f"{proxy.url}/nearest_neighbors?neighbors=5")
        if notices_first:
            interrupt(tab, proxy)
        else:
            proxy.go_silent()
        tab.locator(MAIN_SLIDER).first.press("ArrowRight")
        if not notices_first:
            tab.wait_for_timeout(600)
            interrupt(tab, proxy)
        expect(tab).to_have_url(re.compile("neighbors=6"), timeout=30_000)


def test_after_a_restart_the_page_asks_for_the_file_and_answers_from_no_other(app, tab):
    with proxying(app.url) as proxy:
        with serving(FORGETFUL) as earlier:
            proxy.target = earlier.url
            with_table(tab, proxy.url)
            proxy.target = app.url
        interrupt(tab, proxy)
        shows(tab, "Your table is no longer here")
        load(tab, f"{proxy.url}/what_if")
        shows(tab, "Your table is no longer here")
        assert not tab.locator(CHART).count()
        tab.get_by_text("Go to Your spreadsheet").click()
        shows(tab, "Bring the file as it is")
        send(tab)
        expect(tab.get_by_text("no longer here")).to_have_count(0)


def test_two_tabs_keep_their_own_files_and_hear_of_changes_to_a_shared_one(app, tab):
    with_table(tab, app.url)
    second = tab.context.new_page()
    load(second, f"{app.url}/data")
    shows(second, "shop.csv: 80 rows")
    send(second, "farm.csv", ("rain", "heat", "crop"))
    settle(second)
    for each, name in ((tab, "shop.csv"), (second, "farm.csv")):
        each.reload()
        shows(each, f"{name}: 80 rows")
        assert not each.get_by_text("another tab").count()

    third = tab.context.new_page()
    load(third, f"{app.url}/data")
    third.get_by_role("button", name="Remove table").click()
    shows(second, "Your table was removed in another tab")
    shows(tab, "shop.csv: 80 rows")


def test_a_shared_link_brings_no_table_and_a_lesson_stores_nothing(app, browser, tab):
    with_table(tab, app.url)
    with closing(open_tab(browser, f"{app.url}/linear_regression").context) as stranger:
        other = stranger.pages[0]
        assert not other.evaluate("Object.keys(localStorage).filter(name => name.startsWith('ml-explorer'))")
        load(other, f"{app.url}/linear_regression?data=upload")
        shows(other, "none is loaded")
        assert not other.locator(CHART).count()
    load(tab, f"{app.url}/linear_regression?data=upload")
    shows(tab, "sales")


def test_work_outlasts_a_reload_inside_a_frame(app, tab):
    host = f"{app.url}/host"
    sandbox = "allow-forms allow-modals allow-popups allow-same-origin allow-scripts allow-downloads"
    body = f'<iframe src="{app.url}/data" sandbox="{sandbox}" width="1300" height="850"></iframe>'
    tab.route(host, lambda route: route.fulfill(body=body, content_type="text/html"))
    tab.goto(host)
    send(tab.frame_locator("iframe"))
    tab.context.clear_cookies()
    tab.reload()
    shows(tab.frame_locator("iframe"), "shop.csv: 80 rows")


def test_a_browser_that_refuses_storage_still_gets_through_a_cut(app, tab):
    tab.add_init_script("""const set = Storage.prototype.setItem;
        Storage.prototype.setItem = function (name, value) {
          if (name.startsWith("ml-explorer")) throw new DOMException("", "QuotaExceededError");
          set.call(this, name, value) }""")
    with proxying(app.url) as proxy:
        with_table(tab, proxy.url)
        interrupt(tab, proxy)
        shows(tab, "shop.csv: 80 rows")


def test_a_number_typed_in_portuguese_keeps_its_point_in_the_link(app, tab):
    load(tab, f"{app.url}/what_if?lang=pt&rows=300")
    type_in(tab, "-7,5")
    expect(tab).to_have_url(re.compile(r"scale\.price=-7\.5"), timeout=45_000)
    type_in(tab, "-2.5")
    shows(tab, "não foi lido como número")
    assert "scale.price=-7.5" in tab.url
