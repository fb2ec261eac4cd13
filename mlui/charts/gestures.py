"""For charts that work in the browser alone: where a drag is, and read-outs that follow it."""

import json
from typing import Any

import altair as alt

from mlui.text import plain

LINE_HEIGHT = 18
# Vega's event streams. In an expression for one of them, x() and y() are the pointer's pixels.
# A mouse may press anywhere. A finger must land on a handle, or else it scrolls the page.
PRESS = "pointerdown[event.pointerType != 'touch' || (event.item && event.item.mark.name == 'handle_marks')]"
DRAG_MOVE = f"[{PRESS}, window:pointerup] > window:pointermove"  # goes on outside the chart
DRAG = f"{PRESS}, {DRAG_MOVE}"
HOVER = f"{DRAG}, click, pointermove[event.pointerType != 'touch']"
NO_TOOLTIP = alt.value(None)  # Streamlit gives every mark one, which would stay where a finger was lifted


class Handled(alt.VariableParameter):
    """A parameter with event handlers. Vega-Lite hands `on` to Vega, although its own schema does not list it."""

    _schema = {"type": "object"}  # noqa: RUF012


def follow(name: str, start: Any, events: str, update: str, **options: Any) -> alt.Parameter:
    """A parameter for a chart's outermost layer, which becomes the expression `update` at each of the `events`."""
    handled = Handled(name, value=start, on=[{"events": events, "update": update}], **options)
    return alt.Parameter(name, param=handled, param_type="variable")


def handle(places: alt.Chart) -> alt.Chart:
    """An unseen disc, 56 pixels across, by which a finger takes what lies under it.

    It must be one of the outermost layers, since Altair renames those that are nested.
    """
    return places.mark_circle(size=56**2, opacity=0, cursor="grab").encode(tooltip=NO_TOOLTIP).properties(name="handle")


def pointer(axis: str) -> str:
    """An expression for where the pointer is on the axis x or y, and no further than its ends."""
    return f"clamp(invert('{axis}', {axis}()), domain('{axis}')[0], domain('{axis}')[1])"


def written(value: str, digits: int = 15) -> str:
    """An expression that writes the expression `value`: with five digits, or whole if it has at most `digits`."""
    return f"format({value}, abs({value}) >= 1e{digits} ? '.4~e' : abs({value}) >= 1e4 ? ',.0f' : ',.5~g')"


def signed(value: str) -> str:
    """The same as the second part of a sum: `+ 3` or `− 3`."""
    return f"({value} < 0 ? '− ' : '+ ') + {written(f'abs({value})')}"


def sentence(key: str, **parts: str) -> str:
    """An expression for one of the page's texts, whose placeholders are filled by the expressions `parts`."""
    pieces = plain(key, **{name: f"\0{name}\0" for name in parts}).split("\0")
    return " + ".join(f"({parts[piece]})" if place % 2 else json.dumps(piece) for place, piece in enumerate(pieces))


def read_out(row: alt.Chart, text: str, line: int, **look: Any) -> alt.Chart:
    """The expression `text` on the one row of `row`, `line` lines above the plot."""
    y = 8 - LINE_HEIGHT * line
    room = alt.expr("width")
    return row.mark_text(text=alt.expr(text), x=0, y=y, align="left", baseline="bottom", limit=room, **look)
