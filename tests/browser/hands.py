"""A mouse or a finger on a page's views and its first chart, and the numbers that the chart writes."""

import re
from contextlib import contextmanager

import pytest

from benchmarks.browser import CHART, settle
from tests.pages.driver import views_of

VIEWS = "[class*=st-key-view-]"
PHONE = {"has_touch": True, "viewport": {"width": 390, "height": 850}}
with_mouse_and_finger = pytest.mark.parametrize("device", [{}, PHONE], ids=["mouse", "finger"])


def each_view(tab, page, press):
    """Shows each view in turn and gives its label: the open one, and then the others by a `press` of their buttons."""
    buttons = tab.locator(f"{VIEWS} button")
    labels = buttons.all_text_contents()
    assert len(labels) == len(views_of(page))
    first = tab.locator(f"{VIEWS} button[aria-checked=true]").text_content()
    yield first
    for place, label in enumerate(labels):
        if label != first:
            left = tab.url
            press(buttons.nth(place))
            tab.wait_for_url(lambda url, left=left: url != left)
            settle(tab)
            yield label


def pixel(element, across, up):
    """The place that is these shares of the way across and up an element."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return {"x": round(box["x"] + across * box["width"]), "y": round(box["y"] + (1 - up) * box["height"])}


def plot(tab):
    return tab.locator(CHART).first.locator(".root > g > path.background")


def handle(tab, number=0):
    """The middle of one of the first chart's handles."""
    return pixel(tab.locator(".handle_marks > path").nth(number), 0.5, 0.5)


def track(tab, name):
    """The track of the slider whose URL key is `name`, once its charts can follow it."""
    return tab.locator(f"[class*=st-key-{name}-] [data-testid=stSlider]:has(.play) [role=group] > div")


@contextmanager
def dragging(tab, device, start, end):
    """Press at `start` and move to `end`. The body runs before the release, and nothing may reach the server."""
    session, sent = tab.context.new_cdp_session(tab), []
    session.send("Network.enable")
    session.on("Network.webSocketFrameSent", lambda frame: sent.append(frame))
    middle = {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}
    if device:
        for event, place in (("touchStart", start), ("touchMove", middle), ("touchMove", end)):
            session.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": [place]})
    else:
        tab.mouse.move(**start)
        tab.mouse.down()
        tab.mouse.move(**end, steps=3)
    tab.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    yield
    assert not sent
    if device:
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        tab.mouse.up()
    session.detach()


def numbers(tab, words):
    """The numbers in the read-out that holds `words`. A minus sign before a number counts as its own."""
    text = tab.locator(CHART).first.locator("text", has_text=re.compile(words)).first.text_content()
    return [float(each) for each in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", re.sub("− ?", "-", text).replace(",", ""))]
