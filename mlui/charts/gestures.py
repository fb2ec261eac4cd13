"""For charts that work in the browser alone: where a drag is, and read-outs that follow it."""

import json
from typing import Any

import altair as alt

from mlui.text import plain

LINE_HEIGHT = 18
# The signals of `drags`. Each is [where the press began, where the pointer is] in pixels, and empty before a press.
# Vega-Lite adds the 1 because the layer's fields are themselves named x and y.
ACROSS, DOWN = "across_x_1", "down_y_1"


def drags() -> list[Any]:
    """Parameters for one layer that has the fields x and y on its axes."""
    unseen = alt.BrushConfig(fillOpacity=0, strokeOpacity=0, cursor="grab")
    options: dict[str, Any] = {"translate": False, "zoom": False, "clear": False, "mark": unseen}
    return [
        alt.selection_interval(name="across", encodings=["x"], **options),
        alt.selection_interval(name="down", encodings=["y"], **options),
    ]


def written(value: str) -> str:
    """An expression that writes the expression `value` as the language does: whole, or with five digits."""
    return f"format({value}, abs({value}) >= 1e15 ? '.4~e' : abs({value}) >= 1e4 ? ',.0f' : ',.5~g')"


def signed(value: str) -> str:
    """The same as the second part of a sum: `+ 3` or `− 3`."""
    return f"({value} < 0 ? '− ' : '+ ') + {written(f'abs({value})')}"


def sentence(key: str, **parts: str) -> str:
    """An expression for one of the page's texts, whose placeholders are filled by the expressions `parts`."""
    pieces = plain(key, **{name: f"\0{name}\0" for name in parts}).split("\0")
    return " + ".join(f"({parts[piece]})" if place % 2 else json.dumps(piece) for place, piece in enumerate(pieces))


def read_out(row: alt.Chart, text: str, line: int, **look: Any) -> alt.Chart:
    """The expression `text` on the one row of `row`, `line` lines above the plot."""
    y, room = 8 - LINE_HEIGHT * line, alt.expr("width")
    return row.mark_text(text=alt.expr(text), x=0, y=y, align="left", baseline="bottom", limit=room, **look)
