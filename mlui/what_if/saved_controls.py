"""From a saved set-up to the values of every view's controls."""

from collections.abc import Sequence
from typing import Any

from mlcore.problem import Problem
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.saved import Saved
from mlui.frame import controls
from mlui.what_if import inputs, money


def total_key(columns: Sequence[str]) -> str:
    return f"total.{controls.encode(sorted(columns))}"


def goal_key(target: str, in_money: bool) -> str:
    return "earn" if in_money else f"goal.{target}"


def texts(problem: Problem, saved: Saved) -> dict[str, Any]:
    values = inputs.scenario_texts(problem, saved.present)
    if not saved.present.changes and saved.view != "scenario":  # that view was never opened, and keeps its start
        del values["change"]
    if plan := saved.plans.get("drivers"):
        values["also"] = plan["also"]
    if plan := saved.plans.get("profit"):
        values |= {"price": plan["column"], "move": plan["way"]} | money.texts(Measure(**plan["money"]))
    if plan := saved.plans.get("goal"):
        values |= {"lever": plan["column"], "way": plan["way"], goal_key(saved.target, plan["in_money"]): plan["goal"]}
    if plan := saved.plans.get("budget"):
        columns = plan["columns"]
        values |= {
            "among": columns,
            total_key(columns): plan["total"],
            "aim": "highest" if plan["highest"] else "lowest",
        }
        values |= {f"floor.{name}": plan["floors"].get(name, "") for name in columns}
        values |= {f"cap.{name}": plan["caps"].get(name, "") for name in columns}
    if plan := saved.plans.get("score"):
        keys = {"threshold": "threshold", "order": "sort", "value": "at_risk", "top": "top"}
        values |= {key: "" if plan.get(name) is None else plan[name] for name, key in keys.items()}
    return values | money.texts(saved.money) | {"model": saved.model or "", "class": saved.label, "by": saved.by or ""}
