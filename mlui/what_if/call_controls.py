"""The sidebar of a call list: its threshold, its order, and how many rows count as its top."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mlcore import names
from mlcore.comparison.diagnostics import recommended_threshold
from mlcore.scenarios.call_list import ORDERS, Order
from mlcore.schema import kind_of
from mlui import state
from mlui.compare.chosen_model import chosen_threshold
from mlui.frame import controls
from mlui.frame.typed import number_box
from mlui.server.cache import heavy
from mlui.text import t
from mlui.what_if.model import ModelInUse

USUAL_TOP, LARGEST_TOP = 100, 10_000_000


@dataclass(frozen=True)
class Choices:
    order: Order
    value: str | None
    top: int
    threshold: float | None = None
    is_recommended: bool = False  # nobody chose the threshold
    origin: str = ""  # a sentence on where it comes from

    @property
    def plan(self) -> dict[str, Any]:
        """For a saved set-up. A threshold that was only recommended is found afresh for the next table."""
        threshold = None if self.is_recommended else self.threshold
        return {"threshold": threshold, "order": self.order, "value": self.value, "top": self.top}


def choose(in_use: ModelInUse, file: pd.DataFrame | None) -> Choices:
    problem = in_use.problem
    threshold = choose_threshold(in_use) if len(problem.classes) == 2 else ()
    # The names in a second file are the visitor's own, and beside a sample they would enter the link.
    frames = [problem.frame, file] if file is not None and state.run().private else [problem.frame]
    numbers = [name for frame in frames for name in frame if kind_of(frame[name]) == "number"]
    worths = [name for name in dict.fromkeys(numbers) if name != problem.target] if problem.classes else []
    orders = [order for order in ORDERS if order != "value" or worths]
    order = controls.choice("sort", orders, "risk" if problem.classes else "file")
    value = None
    if order == "value":
        likely = next((name for name in worths if names.Name(name).has(names.AMOUNTS | names.GRADES)), None)
        value = controls.choice("at_risk", worths, likely, names=str)
    has_top = bool(problem.classes) or order != "file"
    return Choices(
        order, value, number_box("top", USUAL_TOP, 1, LARGEST_TOP, step=50) if has_top else USUAL_TOP, *threshold
    )


def choose_threshold(in_use: ModelInUse) -> tuple[float, bool, str]:
    """That of the comparison page, or else the recommended one, unless the visitor types another."""
    problem, picked = in_use.problem, chosen_threshold(in_use.problem)
    if picked and (picked.model, picked.settings) == (in_use.name, in_use.settings):
        start = picked.threshold
    else:  # another model's probabilities need a threshold of their own
        start = heavy(recommended_threshold, problem, in_use.name, in_use.settings, picked.costs if picked else (1, 1))
    threshold = number_box("threshold", float(start), 0, 1, step=0.05)
    if threshold != start:
        return threshold, False, t("calls.threshold.own")
    if not picked:
        return threshold, True, t("calls.threshold.recommended")
    if not state.run().private:  # whoever opens the link has chosen nothing on the comparison page
        state.run().link["threshold"] = controls.encode(threshold)
    return threshold, False, t("calls.threshold.compared", alarm=picked.costs[0], miss=picked.costs[1])
