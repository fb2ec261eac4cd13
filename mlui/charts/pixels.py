"""Marks that follow the size of the chart rather than an axis."""

import altair as alt


def at(marks: alt.Chart, **pixels: str) -> alt.Chart:
    """Place marks by expressions in pixels, such as `x="width / 2"`."""
    return marks.encode(**{channel: alt.value(alt.expr(value)) for channel, value in pixels.items()})
