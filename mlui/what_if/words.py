"""Numbers and scenarios in a manager's words. Each sentence is Markdown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from mlcore.problem import Problem
from mlcore.scenarios.actions import Action
from mlcore.scenarios.changes import Change, Scale, SetTo
from mlcore.scenarios.effects import Effect, Means
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.segments import Between, OneOf, Scenario
from mlcore.schema import kind_of
from mlcore.wording import Phrase
from mlui import text
from mlui.text import Event, plain, say, t

Writer = Callable[[float, int], Phrase]  # of a number, with so many significant digits
NEGLIGIBLE = 1e-9  # of the outcome's size: what rounding leaves of no difference at all
DIGITS, MOST_DIGITS = 3, 6  # significant ones; an interval gets more than three only to tell its ends apart
FEW_STOPPED = 0.01  # of the rows


def signed(written: str, value: float) -> Phrase:
    if value > 0:
        return Phrase(f"+{written}")
    if value < 0:
        return Phrase(f"−{written}")
    return Phrase(written)


def amount(value: float, digits: int = DIGITS) -> Phrase:
    """A few significant digits or a whole number, which is as much as an estimate deserves."""
    if abs(value) >= 1e15:
        return text.number(value)
    if abs(value) >= 10 ** (digits - 1):
        return text.number(round(value))
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding zero turns -0.0 into 0.0
    return text.number(rounded, f",.{MOST_DIGITS}g")


def move(value: float, digits: int = DIGITS) -> Phrase:
    return signed(amount(abs(value), digits), value)


def percent(share: float) -> Phrase:
    return Phrase(text.number(100 * share, ".2f" if 0 < abs(share) < 0.01 else ".1f") + "%")


def ends(bounds: Sequence[float], write: Writer) -> tuple[Phrase, Phrase]:
    """An interval's two ends, each with the fewest digits at which they differ."""
    low, high = bounds
    telling = (digits for digits in range(DIGITS, MOST_DIGITS + 1) if write(low, digits) != write(high, digits))
    digits = next(telling, DIGITS)
    return write(low, digits), write(high, digits)


def span(bounds: Sequence[float], write: Writer) -> str:
    """An interval for a table's cell."""
    low, high = ends(bounds, write)
    return plain("span", low=low, high=high)


def joined(parts: Iterable[str], between: str = " ") -> Phrase:
    return Phrase(between.join(part for part in parts if part))


@dataclass(frozen=True)
class Outcome:
    """How the prediction is named and written: a number as it is, a probability in percent, and money in total."""

    target: str
    label: str | None
    rows: int = 0  # where it is money, which is told as a total over so many rows

    @classmethod
    def of(cls, problem: Problem, measure: Measure) -> "Outcome":
        return cls(problem.target, measure.label)

    @classmethod
    def in_money(cls, problem: Problem, rows: int) -> "Outcome":
        return cls(problem.target, None, rows)

    @property
    def kind(self) -> str:
        if self.rows:
            return "money"
        return "number" if self.label is None else "class"

    @property
    def factor(self) -> int:
        return self.rows or (1 if self.label is None else 100)

    def name(self, key: str = "mean") -> Phrase:
        return t(f"{key}.{self.kind}", target=self.target, label=self.label, event=Event(self.target, self.label))

    def title(self, key: str = "axis") -> str:
        return plain(f"{key}.{self.kind}", target=self.target, label=self.label)

    def level(self, value: float) -> Phrase:
        if self.rows:
            return amount(value * self.rows)
        return text.number(value) if self.label is None else percent(value)

    def change(self, value: float, digits: int = DIGITS) -> Phrase:
        size = move(value * self.factor, digits)
        return size if self.label is None else t("points", change=size)


def shown(problem: Problem, name: str, value: Any) -> Any:
    """A column's value for a sentence. A date is written as the language does."""
    if value is None:
        return Phrase(plain("blank"))
    if kind_of(problem.frame[name]) != "date":
        return value
    return Phrase(date.fromisoformat(value[:10]).strftime(plain("date_written")))


def change_words(problem: Problem, name: str, change: Change) -> Phrase:
    if isinstance(change, SetTo):
        return t("change.set", column=name, value=shown(problem, name, change.value))
    if isinstance(change, Scale):
        size = (change.value - 1) * 100
        way = "scale"
    else:
        size = change.value
        way = "days" if name in problem.schema.dates else "shift"
    return t(f"change.{way}.{'down' if size < 0 else 'up'}", column=name, size=round(abs(size), 10))


def filter_words(problem: Problem, name: str, rule: OneOf | Between) -> Phrase:
    if isinstance(rule, OneOf):
        return t("filter.in", column=name, levels=rule.levels, count=len(rule.levels))
    if rule.low is not None and rule.low == rule.high:
        return t("filter.equal", column=name, value=shown(problem, name, rule.low))
    if rule.low is None:
        key = "to"
    elif rule.high is None:
        key = "from"
    else:
        key = "between"
    return t(f"filter.{key}", column=name, low=shown(problem, name, rule.low), high=shown(problem, name, rule.high))


def changes_of(problem: Problem, scenario: Scenario) -> Phrase:
    return joined((change_words(problem, *item) for item in scenario.changes.items()), f" {t('and')} ")


def segment(problem: Problem, scenario: Scenario, rows: int) -> Phrase:
    rules = joined((filter_words(problem, *item) for item in scenario.filters.items()), f" {t('and')} ")
    return t("segment.some" if rules else "segment.all", rows=rows, rules=rules)


def action_words(action: Action) -> Phrase:
    sentences = [
        t("action.take_up", share=100 * action.take_up) if action.take_up != 1 else "",
        t("action.cost", cost=action.cost) if action.cost else "",
        t("action.offer_cost", cost=action.offer_cost) if action.offer_cost else "",
        t("action.in_range") if action.in_range else "",
    ]
    return joined(sentences)


def stopped_words(share: float) -> str:
    return t("profit.stopped", share=share) if share >= FEW_STOPPED else ""


def is_unmoved(found: Means) -> bool:
    return abs(found.difference) <= NEGLIGIBLE * abs(found.before)


def range_words(outcome: Outcome, bounds: tuple[float, float]) -> Phrase:
    low, high = ends(bounds, outcome.change)
    doubt = t("range.zero") if bounds[0] < 0 < bounds[1] else ""
    return joined([t("range", low=low, high=high), doubt])


def roles_words(effect: Effect) -> Phrase:
    """What the answer held fixed, what it let follow, and why."""
    held = t("roles.held", columns=effect.held_fixed) if effect.held_fixed else t("roles.none_held")
    follows = t("roles.follows", columns=effect.follows) if effect.follows else ""
    return joined([held, follows, *dict.fromkeys(map(say, effect.reasons.values()))])


def outside_words(effect: Effect) -> Phrase:
    share = t("outside", share=percent(effect.outside_share)) if effect.outside_share else t("outside.none")
    return joined([share, *map(say, effect.notes)])
