"""A drag of each lesson's main slider in Chromium, with 150 ms added to every round trip.

`LESSONS=overfitting,metrics` picks lessons. `EARLIER=<folder>` names a checkout to compare the first chart with.
"""

import os
import statistics
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import CHART, MAIN_SLIDER, launch, load, serving, serving_baseline
from benchmarks.latency import delayed
from benchmarks.repainting import step_time, timed_tab
from benchmarks.timing import Row
from mlui.frame.course import LESSONS, script
from tests.pages.driver import screens

ROUND_TRIP_S = 0.15
GOAL_S = 0.035
NOTCHES = 8
SCREENS = {"laptop": {"width": 1366, "height": 900}, "phone": {"width": 390, "height": 720}}
LIVE_SLIDER = "[data-testid=stSlider]:has(.play)"
# From a pointer's move to the end of the first frame that is drawn after the charts' last change.
STOPWATCH = """chart => {
  addEventListener("pointermove", () => { window.moved = performance.now(); window.drawn = 0 }, true);
  const stop = () => requestAnimationFrame(() => setTimeout(() => { window.drawn = performance.now() }));
  const changes = {subtree: true, childList: true, attributes: true, characterData: true};
  document.querySelectorAll(chart).forEach(each => new MutationObserver(stop).observe(each, changes));
}"""
FIRST_MARK = """new MutationObserver(() => {
  if (document.querySelector(".role-mark > *")) window.firstChart ??= performance.now();
}).observe(document, {subtree: true, childList: true})"""


def notch_times(tab: Page) -> list[float]:
    """For each of some notches in a row, with the button held down. It is 0 where the picture stayed the same."""
    slider = tab.locator(LIVE_SLIDER).first
    last = slider.locator("input").evaluate("input => Math.round((input.max - input.min) / input.step)")
    box = slider.locator("[role=group] > div").bounding_box()
    assert box
    places = [box["x"] + 1 + (box["width"] - 2) * notch / last for notch in range(min(last, NOTCHES) + 1)]
    middle = box["y"] + box["height"] / 2
    tab.evaluate(STOPWATCH, CHART)
    tab.mouse.move(places[0], middle)
    tab.mouse.down()
    tab.wait_for_timeout(100)
    times = []
    for x in places[1:]:
        tab.mouse.move(x, middle)
        tab.wait_for_timeout(120)
        times.append(tab.evaluate("window.drawn && window.drawn - window.moved") / 1000)
    return times


def drags(browser: Browser, url: str, places: list[tuple[str, str]], device: str) -> Iterator[Row]:
    tab = browser.new_page(viewport=SCREENS[device])
    sizes: list[int] = []  # of the messages that carry frames
    tab.on("websocket", lambda link: link.on("framereceived", lambda data: sizes.append(frame_bytes(data))))
    for name, view in places:
        sizes.clear()
        load(tab, f"{url}/{name}?view={view}")
        if sum(sizes):
            times = notch_times(tab)
            new = [each for each in times if each]
            counts = f"{len(new)} pictures in {len(times)} notches, {sum(sizes) / 1000:.0f} KB"
            seconds = statistics.median(new or [float("inf")])
            yield Row(f"Drag on a {device}: {name}, {view} ({counts})", "35 ms", seconds, GOAL_S, 1)
            tab.mouse.up()
    tab.close()


def frame_bytes(message: bytes | str) -> int:
    return len(message) if isinstance(message, bytes) and b"lessonFrames" in message and b"unpack(" in message else 0


def first_chart_times(browser: Browser, urls: list[str], lesson: str) -> list[float]:
    """For each server, in turns: the median from navigation to the first mark, for a returning visitor."""
    tab = browser.new_page()
    tab.add_init_script(FIRST_MARK)
    times: dict[str, list[float]] = {url: [] for url in urls}
    for seed in range(6):  # a new seed, so that nothing is in the server's cache; the first visit only warms up
        for url in urls:
            load(tab, f"{url}/{lesson}?seed={10 + seed}")
            times[url].append(tab.evaluate("window.firstChart") / 1000)
    tab.close()
    return [statistics.median(each[1:]) for each in times.values()]


def run() -> Iterator[Row]:
    lessons = os.environ.get("LESSONS", ",".join(LESSONS)).split(",")
    with sync_playwright() as playwright, serving() as server, delayed(server.url, ROUND_TRIP_S) as url:
        browser = launch(playwright)
        yield from drags(browser, url, screens(lessons), "laptop")
        yield from drags(browser, url, [screens([lesson])[0] for lesson in lessons], "phone")
        if "EARLIER" in os.environ:
            earlier = Path(os.environ["EARLIER"])
            in_both = [lesson for lesson in lessons if (earlier / script(lesson)).exists()]
            with serving(folder=earlier) as other, delayed(other.url, ROUND_TRIP_S) as other_url:
                for lesson in in_both:
                    ours, theirs = first_chart_times(browser, [url, other_url], lesson)
                    yield Row(f"First chart: {lesson}", "earlier checkout", ours, theirs, 1)
        with serving_baseline("plain_forest") as plain, delayed(plain.url, ROUND_TRIP_S) as plain_url:
            tab = timed_tab(browser, plain_url)
            yield Row(
                "The plain page, after a release", "35 ms", step_time(tab, tab.locator(MAIN_SLIDER).first), GOAL_S, None
            )
