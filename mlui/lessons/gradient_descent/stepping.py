"""Panels with axes of their own, which one slider in the browser steps through.

They are layers of one chart, since only one chart's parts can share a parameter.
"""

from dataclasses import dataclass
from typing import Any

import altair as alt

from mlui.charts import layer, style
from mlui.charts.canvas import Domain
from mlui.charts.panels import panel_axis
from mlui.text import plain

NARROW = "width < 560"
GUTTER, UNDER = 70, 52  # pixels for a vertical and for a horizontal axis
HEIGHT = "windowSize()[0] < 600 ? 580 : 430"  # a phone stacks the panels
Box = tuple[float, float, float, float]  # left, right, top and bottom, as shares of the chart


@dataclass(frozen=True)
class Panel:
    titles: tuple[str, str]
    x_domain: Domain
    y_domain: Domain
    wide: Box
    narrow: Box  # on a phone

    def edge(self, side: int) -> str:
        """The pixel of one side of the box, leaving room for the axes of its neighbours."""
        size, room = ("width", (GUTTER, 0)) if side < 2 else ("height", (0, -UNDER))
        narrow, wide = (
            f"{box[side]} * {size} + {room[side % 2] if 0 < box[side] < 1 else 0}" for box in (self.narrow, self.wide)
        )
        return f"({NARROW} ? {narrow} : {wide})"

    def holding(self, *marks: alt.Chart, x: str = "x", y: str = "y") -> alt.LayerChart:
        """Layers whose fields `x` and `y` go on this panel's axes. What would leave the panel stays on its edge."""
        left, right, top, bottom = map(self.edge, range(4))
        across = style.x_axis(self.titles[0], self.x_domain, x)
        up = panel_axis(self.titles[1], self.y_domain, top, bottom, y)
        across["scale"].range = [alt.expr(left), alt.expr(right)]
        across["axis"].orient = "bottom"
        for channel, offset in ((across, f"{bottom} - height"), (up, f"-{left}")):
            axis, channel["scale"].clamp = channel["axis"], True
            axis.offset = alt.expr(offset)
            axis.grid = False
            axis.tickCount = 4
            axis.domain = True
            axis.domainColor = style.GREY
            axis.titleLimit = 190
        return layer(*marks).encode(x=across, y=up)


def stepping(name: str, steps: int, first: int, *layers: Any) -> alt.LayerChart:
    """A chart with the parameter `step`, from 0 to `steps`. Its slider sets the signal `name`."""
    slider = alt.binding_range(min=0, max=steps, step=1, name=f"{plain('step')} ")
    chart = layer(*layers, resolve={"scale": {"x": "independent", "y": "independent"}})
    chart.params = [
        alt.VariableParameter(name, value=first, bind=slider),
        alt.VariableParameter("step", expr=name),
        alt.VariableParameter("height", expr=HEIGHT),
    ]
    return chart
