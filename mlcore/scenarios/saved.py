"""A set-up and its scenarios as a small JSON file, to be applied to next month's table. It holds no rows."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import jsonschema
import pandas as pd

from mlcore.checks.defining import define
from mlcore.models import MODELS
from mlcore.notes import InputError
from mlcore.parameters import Settings
from mlcore.problem import TASKS, Problem, Task
from mlcore.scenarios.changes import CHANGES, check_fits, way_of
from mlcore.scenarios.measures import PREDICTION, Measure
from mlcore.scenarios.segments import Between, OneOf, Scenario, passes
from mlcore.schema import as_text, kind_of

FORMAT, VERSION = "ml-explorer-setup", 1
MOST_BYTES = 1_000_000
MOST_SCENARIOS = 12
MOST_CHANGES = MOST_FILTERS = 6


def record(**fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def by_name(values: dict[str, Any], **limits: Any) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": values, **limits}


TEXT, NUMBER, TEXT_OR_NONE = {"type": "string"}, {"type": "number"}, {"type": ["string", "null"]}
END = {"type": ["number", "string", "null"]}
CHANGE = {"oneOf": [record(scale=NUMBER), record(shift=NUMBER), record(set={"type": ["number", "string"]})]}
FILTER = {"oneOf": [record(levels={"type": "array", "items": TEXT, "minItems": 1}), record(low=END, high=END)]}
SCENARIO = record(
    changes=by_name(CHANGE, maxProperties=MOST_CHANGES), filters=by_name(FILTER, maxProperties=MOST_FILTERS)
)
SCHEMA = record(
    format={"const": FORMAT},
    version={"const": VERSION},
    target=TEXT,
    task={"enum": list(TASKS)},
    positive=TEXT_OR_NONE,
    predictors=by_name({"enum": ["number", "text", "date"]}, minProperties=1),
    group=TEXT_OR_NONE,
    time=TEXT_OR_NONE,
    model={"enum": [name for name, model in MODELS.items() if model.uses_predictors] + [None]},
    settings=by_name({"type": ["number", "string", "boolean", "null"]}),
    present=SCENARIO,
    scenarios=by_name(SCENARIO, maxProperties=MOST_SCENARIOS),
    label=TEXT_OR_NONE,
    money=record(label=TEXT_OR_NONE, amount=NUMBER, column=TEXT_OR_NONE) | {"type": ["object", "null"]},
)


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

    @classmethod
    def of(cls, problem: Problem, *args: Any, **kwargs: Any) -> Self:
        """The problem's question, and then the fields from `model` on."""
        positive = None if problem.positive is None else str(problem.positive)
        kinds = {name: str(kind_of(problem.frame[name])) for name in problem.predictors}
        return cls(problem.target, problem.task, positive, kinds, problem.group, problem.time, *args, **kwargs)

    def to_json(self) -> str:
        def written(scenario: Scenario) -> dict[str, Any]:
            changes = {name: {way_of(change): change.value} for name, change in scenario.changes.items()}
            return {"changes": changes, "filters": {name: asdict(rule) for name, rule in scenario.filters.items()}}

        scenarios = {name: written(scenario) for name, scenario in self.scenarios.items()}
        fields = {"format": FORMAT, "version": VERSION} | asdict(self)
        return json.dumps(fields | {"present": written(self.present), "scenarios": scenarios}, indent=1)

    @classmethod
    def from_json(cls, content: bytes | str) -> Self:
        def read(written: dict[str, Any]) -> Scenario:
            changes = {
                name: CHANGES[way](value) for name, one in written["changes"].items() for way, value in one.items()
            }
            rules = written["filters"].items()
            return Scenario(
                changes, {n: OneOf(tuple(r["levels"])) if "levels" in r else Between(**r) for n, r in rules}
            )

        fields = validated(content)
        del fields["format"], fields["version"]
        fields["scenarios"] = {name: read(written) for name, written in fields["scenarios"].items()}
        fields["money"] = fields["money"] and Measure(**fields["money"])
        fields["present"] = read(fields["present"])
        return cls(**fields)

    def define(self, frame: pd.DataFrame) -> Problem:
        """The saved question on another table. Whatever does not fit is an error that names its column."""
        scenarios = [self.present, *self.scenarios.values()]
        used = [self.target, *self.predictors, *(name for scenario in scenarios for name in scenario.filters)]
        if absent := [name for name in dict.fromkeys(used) if name not in frame.columns]:
            raise InputError("missing_columns", columns=absent)
        frame = frame.copy(deep=False)
        for name, kind in self.predictors.items():
            if (found := kind_of(frame[name])) == "number" and kind == "text":  # codes, such as a shop's number
                frame[name] = as_text(frame[name])
            elif found != kind:
                raise InputError(f"what_if.saved.not_{kind}", column=name)
        splitters = {"group": self.group or "", "time": self.time or ""}
        problem = define(frame, self.target, list(self.predictors), self.task, self.positive, **splitters)
        if self.model:
            MODELS[self.model].settings(problem, self.settings)
        for scenario in scenarios:
            check_fits(problem, scenario.changes)
            for name, rule in scenario.filters.items():
                passes(problem.frame[name], rule)
        for measure in (Measure(self.label), self.money or PREDICTION):
            measure.check(problem)
        return problem


def validated(content: bytes | str) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise InputError("what_if.saved.not_a_setup")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("what_if.saved.not_a_setup") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError("what_if.saved.not_a_setup")
    if fields.get("version") != VERSION:
        raise InputError("what_if.saved.version", found=str(fields.get("version")), known=VERSION)
    if absent := [name for name in SCHEMA["required"] if name not in fields]:
        raise InputError("what_if.saved.damaged", place=absent[0])
    if fault := next(jsonschema.Draft202012Validator(SCHEMA).iter_errors(fields), None):
        place = " / ".join(map(str, fault.path)) or min(fields.keys() - SCHEMA["required"])
        raise InputError("what_if.saved.damaged", place=place)
    return fields
