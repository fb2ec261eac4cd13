import numpy as np

from mlui.charts.canvas import Canvas
from mlui.frame.samples import load
from mlui.lessons.nearest_neighbors.numbers import maps_in_other_units

TROUSERS = load("trousers", 60)


def test_units_change_the_map_only_without_standardising():
    canvas = Canvas.of(TROUSERS, pixels=16)
    assert np.array_equal(*maps_in_other_units(canvas, [1, 0.01], standardize=True))
    assert not np.array_equal(*maps_in_other_units(canvas, [1, 0.01], standardize=False))
