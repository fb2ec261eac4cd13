"""Which rows belong together and in what order: the group, the unit of a panel, and the time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore import names
from mlcore.checks import panels
from mlcore.checks.periods import in_time_order
from mlcore.columns import Column, along, correlation
from mlcore.labels import as_text
from mlcore.notes import InputError, Note
from mlcore.proposals import propose_group

FEWEST_MOMENTS = 30
DRIFT = 0.6  # the correlation of the target with its previous value


@dataclass(frozen=True)
class Structure:
    """Names of columns. In what the user asks for, None leaves the choice to the data and "" is none."""

    group: str | None
    unit: str | None
    time: str | None
    subperiod: str | None = None


def find_structure(
    frame: pd.DataFrame, others: Sequence[Column], target: Column, asked: Structure, keys: list[str], wanted: list[str]
) -> Structure:
    """Fill in what was not asked for. `keys` may be taken for the unit, and `wanted` may not for the group."""
    group, unit, time = asked.group, asked.unit, asked.time
    if unit and unit in (group, time):
        raise InputError("unit_has_another_role", column=unit)
    clocks = panels.clocks(frame, [column for column in others if column.name != unit])
    if not group and unit != "":
        chosen = [column for column in others if column.name == time]
        part = panels.subperiod(chosen[0], clocks) if chosen else None
        candidates = [*chosen, part] if part else chosen or clocks
        allowed = {unit} if unit else set(keys)
        panel = panels.find_panel(candidates, [column for column in others if column.name in allowed], target)
        if panel:
            unit = panel[0]
            time = panel[1] if time is None else time
        elif unit and time is None:
            usable = (each for each, period in panels.timelines(clocks) if period.max() + 1 >= panels.FEWEST_PERIODS)
            time = next((column.name for column in usable), None)
    if group is None and not unit:
        group = propose_group(column for column in others if column.name not in wanted)
    if time is None and not group:
        time = panels.find_series(frame, clocks, target) or find_drift(others, target)
    parts = (panels.subperiod(column, clocks) for column in others if column.name == time)
    part = next(parts, None)
    return Structure(group or None, unit or None, time or None, part.name if part else None)


def find_drift(columns: Sequence[Column], target: Column) -> str | None:
    """A date along which the target drifts, so that a row's neighbours in time would give its answer away."""
    for column in columns:
        if column.kind != "date" or column.blanks or column.distinct < FEWEST_MOMENTS:
            continue
        if column.title.has(names.LIFE_EVENTS):  # it tells how old something is, not when the row was recorded
            continue
        steps = np.diff(column.values)
        if column.title.is_only(names.TIMES) or (steps >= 0).all() or (steps <= 0).all():
            one_each = np.unique(column.values, return_index=True)[1]
            y = along(column.take(one_each), target.take(one_each))
            if correlation(y[1:], y[:-1]) > DRIFT and panels.starts_varied(y):
                return column.name
    return None


def apply_structure(frame: pd.DataFrame, columns: dict[str, Column], found: Structure) -> list[Note]:
    """Turn the unit into text and put labels of time in order, in `frame` and `columns`, and say so."""
    notes = []
    for name in (found.time, found.subperiod):
        if name and columns[name].kind == "text":
            frame[name] = in_time_order(frame[name])
            first, last = map(str, frame[name].cat.categories[[0, -1]])
            notes.append(Note("time_order", column=name, first=first, last=last))
    if found.unit:
        frame[found.unit] = as_text(frame[found.unit])
        columns[found.unit] = Column.of(found.unit, frame[found.unit])
        notes.append(Note("panel", column=found.unit, units=columns[found.unit].distinct))
    if found.time:
        notes.append(Note("split_by_time", column=found.time))
    return notes
