"""From a key press to the last repaint of a chart, in Chromium, at values that the server has not seen."""

import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.browser import CHART, IDLE, MAIN_SLIDER, launch, open_tab, serving, serving_baseline
from benchmarks.timing import Row
from mlui.frame.course import LESSONS
from tests.pages.driver import screens

STEPS = 5
FRAME_BUDGET_S = 0.05
STOPWATCH = """chart => {
  const painted = node => (node.nodeType == 1 ? node : node.parentElement)?.closest(chart)
    && requestAnimationFrame(() => { window.lastPaint = performance.now() });
  for (const event of ["keydown", "pointermove"])
    document.addEventListener(event, () => { window.lastPress = performance.now(); window.lastPaint = 0 }, true);
  new MutationObserver(changes => changes.some(change => painted(change.target)))
    .observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) { painted(this.canvas); clear.apply(this, box) };
}"""


def last_paint(tab: Page) -> float:
    tab.wait_for_function("window.lastPaint > 0")
    tab.wait_for_selector(IDLE)
    tab.wait_for_timeout(200)
    return tab.evaluate("window.lastPaint - window.lastPress") / 1000


def step_time(tab: Page, slider: Locator) -> float:
    """The median over some steps towards the slider's farther end."""
    low, here, high, step = slider.evaluate("input => [+input.min, +input.value, +input.max, +input.step || 1]")
    key, times = "ArrowRight" if high - here >= here - low else "ArrowLeft", []
    slider.focus()
    for _ in range(min(STEPS, round(max(high - here, here - low) / step))):
        tab.keyboard.press(key)
        times.append(last_paint(tab))
    return statistics.median(times)


def drag_time(tab: Page, chart: Locator) -> float:
    box, times = chart.bounding_box(), []
    assert box
    x, y = box["x"] + 0.45 * box["width"], box["y"] + 0.45 * box["height"]
    tab.mouse.move(x, y)
    tab.mouse.down()
    for step in range(1, STEPS + 1):
        tab.mouse.move(x + 14 * step, y + 4 * step)
        times.append(last_paint(tab))
    tab.mouse.up()
    return statistics.median(times)


def timed_tab(browser: Browser, url: str) -> Page:
    tab = open_tab(browser, url)
    tab.evaluate(STOPWATCH, CHART)
    return tab


def first_chart_time(browser: Browser, baseline: str | None) -> float:
    tab, started = browser.new_page(), time.perf_counter()
    with serving_baseline(baseline) if baseline else serving() as server:
        tab.goto(f"{server.url}/{'' if baseline else 'regression_vs_classification'}")
        tab.wait_for_selector(f"{CHART} .role-mark > *", state="attached")
        elapsed = time.perf_counter() - started
    tab.close()
    return elapsed


def run() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        ours, bare = (min(first_chart_time(browser, name) for _ in range(3)) for name in (None, "one_chart"))
        yield Row("Server start to first chart", "imports and one chart", ours, bare, 1 / 1.3)
        with serving_baseline("plain_forest") as server:
            tab = timed_tab(browser, server.url)
            plain = step_time(tab, tab.locator(MAIN_SLIDER).first)
            tab.context.close()
        with serving() as server:
            for name, view in screens([*LESSONS, "compare", "what_if"]):
                tab = timed_tab(browser, f"{server.url}/{name}?view={view}")
                slider = tab.locator(MAIN_SLIDER).first
                if name in LESSONS and slider.count() and not tab.locator(".play").count():  # else see dragging.py
                    yield Row(f"Repaint: {name}, {view}", "plain page", step_time(tab, slider), plain, 3)
                if (bound := tab.locator(".vega-bind input[type=range]").first).count():
                    yield Row(f"Slider in chart: {name}, {view}", "50 ms", step_time(tab, bound), FRAME_BUDGET_S, 1)
                if (chart := tab.locator(f"[class*=st-key-drag_] {CHART}").first).count():
                    yield Row(f"Drag in chart: {name}, {view}", "50 ms", drag_time(tab, chart), FRAME_BUDGET_S, 1)
                tab.context.close()
