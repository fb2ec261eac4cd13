"""Altair's charts, without the two habits that take most of the time to build one."""

from typing import Any, Self

import altair as alt


class Source(alt.Chart):
    """Altair would search all of its classes for each channel that is given as a string or a value."""

    def encode(self, **channels: Any) -> Self:  # type: ignore[override]
        return super().encode(**{name: as_channel(name, given) for name, given in channels.items()})


def as_channel(name: str, given: Any) -> Any:
    """`"x:Q"` for `x2` becomes an `alt.X2`, and `alt.value(0)` an `alt.X2Value`."""
    kind = name[0].upper() + name[1:]
    if isinstance(given, str):
        return getattr(alt, kind)(given)
    if isinstance(given, dict):
        return getattr(alt, kind + ("Value" if "value" in given else "Datum"))(**given)
    return given


class Layers(alt.LayerChart):
    """Altair would copy every layer again and again to merge their parameters. Ours are all on the outermost."""

    def __init__(self, **properties: Any) -> None:
        alt.TopLevelLayerSpec.__init__(self, **properties)

    def add_params(self, *parameters: alt.Parameter) -> Self:
        chart = self.copy(deep=False)
        chart.params = [parameter.param for parameter in parameters]
        return chart
