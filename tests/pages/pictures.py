"""Draws Home's picture of each lesson: one of the lesson's own charts, without its words.

A picture has no background and its ink is grey, so one file serves both languages and both themes.
"""

import io
import json
from dataclasses import dataclass, field

import vl_convert
from PIL import Image, ImageChops

from mlui.charts.style import GREY, INK
from mlui.frame import course
from mlui.home import picture
from tests.pages.driver import charts, open_page

WIDTH, HEIGHT, SCALE = 300, 190, 1.5
COLORS = 256


@dataclass(frozen=True)
class Choice:
    """Which chart stands for a lesson. By default, the first one of its plain address."""

    query: dict = field(default_factory=dict)
    place: int = 0  # among the view's charts
    height: int = HEIGHT  # a chart of several panels is drawn taller, and cut
    top: int = 0  # of the cut


CHOSEN = {
    "introduction": Choice({"view": "media"}),
    "regression_vs_classification": Choice(place=1),
    "gradient_descent": Choice({"view": "batches"}, height=380),
    "logistic_regression": Choice({"view": "boundary"}),
    "nearest_neighbors": Choice({"view": "units"}, place=1),
    "metrics": Choice({"view": "threshold"}),
    "bias_variance": Choice({"degree": 9}),
    "cross_validation": Choice(height=520, top=58),
    "random_forest": Choice(place=1),
    "boosting": Choice({"view": "adaboost"}, height=HEIGHT + 46, top=46),
}


def without_words(part):
    """A part of a Vega-Lite spec without its titles, axes, legends, text marks and controls."""
    if isinstance(part, list):
        return [without_words(each) for each in part if not is_text(each)]
    if not isinstance(part, dict):
        return GREY if part == INK else part
    hidden = {key: None for key in ("axis", "legend") if key in part}
    return {key: without_words(value) for key, value in part.items() if key not in ("title", "bind")} | hidden


def is_text(layer):
    mark = layer.get("mark") if isinstance(layer, dict) else None
    return (mark.get("type") if isinstance(mark, dict) else mark) == "text"


def transparent(spec):
    """vl-convert's own transparency spoils pale colours, so it is found from a drawing on black and one on white."""

    def drawn_on(background):
        png = vl_convert.vegalite_to_png(spec | {"background": background}, scale=SCALE, allowed_base_urls=[])
        return Image.open(io.BytesIO(png)).convert("RGB")

    on_black = drawn_on("black")  # each colour times its opacity
    showing_through = ImageChops.subtract(drawn_on("white"), on_black).convert("L")
    return Image.merge("RGBa", (*on_black.split(), ImageChops.invert(showing_through))).convert("RGBA")


def draw(lesson):
    choice = CHOSEN.get(lesson, Choice())
    spec, datasets = charts(open_page(lesson, **choice.query))[choice.place]
    spec = without_words(spec) | {
        "width": WIDTH,
        "height": choice.height,
        "params": [each for each in without_words(spec.get("params", [])) if each["name"] != "height"],
        "padding": 4,
        "autosize": "none",
        "config": {"axis": {"disable": True}, "legend": {"disable": True}, "view": {"stroke": None}},
        "datasets": {name: json.loads(frame.to_json(orient="records")) for name, frame in datasets.items()},
    }
    image = transparent(spec)
    top = round(choice.top * SCALE)
    bottom = image.height - round((choice.height - HEIGHT) * SCALE) + top
    return image.crop((0, top, image.width, bottom)).quantize(COLORS)


if __name__ == "__main__":
    for lesson in course.LESSONS:
        draw(lesson).save(picture(lesson), optimize=True)
