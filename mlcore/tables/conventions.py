"""A file's decimal mark and date order, for the cells that fit either."""

from collections import Counter

import numpy as np
import pandas as pd

from mlcore.notes import Note
from mlcore.tables.grid import Cells
from mlcore.tables.guess import Guess
from mlcore.tables.readings import Readings

CONVENTIONS = {"number": ("decimal_point", "decimal_comma"), "date": ("day_first", "month_first")}
ENOUGH_CELLS = 5


def default_mark(readings: dict[str, Readings], guesses: dict[str, Guess], separator: str | None) -> int:
    """The likelier decimal mark where no cell proves one."""
    for name, each in readings.items():
        if each.undecided.any():
            row = each.undecided.argmax()
            mark = int(abs(each.second[row]) < abs(each.first[row]))  # the mark that these cells show
            symbols = [symbol for note in guesses[name].notes for symbol in note.values.get("symbols", ())]
            if symbols == ["R$"]:  # fuel costs R$ 5,499
                return 1
            if symbols in (["$"], ["€"], ["£"]):  # otherwise money has no third decimal
                return 1 - mark
            if (np.abs(each.first[~each.undecided]) >= 100).any():  # 850 beside 1.234
                return 1 - mark
            return {",": 0, ";": 1}.get(separator or "", mark)
    return 0


def default_order(readings: dict[str, Readings]) -> int:
    """Day first, unless that turns the first of each month into the first days of January, year after year."""
    for each in readings.values():
        if each.undecided.any():
            dates = pd.DatetimeIndex(each.second[each.undecided])
            return int((dates.day == 1).all() and dates.year.nunique() > 1 and dates.month.nunique() > 2)
    return 0


def settle(
    kind: str,
    readings: dict[str, Readings],
    given: int | None,
    default: int,
    cells: dict[str, Cells],
    notes: list[Note],
) -> int:
    """The file's convention for numbers or for dates: the one given, or the one that most columns prove."""
    votes = Counter(each.leaning for each in readings.values() if each.leaning is not None)
    if given is not None:
        chosen = given
    elif votes[0] == votes[1]:
        chosen = default
    else:
        chosen = int(votes[1] > votes[0])
    proven = given is not None or (votes[chosen] > 0 and not votes[1 - chosen])
    for name, each in readings.items():
        convention = each.convention(chosen)
        id = CONVENTIONS[kind][convention]
        if each.evidence[1 - convention]:
            row = int((each.readable & ~each.fits[convention]).argmax())
            notes.append(Note(f"tables.check.mixed_{kind}s", column=name, example=_cell(cells[name], row)))
        is_sure = proven and (given is not None or kind == "date" or not _looks_otherwise(each, convention, readings))
        if each.undecided.any() and not is_sure and not each.evidence[convention]:
            example = _cell(cells[name], int(each.undecided.argmax()))
            notes.append(Note(f"tables.check.{id}", columns=[name], examples=[example]))
        elif (each.undecided.any() or any(each.evidence)) and (id != "decimal_point" or chosen or votes[1]):
            notes.append(Note(f"tables.{id}", columns=[name]))  # decimal points throughout need no word
    return chosen


def _looks_otherwise(column: Readings, mark: int, readings: dict[str, Readings]) -> bool:
    """Whether a column speaks against the decimal mark that the others prove. A file may be pasted from two sources."""
    if any(column.evidence) or np.count_nonzero(column.undecided) < ENOUGH_CELLS:
        return False
    values = column.values(mark)
    bare = values[column.readable & ~column.undecided]
    if np.abs(values[column.undecided]).max() < 1000:  # read as decimals, which is odd for 1.234 beside 850
        return bool((np.abs(bare) >= 100).any())
    # Read as thousands, which is odd if no value is below a thousand and no other column shows the decimal mark.
    return not len(bare) and not any(
        (each.values(mark) % 1 > 0).any() for each in readings.values() if each.evidence[mark]
    )


def _cell(cells: Cells, row: int) -> str:
    return cells.take(np.array([row])).spelled()[0].as_py()
