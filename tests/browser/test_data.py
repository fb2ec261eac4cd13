import sys
import time

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHART, open_tab, serving, settle
from tests.pages.driver import AWKWARD, awkward_problem

pytestmark = pytest.mark.browser
MAIN = "[data-testid=stMain]"
# The server, with a thread that counts the tables in its memory. It never runs the collector itself.
COUNTING = """
import pathlib, sys, threading, time, weakref
from streamlit.web import cli
from mlcore.problem import Problem
from mlui.server import upload, work
work.ABSENCE_SECONDS = 4
alive = []
def follow(kind):
    make = kind.__init__
    def init(self, *args, **kwargs):
        make(self, *args, **kwargs)
        alive.append(weakref.ref(self))
    kind.__init__ = init
follow(Problem), follow(upload.Reading)
def count(path):
    while not time.sleep(0.3):
        path.write_text(str(sum(each() is not None for each in alive)))
threading.Thread(target=count, args=[pathlib.Path(sys.argv[1])], daemon=True).start()
cli.main(["run", "app.py", "--server.disconnectedSessionTTL=2", *sys.argv[2:]])
"""


def send(tab, name, content):
    tab.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
    tab.wait_for_selector(CHART)
    settle(tab)


@pytest.mark.parametrize("classes", [0, 3])
def test_an_awkward_upload_draws_as_plain_text_for_its_visitor_alone(visit, classes):
    tab, other = visit("data"), visit("data")
    send(tab, "mine.csv", awkward_problem(classes).frame.to_csv(index=False).encode())
    assert tab.locator(CHART).count() == 5
    expect(tab.locator(MAIN)).to_contain_text(AWKWARD[3], timeout=30_000)
    assert not tab.locator(f"{MAIN} :is(img, b, i, .katex), [data-testid=stException]").count()

    send(tab, "junk.csv", bytes(range(256)))
    expect(tab.locator(MAIN)).to_contain_text("The file was not loaded", timeout=30_000)
    expect(tab.locator(MAIN)).to_contain_text("mine.csv", timeout=30_000)
    other.get_by_text("PT", exact=True).click()
    expect(other.locator(MAIN)).to_contain_text("Traga o arquivo", timeout=30_000)

    tab.get_by_label("Header line", exact=True).fill("2")
    tab.keyboard.press("Enter")
    expect(tab.locator(MAIN)).to_contain_text("89 rows", timeout=30_000)
    tab.get_by_role("button", name="Reset").click()
    tab.get_by_role("button", name="Undo them").click()
    expect(tab.locator(MAIN)).to_contain_text("90 rows", timeout=30_000)
    settle(tab)

    tab.get_by_text("Lesson:").first.click()
    tab.wait_for_url(lambda url: "/data" not in url)
    settle(tab)
    tab.go_back()
    expect(tab.locator(MAIN)).to_contain_text("mine.csv", timeout=30_000)


def test_a_removed_table_and_a_departed_visitors_are_freed(browser, tmp_path):
    counter = tmp_path / "tables"

    def reaches(is_wanted):
        deadline = time.monotonic() + 30
        while not ((count := counter.read_text()) and is_wanted(int(count))) and time.monotonic() < deadline:
            time.sleep(0.2)
        return is_wanted(int(count))

    with serving([sys.executable, "-c", COUNTING, counter]) as server:
        tab = open_tab(browser, f"{server.url}/data")
        send(tab, "mine.csv", awkward_problem().frame.to_csv(index=False).encode())
        tab.wait_for_timeout(5000)  # longer than the wait for a visitor who has left
        assert reaches(lambda count: count > 0)
        tab.reload()
        tab.get_by_role("button", name="Remove table").click()
        assert reaches(lambda count: count == 0)
        expect(tab.get_by_role("button", name="Remove table")).to_have_count(0)
        settle(tab)  # the box for the file is a new one
        send(tab, "mine.csv", awkward_problem().frame.to_csv(index=False).encode())
        assert reaches(lambda count: count > 0)
        tab.context.close()
        assert reaches(lambda count: count == 0)
