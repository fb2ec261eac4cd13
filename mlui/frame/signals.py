"""Values that are set inside a chart, such as a dragged handle, and that live in the link like a control's."""

from collections.abc import Mapping
from typing import Any

from mlui import state
from mlui.frame import controls, link


def signal(name: str, default: Any, low: float, high: float) -> Any:
    """The value of the charts' Vega parameter `name`, as of its last release. It is whole if the default is an int.

    The browser's own value stands until the `epoch` changes, as it does at a reset or on following a link.
    """
    kind = type(default)

    def parse(written: str) -> Any:
        value = controls.to_float(written)
        return kind(value) if low <= value <= high else None

    value, _ = controls.bind(name, (kind(low), kind(high)), default, parse)
    run = state.run()
    del run.values[name]  # the server draws nothing from it, so no frame depends on it
    epoch = f"{run.page}/{run.view}/{run.private}/{link.settings().generation}/{high}"
    run.signals[name] = {"value": value, "epoch": epoch}
    return value


def remember(moved: Mapping[str, Any]) -> None:
    """Take the values that the browser reports at a release."""
    for name in moved.keys() & state.run().signals.keys():
        link.texts()[name] = controls.encode(moved[name])
        link.settings().moved.add(name)
    link.settings().touched = True
