import numpy as np
import pytest
from playwright.sync_api import expect

import mlcore
from benchmarks.browser import CHART
from mlcore.teaching.canvas import Canvas
from mlcore.teaching.neighbors import distances, units_of
from mlui.samples import load

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("by_touch", [False, True])
def test_pointing_shows_the_vote_and_distances_of_mlcore(visit, by_touch):
    tab = visit("nearest_neighbors?neighbors=5&dist_power=1", has_touch=by_touch)
    chart, problem = tab.locator(CHART).first, load("trousers", 150)
    canvas, rows = Canvas.of(problem), problem.cells.numbers
    box = chart.locator("image").bounding_box()  # the regions fill the plot exactly
    sent, touch = [], tab.context.new_cdp_session(tab)
    touch.send("Network.enable")
    touch.on("Network.webSocketFrameSent", sent.append)
    for step, (across, down) in enumerate([(0.2, 0.8), (0.5, 0.4), (0.85, 0.15)]):
        x, y = round(box["x"] + across * box["width"]), round(box["y"] + down * box["height"])
        if by_touch:
            kind = "touchMove" if step else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        else:
            tab.mouse.move(x, y)
        weight = np.interp((x - box["x"]) / box["width"], (0, 1), canvas.x_domain)
        height = np.interp((y - box["y"]) / box["height"], (0, 1), canvas.y_domain[::-1])
        model = mlcore.fit(problem, "knn", neighbors=5, dist_power=1)
        answer = model.predict(problem.frame[:1].assign(weight_kg=weight, height_cm=height))[0]
        expect(chart).to_contain_text(f": {answer} ({answer} ×")
        shown = chart.get_by_text("Distances:").text_content().removeprefix("Distances:").split("·")
        nearest = np.sort(distances(rows, np.array([weight, height]), units_of(rows, True), 1))[:5]
        assert list(map(float, shown)) == pytest.approx(nearest, abs=0.04)
    assert not sent
