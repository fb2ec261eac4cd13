"""Charts during a drag of the main slider, and values that are set inside a chart."""

import io
import json
import re

import pytest
from PIL import Image

from benchmarks.browser import CHART, settle
from tests.browser.hands import PHONE, dragging, handle, numbers, pixel, plot, track, with_mouse_and_finger

pytestmark = pytest.mark.browser
# Every mark's shape, place and words, and the headline numbers. Streamlit may reorder the elements of a mark.
PICTURE = """() => [...document.querySelectorAll(".role-mark > *, [data-testid=stMetricValue]")].map(each => [
  ...["d", "transform", "x2", "y2", "fill"].map(name => each.getAttribute(name)), each.href?.baseVal, each.textContent,
].join()).sort()"""
SCROLLED = "() => document.querySelector('[data-testid=stMain]').scrollTop"


def picture(tab):
    tab.wait_for_timeout(150)
    return tab.evaluate(PICTURE)


def value_of(tab, name):
    return tab.locator(f"[class*=st-key-{name}-] input").input_value()


@pytest.mark.parametrize(
    ("address", "name", "device"),
    [
        ("overfitting?view=curve", "degree", {}),
        ("overfitting?view=boundary", "neighbors", PHONE),
        ("decision_trees?view=grow", "tree_depth", {}),
        ("metrics?view=costs&lang=pt", "threshold", {}),
        ("metrics?view=threshold", "threshold", PHONE),
    ],
)
def test_the_picture_during_a_drag_is_that_of_a_fresh_visit(visit, address, name, device):
    tab = visit(address, **device)
    slider = track(tab, name)
    before = picture(tab)
    with dragging(tab, device, pixel(slider, 0.1, 0.5), pixel(slider, 0.3, 0.5)):
        during = picture(tab)
        assert f"{name}=" not in tab.url
    tab.wait_for_url(f"**{name}=*")
    settle(tab)
    assert before != during == picture(tab)
    tab.reload()
    track(tab, name).wait_for()
    settle(tab)
    assert picture(tab) == during


@with_mouse_and_finger
@pytest.mark.parametrize("address", ["overfitting", "overfitting?step=4"])
def test_a_notch_restyles_its_marks_and_not_the_whole_page(browser, visit, address, device):
    tab = visit(address, **device)
    slider = track(tab, "degree")
    start, end = pixel(slider, 0.2, 0.5), pixel(slider, 0.6, 0.5)
    browser.start_tracing(page=tab, categories=["devtools.timeline"])
    with dragging(tab, device, start, end):
        events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [event["args"].get("elementCount", 0) for event in events if event["name"] == "UpdateLayoutTree"]
    all_but_one = sorted(restyled)[:-1]  # the start of a drag may restyle the page once
    assert 0 < max(all_but_one) < tab.locator("[data-testid=stMain] *").count() / 4


def test_another_control_brings_its_own_frames_and_reset_restores_the_first(visit):
    tab = visit("overfitting")
    first = picture(tab)
    tab.locator("[class*=st-key-train_share-] input").press("ArrowRight")
    settle(tab)
    slider = track(tab, "degree")
    with dragging(tab, {}, pixel(slider, 0.5, 0.5), pixel(slider, 0.14, 0.5)):
        during = picture(tab)
    assert during == picture(visit("overfitting?train_share=0.55&degree=3"))
    tab.locator(".st-key-reset button:visible").click()
    settle(tab)
    assert picture(tab) == first


def test_play_walks_to_the_end_and_only_then_tells_the_server(visit):
    tab = visit("overfitting?degree=12")
    button = tab.get_by_role("button", name="Play")
    button.evaluate("""() => {
      const figure = document.querySelector("[data-testid=stMetricValue]");
      window.seen = [];
      new MutationObserver(() => seen.push(location.search)).observe(figure, {subtree: true, characterData: true});
    }""")
    button.click()
    tab.wait_for_url("**degree=15")
    assert tab.evaluate("seen")[:3] == ["?degree=12"] * 3
    button.click()  # from the start again
    tab.get_by_role("button", name="Pause").click()
    assert int(value_of(tab, "degree")) < 12
    tab.wait_for_url(f"**degree={value_of(tab, 'degree')}")


def move_the_line(tab):
    tab.locator(".vega-bind input").first.focus()
    for value in ("0.35", "0.25", "0.15"):
        tab.keyboard.press("PageDown")
        tab.wait_for_url(f"**handle_1={value}*")
        settle(tab)


def move_the_step(tab):
    tab.locator(".vega-bind input").press("End")
    tab.wait_for_url("**at_step=30*")


@pytest.mark.parametrize(
    ("page", "move", "words"), [("linear_regression", move_the_line, "ŷ ="), ("gradient_descent", move_the_step, "a ←")]
)
def test_a_value_set_in_a_chart_lasts_until_a_reset(visit, page, move, words):
    tab = visit(page)
    first = numbers(tab, words)
    move(tab)
    settle(tab)
    moved = numbers(tab, words)
    assert moved != first
    assert numbers(visit(tab.url.rpartition("/")[2]), words) == moved
    for button in ("Fullscreen", "Close fullscreen"):
        tab.locator(CHART).first.hover()
        tab.get_by_role("button", name=re.compile(f"^{button}")).first.click()
        settle(tab)
        assert numbers(tab, words) == moved
    for language in ("PT", "EN"):
        tab.get_by_text(language, exact=True).click()
        settle(tab)
    assert numbers(tab, words) == moved
    tab.locator(".st-key-reset button:visible").click()
    settle(tab)
    assert numbers(tab, words) == first


@pytest.mark.parametrize(
    "address", ["linear_regression", "linear_regression?view=plane", "nearest_neighbors", "decision_trees?view=split"]
)
def test_a_swipe_scrolls_unless_it_begins_on_a_handle(visit, address):
    tab = visit(address, **PHONE)
    for start, scrolls in ((handle(tab), False), (pixel(plot(tab), 0.55, 0.75), True)):
        before, scrolled = picture(tab), tab.evaluate(SCROLLED)
        with dragging(tab, PHONE, start, {"x": start["x"] - 10, "y": start["y"] - 90}):
            assert (picture(tab) == before) == scrolls
            assert (tab.evaluate(SCROLLED) > scrolled) == scrolls
        settle(tab)


def test_a_saved_image_states_its_settings(visit):
    tab = visit("overfitting?degree=4")
    tab.evaluate("""() => {
      const write = CanvasRenderingContext2D.prototype.fillText;
      window.written = [];
      CanvasRenderingContext2D.prototype.fillText = function (...all) { written.push(all[0]); write.apply(this, all) };
    }""")
    chart = tab.locator(CHART).first
    chart.hover()
    with tab.expect_download() as saved:
        tab.get_by_role("button", name="Download as PNG").first.click()
    caption = " · ".join(tab.evaluate("written"))
    for phrase in ("Overfitting – A curve", "egree: 4", "Model: Polynomial", "Training share: 50%", "Seed: 1"):
        assert phrase in caption
    image = Image.open(io.BytesIO(saved.value.path().read_bytes()))
    assert image.height > 2 * chart.bounding_box()["height"]
    assert len(image.getcolors(2**20)) > 100


def test_ten_folds_keep_their_scores_on_a_phone(visit):
    tab = visit("cross_validation?folds=10", **PHONE)
    assert tab.locator(f"{CHART} .role-mark.mark-text:has(> text:nth-child(10))").count() == 1


def test_a_bar_that_comes_during_a_drag_takes_its_place_and_zero_keeps_its_label(visit):
    tab = visit("random_forest?view=importance")
    slider = track(tab, "copies")
    with dragging(tab, {}, pixel(slider, 0.01, 0.5), pixel(slider, 0.35, 0.5)):
        labels = tab.locator(CHART).nth(1).locator(".role-axis-label text[opacity='1']")
        labels.get_by_text("#2").wait_for()
        places = labels.evaluate_all("all => all.map(each => [each.getBoundingClientRect().y, each.textContent])")
    downwards = [name for _, name in sorted(places)]
    assert downwards[downwards.index("Time in the job") + 1] == "Time in the job #2"
    assert "0.00" in downwards
