import numpy as np
import pytest
from PIL import Image

from mlui.frame import course
from mlui.home import picture
from tests.pages import pictures

BACKGROUNDS = {"light": "#FFFFFF", "dark": "#0E1117"}


def share_that_stands_out(image, background):
    plain = Image.new("RGBA", image.size, background)
    shown = Image.alpha_composite(plain, image.convert("RGBA"))
    difference = np.asarray(shown.convert("L"), dtype=float) - np.asarray(plain.convert("L"))
    return np.mean(np.abs(difference) > 50)


def test_each_lesson_has_one_small_picture():
    files = set(picture("any").parent.iterdir())
    assert files == {picture(lesson) for lesson in course.LESSONS}, "Run `make generated`."
    assert sum(file.stat().st_size for file in files) < 200_000


@pytest.mark.parametrize("theme", BACKGROUNDS)
def test_each_picture_reads_in_either_theme(theme):
    for lesson in course.LESSONS:
        with Image.open(picture(lesson)) as image:
            assert 0.01 < share_that_stands_out(image, BACKGROUNDS[theme]) < 0.8, lesson


@pytest.mark.exhaustive
@pytest.mark.parametrize("lesson", course.LESSONS)
def test_each_picture_can_still_be_drawn_from_its_lesson(lesson):
    assert share_that_stands_out(pictures.draw(lesson), BACKGROUNDS["dark"]) > 0.01
