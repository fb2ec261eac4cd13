"""The sidebar: a scenario from its controls, and the controls from a scenario."""

from typing import Any

from mlcore import InputError
from mlcore.memo import once
from mlcore.problem import Problem
from mlcore.scenarios.changes import CHANGES, LARGEST_VALUE, WAYS, Change, Changes, Scale, way_of
from mlcore.scenarios.effects import Question
from mlcore.scenarios.estimator import roles_of
from mlcore.scenarios.measures import Measure
from mlcore.scenarios.name_hints import is_lever, natural_order
from mlcore.scenarios.saved_format import MOST_CHANGES, MOST_FILTERS
from mlcore.scenarios.segments import Between, Filters, OneOf, Scenario, matching, profile
from mlui.frame import controls, link
from mlui.frame.columns import drawable
from mlui.frame.data_choice import Data
from mlui.frame.number_input import number_box
from mlui.frame.samples import SAMPLES
from mlui.server.cache import cached
from mlui.text import t, title_of
from mlui.what_if.fields import extent, number, value
from mlui.what_if.money import EXAMPLE, action_texts

ROWS_TO_RANK = 3000


def number_columns(data: Data) -> list[str]:
    """The number predictors, the likeliest to be asked about first."""
    problem = data.problem
    first = SAMPLES[data.name].drawn if data.name in SAMPLES else cached(ranked, problem)
    return list(dict.fromkeys([*first, *problem.schema.numbers]))


def ranked(problem: Problem) -> list[str]:
    """Those that a business can set come first."""
    return sorted(drawable(problem.sample(ROWS_TO_RANK)), key=lambda name: not is_lever(name))


def choose_changes(data: Data) -> dict[str, Change]:
    problem, changes = data.problem, {}
    start = [*number_columns(data), *problem.predictors][:1]
    for name in controls.several("change", problem.predictors, start, most=MOST_CHANGES):
        about = cached(profile, problem, name)
        way = choose_way(f"how.{name}", WAYS[about.kind], title_of(name))
        key = f"{way}.{name}"
        label = t("control.days" if about.kind == "date" and way == "shift" else f"control.{way}", column=name)
        if way == "scale":
            amount = 1 + number_box(key, -10.0, -LARGEST_VALUE, LARGEST_VALUE, step=5.0, label=label) / 100
        elif way == "shift":
            size = 100 if about.kind == "date" else extent(about)
            amount = number(key, float(f"{size / 10:.1g}"), label, size)
        else:
            amount = value(key, about, about.typical, label)
        changes[name] = CHANGES[way](amount)
    return changes


def choose_way(key: str, ways: tuple[str, ...], label: str, default: str | None = None, where: Any = None) -> str:
    if len(ways) == 1:
        return ways[0]
    way, binding = controls.pick(key, ways, default)
    binding["format_func"] = {each: t(f"way.{each}") for each in ways}.get
    controls.slot(where=where).segmented_control(
        label, ways, default=way, required=True, label_visibility="collapsed", **binding
    )
    return way


def choose_filters(data: Data) -> Filters:
    problem, filters = data.problem, dict[str, OneOf | Between]()
    start = ["plan"] if data.name == EXAMPLE else []
    for name in controls.several("filter", list(problem.frame.columns), start, most=MOST_FILTERS):
        about = cached(profile, problem, name)
        if about.typical is None:
            raise InputError("what_if.all_blank", column=name)
        if about.kind == "text":
            levels = controls.several(f"in.{name}", about.levels, [about.typical], label=t("control.in", column=name))
            if levels:
                filters[name] = OneOf(tuple(levels))
            continue
        # An end that was not moved stays open, so that next month's larger values pass too.
        ends = {"from": about.low, "to": about.high}
        typed = {end: value(f"{end}.{name}", about, ends[end], t(f"control.{end}", column=name)) for end in ends}
        if typed != ends:
            filters[name] = Between(*(None if typed[end] == ends[end] else typed[end] for end in ends))
    return filters


def choose_scenario(data: Data, changes: Changes) -> Scenario:
    """The changes, with the rows that they apply to, and the visitor's say on which columns follow them."""
    filters = choose_filters(data)
    usual = once(roles_of, data.problem, tuple(sorted(changes)), (), ())
    structure = [
        name for name in (data.problem.group, data.problem.time) if name and name not in data.problem.predictors
    ]
    held = [*usual.held_fixed, *structure]
    follows = controls.several("follows", held, []) if held else []
    fixed = controls.several("fixed", list(usual.follows), []) if usual.follows else []
    return Scenario(changes, filters, tuple(follows), tuple(fixed))


def question_of(problem: Problem, scenario: Scenario, measure: Measure, in_money: bool = False) -> Question:
    rows = cached(matching, problem, scenario.filters)
    action = scenario.action if in_money else scenario.action.without_costs()
    return Question(problem, scenario.changes, rows, measure, scenario.follows, scenario.fixed, action)


def usual_measure(problem: Problem) -> Measure:
    return Measure(str(problem.classes[problem.positive_index]) if problem.classes else None)


def choose_measure(problem: Problem) -> Measure:
    """With more than two classes, the visitor says whose probability is read."""
    if len(problem.classes) <= 2:
        return usual_measure(problem)
    labels = [str(label) for label in natural_order(problem.classes)]
    words = t("control.class", target=problem.target)
    return Measure(controls.choice("class", labels, str(problem.classes[0]), names=str, label=words))


def scenario_texts(problem: Problem, scenario: Scenario) -> dict[str, Any]:
    """The controls' values that give this scenario. Levels that this table lacks choose no row, and are dropped."""
    values: dict[str, Any] = {"change": list(scenario.changes), "filter": list(scenario.filters)}
    values |= {"follows": list(scenario.follows), "fixed": list(scenario.fixed)} | action_texts(scenario.action)
    for name, change in scenario.changes.items():
        way, about = way_of(change), cached(profile, problem, name)
        if about.kind == "text" and str(change.value) not in about.levels:
            raise InputError("what_if.unseen_level", column=name, value=str(change.value), levels=about.levels)
        amount = (change.value - 1) * 100 if isinstance(change, Scale) else change.value
        values |= {f"how.{name}": way, f"{way}.{name}": amount}
    for name, rule in scenario.filters.items():
        about = cached(profile, problem, name)
        if isinstance(rule, Between):
            ends = {"from": rule.low, "to": rule.high}
            values |= {f"{end}.{name}": "" if typed is None else typed for end, typed in ends.items()}
        elif levels := [level for level in rule.levels if level in about.levels]:
            values[f"in.{name}"] = levels
        else:
            raise InputError("what_if.no_match", columns=[name])
    return values


def move_controls(values: dict[str, Any]) -> None:
    for name, given in values.items():
        controls.assign(name, given)


def open_view(view: str) -> None:
    """The view is in the link even where the other controls are private."""
    kept = link.settings()
    kept.public["view"] = view
    kept.touched = True
    kept.generation += 1
