"""Numbers and scenarios in a manager's words. Each sentence is Markdown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from mlcore import Note
from mlcore.problem import Problem
from mlcore.scenarios.changes import Change, Scale, SetTo
from mlcore.scenarios.effects import Means
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.segments import Between, OneOf, Scenario
from mlcore.schema import kind_of
from mlcore.wording import Phrase
from mlui import text
from mlui.text import plain, say, t
from mlui.what_if.model import ModelInUse

NEGLIGIBLE = 1e-9  # of the outcome's size: what rounding leaves of no difference at all


def signed(written: str, value: float) -> Phrase:
    return Phrase(("+" if value > 0 else "−" if value < 0 else "") + written)


def amount(value: float) -> Phrase:
    """Three significant digits or a whole number, which is as much as an estimate deserves."""
    return text.number(value if abs(value) >= 1e15 else round(value) if abs(value) >= 100 else float(f"{value:.3g}"))


def move(value: float) -> Phrase:
    return signed(amount(abs(value)), value)


def percent(share: float) -> Phrase:
    return Phrase(text.number(100 * share, ".2f" if 0 < abs(share) < 0.01 else ".1f") + "%")


def span(bounds: tuple[float, float] | None, write: Callable[[float], str]) -> str:
    """An interval for a table's cell."""
    return plain("span", low=write(bounds[0]), high=write(bounds[1])) if bounds else "–"


def joined(parts: Iterable[str], between: str = " ") -> Phrase:
    return Phrase(between.join(part for part in parts if part))


@dataclass(frozen=True)
class Outcome:
    """How the prediction is named and written: a number as it is, and a probability in percent."""

    target: str
    label: str | None

    @classmethod
    def of(cls, problem: Problem, measure: Measure) -> "Outcome":
        return cls(problem.target, measure.label)

    @property
    def kind(self) -> str:
        return "number" if self.label is None else "class"

    @property
    def factor(self) -> int:
        return 1 if self.label is None else 100

    def name(self, key: str = "mean") -> Phrase:
        return t(f"{key}.{self.kind}", target=self.target, label=self.label)

    def title(self, key: str = "axis") -> str:
        return plain(f"{key}.{self.kind}", target=self.target, label=self.label)

    def level(self, value: float) -> Phrase:
        return text.number(value) if self.label is None else percent(value)

    def change(self, value: float) -> Phrase:
        return move(value) if self.label is None else t("points", change=move(100 * value))


def shown(problem: Problem, name: str, value: Any) -> Any:
    """A column's value for a sentence. A date is written as the language does."""
    if kind_of(problem.frame[name]) != "date" or value is None:
        return Phrase(plain("blank")) if value is None else value
    return Phrase(date.fromisoformat(value[:10]).strftime(plain("date_written")))


def change_words(problem: Problem, name: str, change: Change) -> Phrase:
    if isinstance(change, SetTo):
        return t("change.set", column=name, value=shown(problem, name, change.value))
    size = (change.value - 1) * 100 if isinstance(change, Scale) else change.value
    way = "scale" if isinstance(change, Scale) else "days" if name in problem.schema.dates else "shift"
    return t(f"change.{way}.{'down' if size < 0 else 'up'}", column=name, size=round(abs(size), 10))


def filter_words(problem: Problem, name: str, rule: OneOf | Between) -> Phrase:
    if isinstance(rule, OneOf):
        return t("filter.in", column=name, levels=rule.levels, count=len(rule.levels))
    key = "to" if rule.low is None else "from" if rule.high is None else "between"
    return t(f"filter.{key}", column=name, low=shown(problem, name, rule.low), high=shown(problem, name, rule.high))


def changes_of(problem: Problem, scenario: Scenario) -> Phrase:
    return joined((change_words(problem, *item) for item in scenario.changes.items()), f" {t('and')} ")


def segment(problem: Problem, scenario: Scenario, rows: int) -> Phrase:
    rules = joined((filter_words(problem, *item) for item in scenario.filters.items()), f" {t('and')} ")
    return t("segment.some" if rules else "segment.all", rows=rows, rules=rules)


def is_unmoved(found: Means) -> bool:
    return abs(found.difference) <= NEGLIGIBLE * abs(found.before)


def range_words(outcome: Outcome, bounds: tuple[float, float] | None) -> Phrase:
    if bounds is None:
        return say(Note("what_if.cannot_refit"))
    low, high = bounds
    doubt = t("range.zero") if low < 0 < high else ""
    return joined([t("range", low=outcome.change(low), high=outcome.change(high)), doubt])


def second_words(
    in_use: ModelInUse, outcome: Outcome, first: Means, second: Means, bounds: tuple[float, float] | None
) -> Phrase:
    inside = bounds is not None and bounds[0] <= second.difference <= bounds[1]
    key = "agrees" if inside else "size" if first.difference * second.difference > 0 else "differs"
    return t(f"second.{key}", model=t(f"model.{in_use.second.name}"), change=outcome.change(second.difference))


def outside_words(share: float, notes: Iterable[Note]) -> Phrase:
    return joined([t("outside", share=percent(share)) if share else t("outside.none"), *map(say, notes)])


def quality_words(in_use: ModelInUse) -> Phrase:
    found, problem = in_use.quality, in_use.problem
    sentences = [t(f"quality.{found.outcome}", rows=found.rows, target=problem.target)]
    if found.outcome != "too_few":
        sentences.append(t(f"quality.{problem.task}", score=found.score, baseline=found.baseline))
    if found.outcome == "better" and np.isfinite(found.auc):
        sentences.append(t("quality.auc", auc=found.auc))
    if in_use.rows is not None:
        sentences.append(t("quality.sampled", rows=len(in_use.rows), total=len(problem)))
    return joined(sentences)
