"""The smallest case: six past customers and a new one, at distances that are whole numbers."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from mlcore.teaching.neighbors import ask_neighbors, distances
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Domain
from mlui.text import number, plain

PEOPLE = pd.DataFrame(
    {
        "person": list("ABCDEF"),  # from the nearest to the farthest
        "weight": [73, 70, 62, 82, 61, 86],
        "height": [174, 164, 164, 175, 182, 182],
        "size": [42, 38, 38, 46, 42, 46],
    }
)
NEW = {"weight": 70, "height": 170}
DISTANCES = distances(PEOPLE[list(NEW)].to_numpy(), np.array(list(NEW.values())))


def vote(k: int) -> tuple[int, bool]:
    """The size that the k nearest people choose, and whether another size has as many votes."""
    winner = int(ask_neighbors(DISTANCES, PEOPLE["size"].to_numpy(), k, is_class=True))
    votes = PEOPLE["size"].head(k).value_counts()
    return winner, bool((votes == votes.max()).sum() > 1)


def draw_people(k: int) -> None:
    people = pd.DataFrame({"x": PEOPLE["weight"], "y": PEOPLE["height"]}, dtype=float)
    people["label"] = PEOPLE["size"].astype(str)
    people["text"] = [plain("person", **person) for person in PEOPLE.to_dict("records")]
    new = {"x": [float(NEW["weight"])], "y": [float(NEW["height"])], "text": [plain("new", **NEW)]}
    links = people[["x", "y"]].assign(x2=NEW["weight"], y2=NEW["height"]).astype(float)
    links["text"] = list(map(number, DISTANCES))
    titles = plain("weight"), plain("height")
    sizes = sorted(set(people["label"]))
    draw("people", people_chart, titles, ((55, 92), (158, 188)), sizes, people=people, new=new, links=links.head(k))


def people_chart(titles: tuple[str, str], domains: tuple[Domain, Domain], sizes: list[str]) -> alt.LayerChart:
    axes: dict[str, Any] = {"x": style.x_axis(titles[0], domains[0]), "y": style.y_axis(titles[1], domains[1])}
    people = source("people").encode(**axes)
    new = source("new").encode(**axes)
    links = source("links").encode(**axes)
    middles = links.transform_calculate(x="(datum.x + datum.x2) / 2", y="(datum.y + datum.y2) / 2")
    looks = style.by_class(sizes, plain("size")) if sizes else {}
    return layer(
        links.mark_rule(color=style.GREY, strokeWidth=2).encode(x2="x2:Q", y2="y2:Q"),
        people.mark_point(filled=True, size=170, opacity=1, color=style.BLUE).encode(**looks),
        people.mark_text(dy=alt.expr("datum.y < data('new')[0].y ? 17 : -15"), fontSize=12).encode(text="text:N"),
        new.mark_point(shape="cross", filled=True, color=style.INK, size=220, opacity=1),
        new.mark_text(align="left", dx=12, dy=6, fontSize=12).encode(text="text:N"),
        middles.mark_text(dx=-9, dy=-5, fontWeight=700).encode(text="text:N"),
    )
