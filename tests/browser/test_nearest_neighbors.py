import numpy as np
import pytest
from playwright.sync_api import expect

import mlcore
from benchmarks.browser import CHART
from mlcore.teaching.neighbors import distances, units_of
from mlui.charts.canvas import Canvas
from mlui.frame.samples import load
from tests.browser.hands import dragging, handle, numbers, pixel, plot, with_mouse_and_finger

pytestmark = pytest.mark.browser


@with_mouse_and_finger
def test_pointing_shows_the_vote_and_distances_of_mlcore(visit, device):
    tab, problem = visit("nearest_neighbors?neighbors=5&dist_power=1", **device), load("trousers", 150)
    canvas, rows = Canvas.of(problem), problem.cells.numbers
    model = mlcore.fit(problem, "knn", neighbors=5, dist_power=1)
    for across, up in [(0.2, 0.2), (0.85, 0.85)]:
        weight, height = np.interp(across, (0, 1), canvas.x_domain), np.interp(up, (0, 1), canvas.y_domain)
        answer = model.predict(problem.frame[:1].assign(weight_kg=weight, height_cm=height))[0]
        nearest = np.sort(distances(rows, np.array([weight, height]), units_of(rows, True), 1))[:5]
        with dragging(tab, device, handle(tab), pixel(plot(tab), across, up)):
            expect(tab.locator(CHART).first).to_contain_text(f"Vote: {answer} wins with")
            assert numbers(tab, "Distances") == pytest.approx(nearest, abs=0.05)
