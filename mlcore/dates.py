"""What a model takes from a date: a trend, and the month, weekday and hour as categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.notes import InputError

OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d(?::?\d\d)?)$"
MILLISECONDS_A_DAY = 86_400_000


@dataclass(frozen=True)
class DatePart:
    name: str
    format: str  # strftime's, which gives the labels in Python and in R
    labels: tuple[str, ...]
    fewest_dates: int  # for each level, on average; with fewer, the levels would only name the dates


MONTH = DatePart("month", "%m", tuple(f"{month:02}" for month in range(1, 13)), 2)
WEEKDAY = DatePart("weekday", "%u", tuple("1234567"), 2)
HOUR = DatePart("hour", "%H", tuple(f"{hour:02}" for hour in range(24)), 5)
CALENDAR = (MONTH, WEEKDAY, HOUR)


def local_times(column: pd.Series) -> pd.Series:
    """Dates at the time that their own clock showed, whatever their offset from UTC. NaT for what is no date."""
    if not pd.api.types.is_datetime64_any_dtype(column):
        text = column.astype("str").str.replace(OFFSET, r"\1", regex=True)
        column = pd.to_datetime(text, errors="coerce", format="ISO8601", utc=True)
    return column.dt.tz_localize(None)


def as_days(column: pd.Series) -> np.ndarray:
    """Days since 1970, with NaN for a blank."""
    dates = local_times(column)
    others = column[dates.isna() & column.notna()]
    if len(others):
        raise InputError("not_a_date", column=column.name, value=str(others.iloc[0]))
    days = (dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1)
    return days.to_numpy(dtype=float, na_value=np.nan)


def part_codes(days: np.ndarray, part: DatePart) -> np.ndarray:
    """Each date's position in the part's labels, or -1 for a blank."""
    times = np.round(np.nan_to_num(days) * MILLISECONDS_A_DAY).astype("datetime64[ms]")
    if part == MONTH:
        codes = times.astype("datetime64[M]").astype(int) % 12
    elif part == WEEKDAY:
        codes = (times.astype("datetime64[D]").astype(int) + 3) % 7  # 1970 began on a Thursday
    else:
        codes = times.astype("datetime64[h]").astype(int) % 24
    return np.where(np.isnan(days), -1, codes)


def telling_parts(days: np.ndarray, fewest_rows: int) -> list[DatePart]:
    """The parts that vary among these dates, and whose levels come round again with `fewest_rows` on average."""
    dates = pd.unique(days[~np.isnan(days)])
    months = pd.unique(np.floor(dates)).astype("datetime64[D]").astype("datetime64[M]")
    is_monthly = len(np.unique(months)) == len(dates)  # the weekday of a month's first day means nothing
    candidates = (MONTH,) if is_monthly else CALENDAR
    parts = []
    for part in candidates:
        levels = np.count_nonzero(np.bincount(part_codes(dates, part)))
        if 2 <= levels <= min(len(dates) / part.fewest_dates, np.count_nonzero(~np.isnan(days)) / fewest_rows):
            parts.append(part)
    return parts
