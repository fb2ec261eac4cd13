"""A tree as a diagram, and as the regions that it cuts."""

import math
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from mlcore.problem import Problem
from mlcore.splits import Split
from mlui.charts import draw, layer, source, style
from mlui.charts.canvas import Canvas, span
from mlui.charts.fit import Axes, draw_fit, points_data, points_layer
from mlui.charts.shading import shade_classes, shade_numbers
from mlui.lessons.decision_trees.nodes import UNBOUNDED, Node, opened, top_of_diagram
from mlui.lessons.decision_trees.numbers import Grown
from mlui.lessons.decision_trees.words import answer, condition
from mlui.text import number, plain

# A layout is sent for each of these numbers of tips, and the browser shows the one that its width has room for.
ROOMS = (5, 8, 14)
ROOM = f"(width < 400 ? {ROOMS[0]} : width < 800 ? {ROOMS[1]} : {ROOMS[2]})"
DEEPEST = 5


def colors_of(problem: Problem, nodes: Sequence[Node]) -> np.ndarray:
    """Red, green, blue and opacity, as in a picture of a fit."""
    values = np.array([node.value for node in nodes])
    return shade_classes(values) if problem.classes else shade_numbers(values[:, 0], span(problem.y, margin=0))


def lay_out(problem: Problem, root: Node, room: int, way: Sequence[int]) -> list[dict[str, Any]]:
    """Tips stand evenly from left to right, and each question midway between its two answers."""
    shown = opened(root, room, DEEPEST, way)
    tips = len(shown) + 1
    places = iter(range(len(shown) + 1))
    levels = max([2, *(node.depth - root.depth + 1 for node in root.walk() if node.number in shown)])
    records: list[dict[str, Any]] = []
    visible = [root, *(child for node in root.walk() if node.number in shown for child in node.children)]
    colors = dict(zip(visible, colors_of(problem, visible), strict=True))

    def visit(node: Node, side: str) -> dict[str, Any]:
        depth = node.depth - root.depth
        record: dict[str, Any] = {"room": room, "slot": 1 / tips, "y": depth / levels, "rows": node.rows}
        record |= {"share": node.rows / root.rows, "side": side if depth == 1 else "", "from_x": None}
        record |= {"from_y": None, "lit": node.number in way, "dim": bool(way) and node.number not in way}
        record |= {"answer": answer(problem, node), "color": "rgb({:.0f},{:.0f},{:.0f})".format(*colors[node])}
        if node.term and node.number in shown:
            yes, no = (
                visit(child, plain(f"tree.{word}")) for child, word in zip(node.children, ("yes", "no"), strict=True)
            )
            record["x"] = (yes["x"] + no["x"]) / 2
            for child in (yes, no):
                child.update(from_x=record["x"], from_y=record["y"])
            kind = "question"
            lines = condition(problem, node.term, -math.inf, node.threshold)
        else:
            record["x"] = (next(places) + 0.5) / tips
            kind = "folded" if node.children else "leaf"
            first = plain("tree.leaves", count=len(node.leaves)) if node.children else record["answer"]
            lines = first, f"n = {number(node.rows)}"
        record = record | {"kind": kind, "first": lines[0], "second": lines[1]}
        records.append(record)
        return record

    visit(root, "")
    return records


def draw_tree(problem: Problem, root: Node, way: Sequence[int] = (), heading: str = "") -> None:
    """The diagram, with the nodes numbered in `way` picked out. Branches with no room are folded, and it says so.

    Where a `way` is too long for the room, the diagram starts further down it, so that its leaf is always drawn.
    """
    tops = {room: top_of_diagram(root, way, min(room - 1, DEEPEST)) for room in ROOMS}
    records = [record for room, top in tops.items() for record in lay_out(problem, top, room, way)]
    headings = [
        plain("tree.from", row=heading, number=top.depth + 1) if top.depth else heading for top in tops.values()
    ]
    nodes = {field: [record[field] for record in records] for field in records[0]}
    floats = {field: np.array(nodes[field], dtype=float) for field in ("from_x", "from_y")}
    folded = sorted({record["room"] for record in records if record["kind"] == "folded"})
    draw(
        "tree",
        tree_chart,
        nodes=nodes | floats,
        folded={"room": np.array(folded, dtype=float)},
        heading={"room": np.array(ROOMS, dtype=float), "text": headings},
    )


def tree_chart() -> alt.LayerChart:
    def only(kind: str) -> alt.Chart:
        return nodes.transform_filter(f"datum.kind == '{kind}'")

    def words(base: alt.Chart, field: str, dy: int, slots: int, **look: Any) -> alt.Chart:
        limit = alt.expr(f"{slots} * datum.slot * width - 4")
        return base.mark_text(dy=dy, fontSize=12, limit=limit, opacity=fade, **look).encode(text=f"{field}:N")

    x = alt.X("x:Q", axis=None, scale=style.scale((0, 1)))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[0, 1], range=[20, alt.expr("height - 46")]))
    tips = [
        alt.Tooltip("first:N", title=plain("axis.name")),
        alt.Tooltip("answer:N", title=plain("axis.predicted")),
        style.tip("rows", "n", ",d"),
    ]
    nodes = source("nodes").transform_filter(f"datum.room == {ROOM}").encode(x=x, y=y, tooltip=tips)
    questions = only("question")
    ends = nodes.transform_filter("datum.kind != 'question'")
    fade = alt.expr("datum.dim ? 0.55 : 1")
    ink = alt.expr(f"datum.lit ? '{style.VERMILION}' : '{style.GREY}'")
    half = "min(datum.slot * width - 1, 3.5 * max(length(datum.first), length(datum.second)) + 8)"
    below = nodes.transform_filter("isValid(datum.from_x)")
    edges = below.mark_rule(
        color=ink,
        strokeWidth=alt.expr("1.2 + 7 * datum.share"),
        opacity=alt.expr("datum.lit ? 1 : 0.5"),
        yOffset=alt.expr("datum.kind == 'question' ? -17 : -7"),
        y2Offset=17,
    )
    sides = below.transform_calculate(x="(datum.x + datum.from_x) / 2", y="(datum.y + datum.from_y) / 2")
    boxes = questions.mark_rect(
        fill=style.GREY,
        fillOpacity=0.14,
        stroke=ink,
        strokeWidth=alt.expr("datum.lit ? 2 : 1"),
        cornerRadius=5,
        xOffset=alt.expr(f"-{half}"),
        x2Offset=alt.expr(half),
        yOffset=-17,
        y2Offset=17,
    )
    note = source("folded").transform_filter(f"datum.room == {ROOM}")
    return layer(
        edges.encode(x2="from_x:Q", y2="from_y:Q"),
        sides.mark_text(dx=alt.expr("datum.x < datum.from_x ? -16 : 16"), dy=-10, fontStyle="italic").encode(
            text="side:N"
        ),
        boxes.encode(x2="x:Q", y2="y:Q"),
        words(questions, "first", -7, 2, fontWeight=600),
        words(questions, "second", 8, 2),
        only("leaf")
        .mark_point(size=220, opacity=1, stroke=ink, strokeWidth=alt.expr("datum.lit ? 3 : 1"))
        .encode(fill=alt.Fill("color:N", scale=None)),
        only("folded").mark_point(shape="triangle-up", size=280, opacity=1, color=ink),
        words(ends, "first", 18, 1, fontWeight=600),
        words(ends, "second", 32, 1),
        source("heading")
        .transform_filter(f"datum.room == {ROOM}")
        .mark_text(align="left", fontWeight=700, color=style.VERMILION)
        .encode(x=alt.value(0), y=alt.value(-5), text="text:N"),
        note.mark_text(text=plain("tree.folded"), align="left", fontSize=12, fontStyle="italic").encode(
            x=alt.value(0), y=alt.value(alt.expr("height + 4"))
        ),
    )


def draw_regions(canvas: Canvas, tree: Grown, split: Split) -> None:
    """A rectangle for each leaf, or with one predictor a step."""
    if not canvas.is_plane:
        draw_fit("regions", canvas, tree.fitted.predict(canvas.grid)[0], split)
        return
    leaves = tree.root.leaves
    boxes = {}
    for field, term, domain in zip("xy", tree.fitted.encoder.terms, (canvas.x_domain, canvas.y_domain), strict=True):
        boxes[field], boxes[f"{field}2"] = np.clip([leaf.bounds.get(term, UNBOUNDED) for leaf in leaves], *domain).T
    colors = [f"rgba({r:.0f},{g:.0f},{b:.0f},{a / 300:.2f})" for r, g, b, a in colors_of(canvas.problem, leaves)]
    axes = Axes.of(canvas, "validation")
    draw("regions", regions_chart, axes, regions=boxes | {"color": colors}, points=points_data(canvas, split))


def regions_chart(axes: Axes) -> alt.LayerChart:
    regions = source("regions").mark_rect(fill=alt.expr("datum.color"), stroke=style.INK, strokeWidth=1)
    return layer(axes.encode(regions).encode(x2="x2:Q", y2="y2:Q"), points_layer(axes))
