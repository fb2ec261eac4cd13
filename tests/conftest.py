"""Spares each headless page the start-up work that a real server does only once."""

from unittest.mock import patch

import pytest
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import app_test, local_script_runner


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
        patch.object(app_test, "PagesManager", Navigated),
        patch.multiple(local_script_runner, ScriptCache=lambda: scripts, require_widgets_deltas=join_script),
    ):
        yield
