"""Keep parts of a view from the student, by name. What is hidden is never sent to the browser.

A name is one of:
- a chart's, or one of its datasets' (`truth`, `marks`), which `chart.dataset` narrows to one chart;
- a series or a figure: a role such as `validation`, or the text key of its label, such as `metric.rmse`;
- `reading`, `figures`, `table`, `notes`, `explanation` or `code`, or any word about which a page asks `shows`.

A guided step hides through this module, and so may any page, before its view is drawn:

    hiding.hide("reading", "marks", "validation")
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mlui import state
from mlui.text import has, plain

LABEL_FIELDS = ("series", "part", "label")


def hide(*names: str) -> None:
    state.run().hidden.update(names)


def shows(name: str) -> bool:
    run = state.run()
    run.parts.add(name)
    return name not in run.hidden


def shows_chart(name: str) -> bool:
    only = state.run().only_charts
    return shows(name) and (only is None or name in only)


def hidden_labels() -> set[str]:
    keys = (key for name in state.run().hidden for key in (f"role.{name}", name))
    return {plain(key) for key in keys if "." in key and has(key)}


def shows_figure(label: str) -> bool:
    """A label such as "Validation · RMSE" is hidden by either of its parts."""
    return hidden_labels().isdisjoint([label, *label.split(" · ")])


def visible_data(chart: str, datasets: Mapping[str, Any]) -> dict[str, Any]:
    """A chart's datasets without their hidden rows. Hidden datasets stay, empty, so that the spec holds still."""
    if not state.run().hidden:
        return dict(datasets)
    labels = list(hidden_labels())
    visible = {}
    for name, data in datasets.items():
        frame = pd.DataFrame(data)
        kept = np.full(len(frame), shows(name) and shows(f"{chart}.{name}"))
        for field in frame.columns.intersection(LABEL_FIELDS):
            kept &= ~frame[field].isin(labels).to_numpy()
        visible[name] = data if kept.all() else frame[kept].reset_index(drop=True)
    return visible
