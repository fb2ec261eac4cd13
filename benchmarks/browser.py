"""Start the app on loopback and open it in Chromium. The browser tests use this too."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Playwright

ROOT = Path(__file__).parents[1]
CHART = "[data-testid=stVegaLiteChart]"
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
MAIN_SLIDER = "[data-testid=stSidebar] [data-testid=stSlider] :is(input, [role=slider])"
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ALL_DRAWN = """chart => [...document.querySelectorAll(chart)]
  .every(each => each.querySelector("canvas, .role-mark > *"))"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serving(
    command: Sequence[Any] = (sys.executable, "-m", "streamlit", "run", "app.py"), folder: Path = ROOT
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = [
        "--server.address=127.0.0.1",
        f"--server.port={port}",
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]
    with subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            while not is_listening(port):
                if process.poll() is not None:
                    raise RuntimeError("The server ended while starting.")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def serving_baseline(name: str) -> AbstractContextManager[Server]:
    """One of the apps in baselines/, from that folder, so that it gets none of our configuration."""
    return serving((sys.executable, "-m", "streamlit", "run", f"{name}.py"), ROOT / "benchmarks" / "baselines")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch(playwright: Playwright, flags: Sequence[str] = ()) -> Browser:
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*OFFLINE, *flags])


def open_tab(browser: Browser, url: str, before: Callable[[Page], Any] = id, **options: Any) -> Page:
    """A new visitor at `url`, once every chart has drawn. `options` are Playwright's, such as `has_touch`."""
    tab = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | options).new_page()
    tab.set_default_timeout(45_000)
    before(tab)
    load(tab, url)
    return tab


def load(tab: Page, url: str) -> None:
    """Go to `url`, which starts a new visit, and wait until every chart has drawn."""
    tab.goto(url)
    tab.wait_for_selector("[data-testid=stMain] [data-testid=stElementContainer]", state="attached")
    settle(tab)


def settle(tab: Page) -> None:
    """Wait until the script has ended, every widget's own script has arrived, and no chart is blank."""
    for _ in range(2):
        tab.wait_for_timeout(250)
        tab.wait_for_selector(IDLE)
        tab.wait_for_selector("[data-testid=stSkeleton]", state="detached")
        tab.wait_for_function(ALL_DRAWN, arg=CHART)
