import pytest

from benchmarks.browser import CHART
from mlui.frame import samples
from mlui.lessons.boosting import numbers as lesson
from tests.browser.hands import dragging, numbers, pixel, track, with_mouse_and_finger

pytestmark = pytest.mark.browser


def to_the_middle(tab, device):
    slider = tab.locator(".vega-bind input")
    return dragging(tab, device, pixel(slider, 0.03, 0.5), pixel(slider, 0.5, 0.5))


def shapes(tab, kind):
    return tab.locator(f"{CHART} .mark-{kind}.role-mark path").evaluate_all("all => all.map(p => p.getAttribute('d'))")


@with_mouse_and_finger
def test_stepping_through_the_rounds(visit, device):
    tab, errors = visit("boosting", **device), lesson.stages(samples.load("curve", 80), 40, [0.5], 1)[0.5].errors
    before = shapes(tab, "line")
    with to_the_middle(tab, device):
        count, error = numbers(tab, "The mean plus")
        assert 15 < count < 25
        assert error == pytest.approx(errors[int(count)], 1e-3)
        assert len(before) == 2
        assert not set(before) & set(shapes(tab, "line"))


@with_mouse_and_finger
def test_stepping_through_adaboost(visit, device):
    tab, found = visit("boosting?view=adaboost", **device), lesson.ensemble(samples.load("moons", 100), 40)
    rounds = track(tab, "round")
    with dragging(tab, device, pixel(rounds, 0.05, 0.5), pixel(rounds, 0.5, 0.5)):
        count, percent, say = numbers(tab, "Stump")
        assert 15 < count < 25
        wanted = found.rounds[int(count) - 1]
        assert (percent, say) == (round(100 * wanted.error, 1), round(wanted.say, 2))
        assert numbers(tab, "The vote") == [found.wrong[int(count) - 1], 100]
        assert len(shapes(tab, "symbol")) == 100 + wanted.missed.sum()
