"""The JSON of a saved set-up: its schema, and the steps that bring an older file up to date."""

import inspect
import json
from dataclasses import asdict
from typing import Any

import jsonschema

from mlcore.models import MODELS
from mlcore.notes import InputError
from mlcore.problem import TASKS
from mlcore.scenarios.actions import PLAIN
from mlcore.scenarios.call_list import ORDERS
from mlcore.scenarios.changes import CHANGES
from mlcore.scenarios.name_hints import is_unwelcome
from mlcore.tables import read_table

FORMAT, VERSION = "ml-explorer-setup", 2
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
BOOLEAN = {"type": "boolean"}
NAMES = {"type": "array", "items": TEXT}
SCENARIO = record(
    changes=by_name(CHANGE, maxProperties=MOST_CHANGES),
    filters=by_name(FILTER, maxProperties=MOST_FILTERS),
    follows=NAMES,
    fixed=NAMES,
    action=record(take_up=NUMBER | {"minimum": 0, "maximum": 1}, cost=NUMBER, offer_cost=NUMBER, in_range=BOOLEAN),
)
MONEY = record(
    label=TEXT_OR_NONE,
    amount=NUMBER,
    column=TEXT_OR_NONE,
    unit_cost=NUMBER,
    cost_column=TEXT_OR_NONE,
    spending=NAMES,
    lost=BOOLEAN,
    per=TEXT_OR_NONE,
)
WAY = {"enum": list(CHANGES)}
PLANS = {
    "drivers": record(also=NAMES),
    "profit": record(column=TEXT, way=WAY, money=MONEY),
    "goal": record(column=TEXT, way=WAY, goal=NUMBER, in_money=BOOLEAN),
    "budget": record(
        columns=NAMES | {"maxItems": MOST_CHANGES},
        total=NUMBER,
        highest=BOOLEAN,
        floors=by_name(NUMBER),
        caps=by_name(NUMBER),
    ),
    "score": record(
        threshold={"type": ["number", "null"], "minimum": 0, "maximum": 1},
        order={"enum": list(ORDERS)},
        value=TEXT_OR_NONE,
        top={"type": "integer", "minimum": 1},
    )
    | {"required": ["threshold"]},
}
# Every option that says how a file is read is saved, so they come from the signature. `read_table` checks their values.
OPTION = {"type": ["string", "integer", "boolean"]}
OPTION_BY_COLUMN = by_name({"type": ["string", "boolean", "array"], "items": NUMBER})
READING_OPTIONS = {
    name: OPTION_BY_COLUMN if "Mapping" in str(parameter.annotation) else OPTION
    for name, parameter in inspect.signature(read_table).parameters.items()
    if name not in ("source", "name", "keep_cells")
}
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
    money=MONEY | {"type": ["object", "null"]},
    unit=TEXT_OR_NONE,
    reading=record(**READING_OPTIONS) | {"required": []},
    view={"enum": ["scenario", *PLANS]},
    by=TEXT_OR_NONE,
    plans=record(**PLANS) | {"required": []},
)


def from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had no reading options, unit, costs, plans or columns that follow. Damage is left for the schema to name."""
    named = fields.get("scenarios")
    for scenario in [fields.get("present"), *(named.values() if isinstance(named, dict) else [])]:
        if isinstance(scenario, dict):
            scenario.update(follows=[], fixed=[], action=asdict(PLAIN))
    if isinstance(money := fields.get("money"), dict):
        label, amount = money.get("label"), money.get("amount")
        has_sign = isinstance(amount, int | float) and amount < 0  # it is a loss already
        lost = not has_sign and is_unwelcome(str(fields.get("target")), None if label is None else str(label))
        money.update(unit_cost=0, cost_column=None, spending=[], lost=lost, per=None)
    return fields | {"version": 2, "unit": None, "reading": {}, "view": "scenario", "by": None, "plans": {}}


def validated(content: bytes | str) -> dict[str, Any]:
    """The fields of a file of any released version, as the present version has them."""
    if len(content) > MOST_BYTES:
        raise InputError("what_if.saved.not_a_setup")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("what_if.saved.not_a_setup") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError("what_if.saved.not_a_setup")
    if fields.get("version") == 1:
        fields = from_version_1(fields)
    if fields.get("version") != VERSION:
        raise InputError("what_if.saved.version", found=str(fields.get("version")), known=VERSION)
    if absent := [name for name in SCHEMA["required"] if name not in fields]:
        raise InputError("what_if.saved.damaged", place=absent[0])
    if fault := next(jsonschema.Draft202012Validator(SCHEMA).iter_errors(fields), None):
        place = " / ".join(map(str, fault.path)) or min(fields.keys() - SCHEMA["required"])
        raise InputError("what_if.saved.damaged", place=place)
    return fields
