"""The estimator's call, printed from the object that the model's record builds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from mlcore.export.plan import Plan
from mlcore.notes import Note
from mlcore.parameters import Settings
from mlcore.source import listing, quoted, remark
from mlcore.training import Training


def words(code: Iterable[str]) -> set[str]:
    """Every name that these pieces of code mention."""
    return {word for text in code for word in re.findall(r"\w+", text)}


def literal(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    return "np.inf" if value == np.inf else repr(value.item() if isinstance(value, np.generic) else value)


@dataclass(frozen=True)
class Call:
    kind: type
    arguments: tuple[tuple[str, str], ...]  # each keyword and its expression

    def text(self, opening: str) -> str:
        return listing(f"{opening}{self.kind.__name__}(", map("=".join, self.arguments), ")")

    @property
    def words(self) -> set[str]:
        return words(text for _, text in self.arguments)

    @property
    def by_rows(self) -> bool:
        return bool(self.words & {"X", "y"})

    def suits_grid_search(self, plan: Plan) -> bool:
        """It is the same for every fold, and each tuned setting is simply its declared keyword."""
        varying = {pair for pair in self.arguments if words([pair[1]]) & set(plan.settings)}
        return not self.by_rows and varying == {(plan.model.parameter(name).keyword, name) for name in plan.grid}


def build(plan: Plan, settings: Settings) -> Any:
    problem = plan.problem
    x = np.broadcast_to(0.0, (len(problem), len(problem.terms)))  # estimators look only at its shape
    return plan.model.estimator(
        Training(x, problem.y, len(problem.classes), plan.seed, rescaling=problem.rescaling), settings
    )


def call(plan: Plan, settings: Settings, tuned: list[str]) -> Call:
    """The call for these settings, with the `tuned` ones as variables. It names declared and changed keywords."""
    estimator = build(plan, settings)
    kind, values = type(estimator), estimator.get_params()
    defaults = kind().get_params()
    declared = {each.keyword: each.name for each in plan.model.parameters if each.keyword in values}
    formulas = plan.python.formulas(settings, estimator)
    arguments = {}
    for keyword in dict.fromkeys([*declared, *values]):
        value, name = values[keyword], declared.get(keyword)
        if keyword in formulas:
            arguments[keyword] = formulas[keyword]
        elif name in tuned and value == settings[name]:
            arguments[keyword] = name
        elif keyword != "n_jobs" and value is not None and (name or repr(value) != repr(defaults[keyword])):
            arguments[keyword] = literal(value)
    return Call(kind, tuple(arguments.items()))


def calls(plan: Plan) -> dict[Call, list[Settings]]:
    """The different calls that the chosen settings and the grid need, each with its candidates."""
    candidates = [dict(zip(plan.grid, values, strict=True)) for values in product(*plan.grid.values())]
    found: dict[Call, list[Settings]] = {}
    for candidate in [{name: plan.settings[name] for name in plan.grid}, *candidates]:
        found.setdefault(call(plan, plan.settings | candidate, list(plan.grid)), []).append(candidate)
    return found


def branches(found: dict[Call, list[Settings]], plan: Plan) -> list[str | Note]:
    """Lines of a function that set `estimator`, under conditions where the candidates need different calls."""
    lines: list[str | Note] = [remark("by_rows")] if any(each.by_rows for each in found) else []
    lines += plan.python.remarks
    if len(found) == 1:
        return [*lines, next(iter(found)).text("    estimator = ")]
    waiting = dict(found)
    while len(waiting) > 1:
        chosen, test = next_condition(waiting)
        lines += [f"    {'if' if len(waiting) == len(found) else 'elif'} {test}:", chosen.text("        estimator = ")]
        del waiting[chosen]
    return [*lines, "    else:", next(iter(waiting)).text("        estimator = ")]


def next_condition(waiting: dict[Call, list[Settings]]) -> tuple[Call, str]:
    """A call that one setting's value tells from the others or, failing that, the first with all its candidates."""
    for each, candidates in waiting.items():
        others = [other for key, group in waiting.items() if key != each for other in group]
        for name, value in candidates[0].items():
            if all(own[name] == value for own in candidates) and all(other[name] != value for other in others):
                return each, f"{name} {'is' if value is None else '=='} {literal(value)}"
    each, candidates = next(iter(waiting.items()))
    return each, f"[{', '.join(candidates[0])}] in {[list(own.values()) for own in candidates]}"
