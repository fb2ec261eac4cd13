"""A set-up and its scenarios as a small JSON file, to be applied to next month's table. It holds no rows."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import pandas as pd

from mlcore.checks.defining import define
from mlcore.labels import as_text
from mlcore.models import MODELS
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import Problem, Task
from mlcore.scenarios.actions import Action
from mlcore.scenarios.changes import CHANGES, check_fits, way_of
from mlcore.scenarios.measures import PREDICTION, Measure, number_place
from mlcore.scenarios.saved_format import FORMAT, READING_OPTIONS, VERSION, validated
from mlcore.scenarios.segments import Between, Filters, OneOf, Scenario, passes
from mlcore.schema import kind_of
from mlcore.tables import Table

# These hold for one file only, so they are saved only where the visitor set them.
PARTICULAR_OPTIONS = ("header", "encoding", "types")


@dataclass(frozen=True)
class Saved:
    target: str
    task: Task
    positive: str | None
    predictors: dict[str, str]  # each one's kind
    group: str | None
    time: str | None
    model: str | None  # for cases and scoring; None where none was picked
    settings: Settings
    present: Scenario  # the one in the controls
    scenarios: dict[str, Scenario] = field(default_factory=dict)
    label: str | None = None  # the class whose probability is read
    money: Measure | None = None
    unit: str | None = None  # as for `define`: "" for none, and None to find it from the table
    reading: dict[str, Any] = field(default_factory=dict)  # options of `read_table`
    view: str = "scenario"  # the one in which it was saved
    by: str | None = None  # the column whose segments are shown
    plans: dict[str, dict[str, Any]] = field(default_factory=dict)  # what each other view asked; see `saved_format`

    @classmethod
    def of(cls, problem: Problem, *args: Any, **kwargs: Any) -> Self:
        """The problem's question, and then the fields from `model` on."""
        positive = None if problem.positive is None else str(problem.positive)
        kinds = {name: str(kind_of(problem.frame[name])) for name in problem.predictors}
        saved = cls(problem.target, problem.task, positive, kinds, problem.group, problem.time, *args, **kwargs)
        return replace(saved, unit=problem.unit or "")

    @property
    def all_scenarios(self) -> list[Scenario]:
        return [self.present, *self.scenarios.values()]

    def to_json(self) -> str:
        def written(scenario: Scenario) -> dict[str, Any]:
            changes = {name: {way_of(change): change.value} for name, change in scenario.changes.items()}
            return asdict(scenario) | {"changes": changes}

        scenarios = {name: written(scenario) for name, scenario in self.scenarios.items()}
        fields = {"format": FORMAT, "version": VERSION} | asdict(self)
        return json.dumps(fields | {"present": written(self.present), "scenarios": scenarios}, indent=1)

    @classmethod
    def from_json(cls, content: bytes | str) -> Self:
        def read(written: dict[str, Any]) -> Scenario:
            changes = {
                name: CHANGES[way](value) for name, one in written["changes"].items() for way, value in one.items()
            }
            filters: Filters = {
                name: OneOf(tuple(rule["levels"])) if "levels" in rule else Between(**rule)
                for name, rule in written["filters"].items()
            }
            action = Action(**written["action"])
            return Scenario(changes, filters, tuple(written["follows"]), tuple(written["fixed"]), action)

        fields = validated(content)
        del fields["format"], fields["version"]
        fields["scenarios"] = {name: read(written) for name, written in fields["scenarios"].items()}
        fields["money"] = fields["money"] and Measure(**fields["money"])
        fields["present"] = read(fields["present"])
        return cls(**fields)

    def define(self, frame: pd.DataFrame) -> Problem:
        """The saved question on another table. Whatever does not fit is an error that names its column."""
        used = [self.target, *self.predictors, *filter(None, [self.group, self.unit, self.time, self.by])]
        for scenario in self.all_scenarios:
            used += [*scenario.filters, *scenario.follows, *scenario.fixed]
        if absent := [name for name in dict.fromkeys(used) if name not in frame.columns]:
            raise InputError("missing_columns", columns=absent)
        frame = frame.copy(deep=False)
        for name, kind in self.predictors.items():
            found = kind_of(frame[name])
            if found == "number" and kind == "text":  # codes, such as a shop's number
                frame[name] = as_text(frame[name])
            elif found != kind:
                raise InputError(f"what_if.saved.not_{kind}", column=name)
        splitters: dict[str, Any] = {"group": self.group or "", "time": self.time or "", "unit": self.unit}
        problem = define(frame, self.target, list(self.predictors), self.task, self.positive, **splitters)
        self.check(problem)
        return problem

    def check(self, problem: Problem) -> None:
        """Raise if the model's settings, a scenario, the money or a plan does not fit the problem."""
        if self.model:
            MODELS[self.model].settings(problem, self.settings)
        for scenario in self.all_scenarios:
            check_fits(problem, scenario.changes)
            scenario.action.check()
            for name, rule in scenario.filters.items():
                passes(problem.frame[name], rule)
        of_plans = [Measure(**plan["money"]) for plan in self.plans.values() if "money" in plan]
        for measure in (Measure(self.label), self.money or PREDICTION, *of_plans):
            measure.check(problem)
        for plan in self.plans.values():
            names = [plan["column"]] if "column" in plan else plan.get("columns", [])
            for name in names:
                number_place(problem, name)


def reading_of(table: Table, corrections: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `read_table` that read next month's file as `table` was read.

    What was inferred counts too: this month's dates may prove their order, and next month's fit either.

    Args:
        table: The table, as it was read.
        corrections: The options that `read_table` was given.

    >>> import io
    >>> from mlcore.tables import read_table
    >>> reading_of(read_table(io.StringIO("day;sales\\n25/01/2024;1,5\\n26/01/2024;2,5")), {})["date_order"]
    'dmy'
    """
    inferred = {name: getattr(table, name) for name in READING_OPTIONS if name not in PARTICULAR_OPTIONS}
    options = with_options(inferred, corrections)
    return {name: value for name, value in options.items() if value is not None and value != {}}


def with_options(options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Reading options with some changed. One that is given by column changes only for the columns named."""
    merged = dict(options)
    for name, value in changes.items():
        merged[name] = {**merged.get(name, {}), **value} if isinstance(value, Mapping) else value
    return merged
