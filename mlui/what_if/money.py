"""Money and the costs of an action: their controls, and their words."""

from typing import Any

import streamlit as st

from mlcore.problem import Problem
from mlcore.scenarios import name_hints
from mlcore.scenarios.actions import Action
from mlcore.scenarios.effects import Means
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.revenue import unit_revenue
from mlui import text
from mlui.frame import controls, link
from mlui.frame.data_choice import UPLOAD, Data
from mlui.frame.number_input import number_box
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import fields, words

EXAMPLE = "churn"  # the monthly plan's price falls 10%, and revenue comes from those who stay
OWNER = "money_for"  # kept among the controls' values, and never in a link


def owner_texts(data: Data, target: str) -> dict[str, str]:
    return {OWNER: f"{data.name}:{target}"}


def forget_other_target(data: Data) -> None:
    """What a unit of one target earns and costs says nothing of another."""
    kept, owner = link.texts(), owner_texts(data, data.problem.target)
    is_other = kept.get(OWNER, owner[OWNER]) != owner[OWNER]
    kept.update(owner)
    if is_other and (stale := kept.keys() & {*texts(Measure()), "earn"}):
        for name in stale:
            del kept[name]
        link.settings().generation += 1
        link.settings().touched = True
        st.rerun()


def choose_if_wanted(data: Data, measure: Measure, default: bool = False) -> Measure | None:
    return choose(data, measure) if controls.toggle("money", default) else None


def choose(data: Data, measure: Measure, main: bool = False) -> Measure:
    """What a unit earns and costs. With a price in the table, it starts as revenue from those who buy or stay."""
    problem, numbers = data.problem, list(data.problem.schema.numbers)
    price = name_hints.worth_of(problem) if data.name in (UPLOAD, EXAMPLE) else None
    sold_at = name_hints.price_in_target(problem) if data.name == UPLOAD else None
    label = None
    if problem.classes:
        labels = [str(label) for label in problem.classes]
        welcome = [each for each in labels if not name_hints.is_unwelcome(problem.target, each)]
        default = welcome[0] if price and welcome and measure.label not in welcome else measure.label
        label = controls.choice("earns", labels, default, names=str, label=t("control.earns", target=problem.target))
    kind = "class" if problem.classes else "number"

    def column(key: str, default: str | None, without: str | None = None, label: str | None = None) -> str | None:
        options = ["", *(name for name in numbers if name != without)]
        return (
            controls.choice(key, options, default, names=lambda name: text.label(name) or plain("nothing"), label=label)
            or None
        )

    amount = fields.number("worth", 1, t(f"control.worth.{kind}", target=problem.target), 10)
    times = column("times", price)
    cost_place = controls.slot(main).container()  # its label depends on a control below it
    with fields.folded(t("more_costs")):
        per = None if problem.classes else column("per", sold_at, times, t("control.per", target=problem.target))
        cost_column = column("cost_column", cached(name_hints.unit_cost_of, problem) if price or sold_at else None)
        spent = controls.several("spending", numbers, []) if numbers else []
        lost = controls.toggle("lost", name_hints.is_unwelcome(problem.target, label))
    cost_label = t(f"control.unit_cost.{'sold' if per else kind}", target=problem.target)
    unit_cost = fields.number("unit_cost", 0, cost_label, 10, where=cost_place)
    return Measure(label, amount, times, unit_cost, cost_column, tuple(spent), lost, per)


def choose_action() -> Action:
    """For a scenario alone: a search for a price or a goal moves every row, whatever offer was tried before."""
    with fields.folded(t("action")):
        take_up = number_box("take_up", 100.0, 0, 100, step=5.0)
        cost, offer_cost = (fields.number(key, 0, t(f"control.{key}"), 10) for key in ("cost", "offer_cost"))
        in_range = controls.toggle("in_range")
    return Action(take_up / 100, cost, offer_cost, in_range)


def texts(money: Measure | None) -> dict[str, Any]:
    """The controls' values that give this money."""
    if money is None:
        return {"money": False}
    earned = {"earns": money.label, "worth": money.amount, "times": money.column or "", "lost": money.lost}
    paid = {"unit_cost": money.unit_cost, "cost_column": money.cost_column or "", "spending": list(money.spending)}
    return {"money": True, "per": money.per or ""} | earned | paid


def action_texts(action: Action) -> dict[str, Any]:
    costs = {"cost": action.cost, "offer_cost": action.offer_cost}
    return {"take_up": 100 * action.take_up, "in_range": action.in_range} | costs


def basis_words(problem: Problem, money: Measure) -> str:
    """What was counted."""
    target = problem.target
    factor = text.number(money.amount) if money.amount != 1 or not money.column else ""
    worth = words.joined([factor, text.in_markdown(money.column) if money.column else ""], " × ")
    costs = [text.number(money.unit_cost) if money.unit_cost else "", text.in_markdown(money.cost_column or "")]
    cost = words.joined(costs if money.cost_column else costs[:1], " + ")
    key = f"money.{'lost' if money.lost else 'earned'}.{'number' if money.label is None else 'class'}"
    is_as_it_stands = money.label is None and money.amount == 1 and not money.column and not money.lost
    each = unit_revenue(problem, money.per).right_side(text.language(), text.in_markdown) if money.per else ""
    sentences = [
        t("money.itself" if money.per and is_as_it_stands else key, worth=worth, target=target, label=money.label),
        t("money.sold_cost" if each else "money.unit_cost", cost=cost, target=target, each=each) if cost else "",
        t("money.spending", columns=money.spending) if money.spending else "",
    ]
    return words.joined(sentences)


def gain_words(earned: Means) -> str:
    """Whether it pays, and by how much, over all the rows."""
    before, after = words.amount(earned.total_before), words.amount(earned.total_after)
    if words.is_unmoved(earned):
        return t("money.same", before=before)
    low, high = words.ends([end * earned.rows for end in earned.interval], words.move)
    size = words.amount(abs(earned.total_difference))
    key = "money.gain" if earned.difference > 0 else "money.loss"
    return t(key, size=size, before=before, after=after, low=low, high=high)
