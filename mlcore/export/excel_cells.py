"""Values as the XML of a worksheet's cells. Text is always written as text."""

import datetime
import math
import numbers
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from mlcore.notes import InputError

EXCEL_CHARACTERS = 32_767
EXCEL_FIRST_YEAR = 1900
STYLES = ({"bold": True}, *({"num_format": form} for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")))
BOLD, DAY, MOMENT, CLOCK = 1, 2, 3, 4
# What XML cannot hold is written as _x000B_, and so is the underscore of text that looks like such a code.
NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def row_of(number: int, letters: Sequence[str], cells: Sequence[str]) -> str:
    """Each of `cells` is the XML that follows a cell's address, or nothing for a blank."""
    filled = [f'<c r="{letter}{number}"{cell}</c>' for letter, cell in zip(letters, cells, strict=True) if cell]
    return f'<row r="{number}">{"".join(filled)}</row>'


def cells_of(column: pd.Series, is_spelled: np.ndarray | None) -> list[str]:
    values = np.where(column.notna(), column.astype(object), "").tolist()
    if is_spelled is not None:
        for row in np.flatnonzero(is_spelled).tolist():
            values[row] = float(values[row].replace(",", "."))
    return [cell_of(value) for value in values]


def cell_of(value: Any) -> str:
    if type(value) is float and math.isfinite(value):  # most cells, so it comes first
        return f"><v>{value:.16G}</v>"
    if isinstance(value, bool | np.bool_):
        return f' t="b"><v>{int(value)}</v>'
    if is_exact_number(value):
        return f"><v>{value:.16G}</v>"
    if isinstance(value, datetime.date) and value.year >= EXCEL_FIRST_YEAR:
        has_time = isinstance(value, datetime.datetime) and value.time() != datetime.time()
        return f' s="{MOMENT if has_time else DAY}"><v>{serial_number(value):.16G}</v>'
    if isinstance(value, datetime.time | datetime.timedelta):
        return f' s="{CLOCK}"><v>{serial_number(value):.16G}</v>'
    return text_cell(str(value)) if value != "" else ""


def is_exact_number(value: Any) -> bool:
    """Excel keeps 15 digits, which would change a long identifier."""
    if isinstance(value, numbers.Integral):
        return abs(int(value)) < 10**15
    return isinstance(value, numbers.Real | Decimal) and math.isfinite(value)


def serial_number(value: datetime.date | datetime.time | datetime.timedelta) -> float:
    """Days, as Excel counts them: from the start of 1900, which it takes for a leap year. A time zone is dropped."""
    if isinstance(value, datetime.timedelta):
        return value / datetime.timedelta(days=1)
    if isinstance(value, datetime.time):
        return (3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6) / 86_400
    days = value.toordinal() - datetime.date(EXCEL_FIRST_YEAR, 1, 1).toordinal() + 1
    return days + (days > 59) + (serial_number(value.time()) if isinstance(value, datetime.datetime) else 0)


def text_cell(text: str) -> str:
    if len(text) > EXCEL_CHARACTERS:
        raise InputError("too_long_for_excel", text=text, characters=EXCEL_CHARACTERS)
    coded = NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(coded)}</t></is>'
