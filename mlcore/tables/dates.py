"""Dates as people write them: 2023-01-02, 02/01/23, 2 de janeiro de 2023, Jan 2, 2023 3:04 PM, jan/23."""

import re
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.tables.grid import as_floats, flags, matches
from mlcore.tables.readings import Readings

MONTHS = (  # in English, Portuguese, Spanish, French and German
    "jan|january|janeiro|ene|enero|janv|janvier|januar",
    "feb|fev|february|fevereiro|febrero|févr|février|februar",
    "mar|march|março|marco|marzo|mars|mär|mrz|märz",
    "apr|abr|april|abril|avr|avril",
    "may|mai|maio|mayo",
    "jun|june|junho|junio|juin|juni",
    "jul|july|julho|julio|juil|juillet|juli",
    "aug|ago|august|agosto|août",
    "sep|sept|set|september|setembro|septiembre|septembre",
    "oct|out|october|outubro|octubre|octobre|okt|oktober",
    "nov|november|novembro|noviembre|novembre",
    "dec|dez|december|dezembro|dic|diciembre|déc|décembre|dezember",
)
MONTH_NUMBERS = {name: number for number, names in enumerate(MONTHS, 1) for name in names.split("|")}
NAME = rf"(?P<name>{'|'.join(MONTHS)})\.?"
BREAK = r"(?:,? de |[,.]? |[-/.])"
YEAR = r"(?P<year>\d{4}|\d\d)"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|seg|ter|qua|qui|sex|sáb|dom)[-a-zç]*\.?,? )?"
TIME = (
    r"(?:(?:[t:]|,? +| às | - )(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|(?:utc|gmt)(?:[-+]\d\d?(?::?\d\d)?)?|[-+]\d\d(?::?\d\d)?)?)?"
)
# `one` and `two` are the day and the month, in an order that the cell does not tell.
SPELLINGS = [
    rf"^{spelling}$"
    for spelling in (
        rf"(?P<one>\d\d?)[-/](?P<two>\d\d?)[-/]{YEAR}{TIME}",
        rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){TIME}",
        rf"(?P<one>\d\d?)\.(?P<two>\d\d?)\.(?P<year>\d{{4}}){TIME}",
        rf"(?P<one>\d\d)\.(?P<two>\d\d)\.(?P<year>\d\d){TIME}",  # but 1.2.10 is a version
        rf"{WEEKDAY}(?P<day>\d\d?)(?:st|nd|rd|th|º)?{BREAK}?{NAME}{BREAK}?{YEAR}{TIME}",
        rf"{WEEKDAY}{NAME}{BREAK}(?P<day>\d\d?)(?:st|nd|rd|th)?{BREAK}{YEAR}{TIME}",
        rf"{NAME}{BREAK}(?P<year>\d{{4}})",
        rf"{NAME}[-/](?P<year>\d\d)",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<month>0?[1-9]|1[0-2])[-/](?P<year>(?:19|20)\d\d)",
        r"(?P<year>(?:19|20)\d\d)[-/ ]?[qt](?P<quarter>[1-4])",
        r"[qt](?P<quarter>[1-4])[-/ ](?P<year>(?:19|20)\d\d)",
        rf"(?P<quarter>[1-4])(?:[qt]|[º°o]? ?tri(?:m\.?|mestre)?){BREAK}?(?P<year>(?:19|20)\d\d)",
    )
]
COMPACT = [  # digits alone are a date only in a column that is named or declared as one
    r"^(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>\d\d)$",
    r"^(?P<one>\d\d?)(?P<two>\d\d)(?P<year>(?:19|20)\d\d)$",
    r"^(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])$",
]
THREE_PAIRS = r"^(?P<first>\d\d)[-/.](?P<middle>\d\d)[-/.](?P<last>\d\d)(?:\D|$)"
SHORT_YEAR_FIRST = rf"^(?P<year>\d\d)[-/.](?P<month>\d\d)[-/.](?P<day>\d\d){TIME}$"
YEAR_FIRST = {"tables.year_first", "tables.check.year_first"}
DATE = re.compile(re.sub(r"\?P<\w+>", "?:", "|".join(SPELLINGS)))
CENTURY_TURN = 50  # 49 is 2049 and 50 is 1950
BIRTH = re.compile(r"birth|born|nasc|\bdob\b", re.I)
NO_DATE = np.datetime64("NaT", "us")
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
SERIAL_RANGE = (10_000, 80_000)  # 1927 to 2119


def is_date(cell: str) -> bool:
    return len(cell) < 60 and DATE.match(cell.lower()) is not None


def read_dates(name: str, text: pa.Array, order: str | None) -> tuple[Readings, set[str]]:
    """Each cell read day first and month first, and the ids of the notes that this reading calls for."""
    if matches(text[:20].drop_null(), r"^\d{4}-\d\d-\d\d").all():
        try:
            iso = text.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
            return Readings(iso, iso), set()
        except pa.ArrowInvalid:
            pass  # not all are ISO dates, so each spelling is tried below
    encoded = text.dictionary_encode()
    cells = encoded.dictionary
    rows = encoded.indices.fill_null(len(cells)).to_numpy()
    dates = np.full((2, len(cells) + 1), NO_DATE)  # the extra place is for blank cells
    cells = pc.utf8_lower(cells)
    if matches(cells, r"^\d{6}$").all() and not matches(cells, COMPACT[-1]).all():
        cells = pc.replace_substring_regex(cells, r"(..)(..)(..)", r"\1-\2-\3")
    remarks = _year_remarks(cells, order)
    spellings = [SHORT_YEAR_FIRST] if remarks & YEAR_FIRST else []
    is_birth = bool(BIRTH.search(name))
    turn = date.today().year % 100 + 1 if is_birth else CENTURY_TURN
    left = np.arange(len(cells))
    for spelling in (*spellings, *SPELLINGS, *COMPACT):
        found = pc.extract_regex(cells.take(left), spelling)
        fits = flags(found.is_valid())
        if not fits.any():
            continue
        parts = dict(zip(found.type.names, found.filter(fits).flatten(), strict=True))
        dates[:, left[fits]] = _assemble(parts, "one", "two", turn), _assemble(parts, "two", "one", turn)
        left = left[~fits]
        if "zone" in parts and matches(parts["zone"], ".").any():
            remarks.add("tables.zone")
        if (as_floats(parts["year"]) < 100).any():
            remarks.add("tables.births" if is_birth else "tables.short_years")
    serials = left[matches(cells.take(left), r"^\d{5}(\.\d+)?$")]
    days = as_floats(cells.take(serials))
    plausible = (days >= SERIAL_RANGE[0]) & (days <= SERIAL_RANGE[1])
    dates[:, serials[plausible]] = SPREADSHEET_EPOCH + np.round(days[plausible] * 86_400).astype("timedelta64[s]")
    if plausible.any():
        remarks.add("tables.serial_dates")
    if _look_swapped(cells, Readings(*dates[:, :-1])):
        remarks.add("tables.check.swapped")
    return Readings(*dates[:, rows]), remarks


def _year_remarks(cells: pa.Array, order: str | None) -> set[str]:
    """Which end of 24-02-20 is the year: the only one that can be, the one asked for, or the steadier one."""
    first, middle, last = map(as_floats, pc.extract_regex(cells, THREE_PAIRS).drop_null().flatten())
    fit_first = np.count_nonzero((middle <= 12) & (last >= 1) & (last <= 31))
    fit_last = np.count_nonzero((first >= 1) & (first <= 31))
    if not fit_first or fit_first < fit_last:
        return set()
    if order == "ymd" or fit_first > fit_last + len(first) / 20:
        return {"tables.year_first"}
    if order:
        return set()
    firsts, lasts = len(set(first)), len(set(last))
    starts_with_day = (first == 1).all() or (first >= 28).all()  # the start or the end of each month
    ends_with_day = (last == 1).all() and len(set(middle)) > 2 and firsts <= len(first) / 3
    if not starts_with_day and (ends_with_day or lasts > max(2 * firsts, 4)):
        return {"tables.check.year_first"}
    is_open = firsts <= 2 * lasts and matches(cells, r"^\d\d-").all()  # with slashes, the year is hardly ever first
    return {"tables.check.year_last"} if is_open else set()


def _look_swapped(cells: pa.Array, readings: Readings) -> bool:
    """A spreadsheet that expects the other order converts days up to 12, wrongly, and leaves the rest as text."""
    stored, typed = matches(cells, r"^\d{4}-\d\d-\d\d"), readings.fits[0] != readings.fits[1]
    early = matches(cells, r"^\d{4}-\d\d-(0\d|1[0-2])")
    return min(stored.sum(), typed.sum()) >= 3 and (early == stored).all() and not readings.undecided.any()


def _assemble(parts: dict[str, pa.Array], day_part: str, month_part: str, turn: int) -> np.ndarray:
    def part(*names: str, default: int = 0) -> np.ndarray:
        given = [parts[name] for name in names if name in parts]
        return as_floats(given[0]) if given else np.full(len(parts["year"]), default)

    year, month, day = part("year"), part("month", month_part), part("day", day_part, default=1)
    if "quarter" in parts:
        month = 3 * part("quarter") - 2
    if "name" in parts:
        month = np.array([MONTH_NUMBERS[name] for name in parts["name"].to_pylist()])
    year = np.where(year < 100, year + np.where(year < turn, 2000, 1900), year)
    hour, minute, second = part("hour"), part("minute"), part("second")
    if "half" in parts:
        hour = np.where(matches(parts["half"], "m"), hour % 12 + 12 * matches(parts["half"], "p"), hour)
    months = ((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    real &= (hour <= 24) & (minute < 60) & (second < 61)
    time = np.round(((hour * 60 + minute) * 60 + second) * 1e6).astype("timedelta64[us]")
    return np.where(real, days + time, NO_DATE)
