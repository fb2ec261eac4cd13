import pytest
from playwright.sync_api import expect

import mlcore
from benchmarks.browser import CHART, MAIN_SLIDER
from mlcore.wording import format_number
from mlui.frame import samples

pytestmark = pytest.mark.browser


def expect_fold(tab, fold, count=5):
    """The read-out and the drawn residuals are those of this fold."""
    row = mlcore.tune(samples.load("cars"), "linear", {}, count).fold_scores.iloc[fold - 1]
    words = f"Fold {fold} of {count}: {row['size']:.0f} rows held outRMSE = {format_number(row.score)}"
    expect(tab.locator(CHART)).to_contain_text(words, timeout=30_000)
    expect(tab.locator(f"{CHART} .mark-rule.role-mark").first.locator("line")).to_have_count(int(row["size"]))


def centre(tab, marks, index):
    box = tab.locator(f"{CHART} .{marks}_marks path").nth(index).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_mouse_steps_through_the_folds(visit):
    tab = visit("cross_validation")
    expect_fold(tab, 1)
    tab.mouse.move(*centre(tab, "bands", 3))
    expect_fold(tab, 4)
    for fold in (5, 1, 2):
        tab.mouse.click(*centre(tab, "buttons", 1))
        expect_fold(tab, fold)


def test_a_finger_steps_through_them_on_a_phone(visit):
    tab = visit("cross_validation", has_touch=True, viewport={"width": 390, "height": 900})
    tab.touchscreen.tap(*centre(tab, "bands", 2))
    expect_fold(tab, 3)
    tab.touchscreen.tap(*centre(tab, "buttons", 0))
    expect_fold(tab, 2)


def test_the_keyboard_steps_on_from_the_fold_pointed_at(visit):
    tab = visit("cross_validation")
    tab.mouse.move(*centre(tab, "bands", 1))
    expect_fold(tab, 2)
    tab.get_by_label("Go to fold").press("ArrowUp")
    expect_fold(tab, 3)


def test_a_fold_that_is_gone_gives_way_to_the_last(visit):
    tab = visit("cross_validation")
    tab.mouse.move(*centre(tab, "bands", 4))
    tab.locator(MAIN_SLIDER).first.press("ArrowLeft")
    expect_fold(tab, 4, count=4)
