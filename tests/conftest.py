"""Spares the tests work that a real server does only once: its start, and each page's fits."""

from unittest.mock import patch

import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import app_test, local_script_runner

from mlui.frame.course import PAGES

SLOWEST = ("compare", "what_if", "work", "live")


def topic_of(item):
    """The page that a test is about, by its parameters or its file's name; or else that name."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    named = [parameters.get(key) for key in ("name", "lesson", "page")]
    pages = [each for each in named if isinstance(each, str) and each in PAGES]
    return pages[0] if pages else item.path.stem.removeprefix("test_")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs all of a page's tests in a row, and so finds their fits in the app's cache.

    The browser's tests go first and together, since each leaves the cores to the others while it waits.
    The largest groups follow, so that no worker is left with one at the end.
    """
    groups = {}
    for item in items:
        groups.setdefault((not item.get_closest_marker("browser"), topic_of(item)), []).append(item)
    items.clear()
    for is_headless, topic in sorted(groups, key=lambda key: (key[0], key[1] not in SLOWEST, -len(groups[key]))):
        for item in groups[is_headless, topic]:
            if not item.get_closest_marker("r"):  # R takes all their time, so they share nothing
                item.add_marker(pytest.mark.xdist_group(topic if is_headless else f"{topic} in a browser"))
            items.append(item)


class Navigated(PagesManager):
    """A server that has seen `st.navigation`, and so runs a page once. A browser test covers the first request."""

    def __init__(self, *args, **kwargs):
        PagesManager.uses_pages_directory = False
        super().__init__(*args, **kwargs)


def join_script(runner, timeout, wait=local_script_runner.require_widgets_deltas):
    """AppTest would look every millisecond, and take the interpreter's lock from the page each time."""
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        wait(runner, 0)  # stops the script and reports the timeout


@pytest.fixture(scope="session", autouse=True)
def warm_server():
    components, scripts = app_test.BidiComponentManager, ScriptCache()
    with (
        patch.object(components, "discover_and_register_components"),  # reads every installed package; we use none
        patch.multiple(app_test, PagesManager=Navigated, ScriptCache=lambda: scripts),
        patch.multiple(local_script_runner, ScriptCache=lambda: scripts, require_widgets_deltas=join_script),
    ):
        yield
