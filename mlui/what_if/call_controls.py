"""The sidebar of a call list: its threshold, its order, and how many rows count as its top."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mlcore import names
from mlcore.comparison.diagnostics import recommended_threshold
from mlcore.problem import Problem
from mlcore.scenarios.call_list import ORDERS, Order
from mlcore.schema import kind_of
from mlui import state
from mlui.compare.chosen_model import chosen_threshold
from mlui.frame import controls, link
from mlui.frame.number_input import number_box
from mlui.server.cache import heavy
from mlui.text import t
from mlui.what_if.model import ModelInUse, model_to_save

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
    usual: Order = "risk" if problem.classes else "file"
    order: Order = controls.choice("sort", orders, usual)
    value = None
    if order == "value":
        likely = next((name for name in worths if names.Name(name).has(names.AMOUNTS | names.GRADES)), None)
        value = controls.choice("at_risk", worths, likely, names=str)
    has_top = bool(problem.classes) or order != "file"
    top = number_box("top", USUAL_TOP, 1, LARGEST_TOP, step=50) if has_top else USUAL_TOP
    return Choices(order, value, top, *threshold)


def starting_threshold(in_use: ModelInUse) -> float:
    """That of the comparison page, or else the recommended one. Another model gets its own for the same costs."""
    picked = chosen_threshold(in_use.problem)
    if picked and (picked.model, picked.settings) == (in_use.name, in_use.settings):
        return picked.threshold
    costs = picked.costs if picked else (1, 1)
    return heavy(recommended_threshold, in_use.problem, in_use.name, in_use.settings, costs)


def choose_threshold(in_use: ModelInUse) -> tuple[float, bool, str]:
    """The threshold, whether it is only the recommended one, and where it comes from."""
    start, picked = float(starting_threshold(in_use)), chosen_threshold(in_use.problem)
    threshold = number_box("threshold", start, 0, 1, step=0.05)
    if threshold != start:
        return threshold, False, t("calls.threshold.own")
    if not picked:
        return threshold, True, t("calls.threshold.recommended")
    if not state.run().private:  # whoever opens the link has chosen nothing on the comparison page
        state.run().link["threshold"] = controls.encode(threshold)
    return threshold, False, t("calls.threshold.compared", alarm=picked.costs[0], miss=picked.costs[1])


def threshold_to_save(problem: Problem) -> float | None:
    """For a set-up that is saved from another view: the threshold that the visitor has chosen, if any."""
    typed = controls.to_float(link.texts().get("threshold", ""))
    if len(problem.classes) == 2 and 0 <= typed <= 1:
        return typed
    in_use = model_to_save(problem) if chosen_threshold(problem) else None
    return starting_threshold(in_use) if in_use else None
