"""Money and the costs of an action: their controls, and their words."""

from typing import Any

from mlcore.scenarios import meanings
from mlcore.scenarios.actions import Action
from mlcore.scenarios.effects import Means
from mlcore.scenarios.measures import Measure
from mlui import text
from mlui.frame import controls
from mlui.frame.data_choice import UPLOAD, Data
from mlui.frame.typed import number_box
from mlui.server.cache import cached
from mlui.text import plain, t
from mlui.what_if import fields, words

EXAMPLE = "churn"  # the monthly plan's price falls 10%, and revenue comes from those who stay


def choose_if_wanted(data: Data, measure: Measure, default: bool = False) -> Measure | None:
    return choose(data, measure) if controls.toggle("money", default) else None


def choose(data: Data, measure: Measure, main: bool = False) -> Measure:
    """What a unit earns and costs. With a price in the table, it starts as revenue from those who buy or stay."""
    problem, numbers = data.problem, list(data.problem.schema.numbers)
    price = meanings.worth_of(problem) if data.name in (UPLOAD, EXAMPLE) else None
    label = None
    if problem.classes:
        labels = [str(label) for label in problem.classes]
        welcome = [each for each in labels if not meanings.is_unwelcome(problem.target, each)]
        default = welcome[0] if price and welcome and measure.label not in welcome else measure.label
        label = controls.choice("earns", labels, default, names=str, label=t("control.earns", target=problem.target))
    kind = "class" if problem.classes else "number"

    def column(key: str, default: str | None) -> str | None:
        return (
            controls.choice(key, ["", *numbers], default, names=lambda name: text.label(name) or plain("nothing"))
            or None
        )

    amount = fields.number("worth", 1, t(f"control.worth.{kind}", target=problem.target), 10)
    times = column("times", price)
    unit_cost = fields.number("unit_cost", 0, t(f"control.unit_cost.{kind}"), 10, main=main)
    with fields.folded(t("more_costs")):
        cost_column = column("cost_column", cached(meanings.unit_cost_of, problem) if price else None)
        spent = controls.several("spending", numbers, []) if numbers else []
        lost = controls.toggle("lost", meanings.is_unwelcome(problem.target, label))
    return Measure(label, amount, times, unit_cost, cost_column, tuple(spent), lost)


def choose_action(always_in_range: bool = False) -> Action:
    with fields.folded(t("action")):
        take_up = number_box("take_up", 100.0, 0, 100, step=5.0)
        cost, offer_cost = (fields.number(key, 0, t(f"control.{key}"), 10) for key in ("cost", "offer_cost"))
        in_range = always_in_range or controls.toggle("in_range")
    return Action(take_up / 100, cost, offer_cost, in_range)


def texts(money: Measure | None) -> dict[str, Any]:
    """The controls' values that give this money."""
    if money is None:
        return {"money": False}
    earned = {"earns": money.label, "worth": money.amount, "times": money.column or "", "lost": money.lost}
    paid = {"unit_cost": money.unit_cost, "cost_column": money.cost_column or "", "spending": list(money.spending)}
    return {"money": True} | earned | paid


def action_texts(action: Action) -> dict[str, Any]:
    costs = {"cost": action.cost, "offer_cost": action.offer_cost}
    return {"take_up": 100 * action.take_up, "in_range": action.in_range} | costs


def basis_words(target: str, money: Measure) -> str:
    """What was counted."""
    factor = text.number(money.amount) if money.amount != 1 or not money.column else ""
    worth = words.joined([factor, text.in_markdown(money.column) if money.column else ""], " × ")
    costs = [text.number(money.unit_cost) if money.unit_cost else "", text.in_markdown(money.cost_column or "")]
    cost = words.joined(costs if money.cost_column else costs[:1], " + ")
    key = f"money.{'lost' if money.lost else 'earned'}.{'number' if money.label is None else 'class'}"
    sentences = [
        t(key, worth=worth, target=target, label=money.label),
        t("money.unit_cost", cost=cost) if cost else "",
        t("money.spending", columns=money.spending) if money.spending else "",
    ]
    return words.joined(sentences)


def gain_words(earned: Means) -> str:
    """Whether it pays, and by how much, over all the rows."""
    before, after = words.amount(earned.total_before), words.amount(earned.total_after)
    if words.is_unmoved(earned):
        return t("money.same", before=before)
    low, high = (words.move(end * earned.rows) for end in earned.interval)
    size = words.amount(abs(earned.total_difference))
    key = "money.gain" if earned.difference > 0 else "money.loss"
    return t(key, size=size, before=before, after=after, low=low, high=high)
