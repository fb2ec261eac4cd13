"""Numbers as people write them: 1.234,56, R$ (80,00), 12,5%, 3 kg."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.tables.grid import as_floats, flags, matches, raw_bytes
from mlcore.tables.readings import Readings

SPACES = " \u00a0\u2009\u202f"
GAP = f"[{SPACES}]*"
MINUS = "-−–"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹]|BRL|USD|EUR|GBP|CHF|CAD|AUD|JPY|MXN|ARS)"
# A single letter needs a space before it, or 5G and 2L would be quantities.
UNIT = (
    rf"(?:{GAP}(?:%|{CURRENCY}|[kKm]g|[kKcm]m|k?m[²³]|km/[hl]|m[lL]|ha|min|[°º][CF]|kWh?|lbs?|/(?:mês|ano|mo|yr))"
    rf"|[{SPACES}](?:[gtmlLhs]|m[23]|un|anos?|meses|dias?|horas?|years?|months?|days?|hours?"
    r"|reais|oz|ft|sqft|mph|mpg|kmpl|cc|CC|b?hp|cv))"
)
BEFORE = rf"\(?(?:[{MINUS}+]?{GAP}(?:{CURRENCY}{GAP})?|{CURRENCY}{GAP}[{MINUS}+(]{GAP})"
AFTER = rf"(?:\){UNIT}?|{UNIT}?(?:{GAP}\))?|[{MINUS}]{UNIT}?)"
# Accounting formats show zero as a dash after the currency.
ACCOUNTING_ZERO = rf"^{CURRENCY}{GAP}[{MINUS}]$"
# A bank statement marks an amount as a debit or a credit.
DEBIT, CREDIT = r"([.,]\d\d) ?D[BR]?$", r"([.,]\d\d) ?CR?$"
CLOCK = (
    rf"^(?P<sign>[{MINUS}+]?)(?:(?P<days>\d+) days?\.? \+?)?"
    r"(?P<first>\d+)[:h](?P<second>[0-5]\d(?:[.,]\d+)?)(?::(?P<third>[0-5]\d(?:[.,]\d+)?))?(?:min)?$"
)


def _digits(decimal: str, grouping: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping}'’{SPACES}]\d{{3}})+"
    if grouping == ",":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakh and crore
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d+)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


WITH_POINT, WITH_COMMA = _digits(".", ","), _digits(",", ".")
NUMBER = re.compile(
    rf"{BEFORE}(?:{WITH_POINT}|{WITH_COMMA}){AFTER}|{ACCOUNTING_ZERO}|-?\d+\.|{BEFORE}[\d.,]+(?:{DEBIT}|{CREDIT})",
    re.ASCII,
)


def is_number(cell: str) -> bool:
    return len(cell) < 400 and NUMBER.fullmatch(cell) is not None


def plain_numbers(text: pa.Array) -> Readings | None:
    """The quick way, for cells that hold only digits, a sign, an exponent and one kind of mark."""
    data, ends = raw_bytes(text)
    point, comma = (data == ord(".")).any(), (data == ord(",")).any()
    # In ASCII, + , - . / and the digits stand together.
    others = data[(data < ord("+")) | (data > ord("9")) | (data == ord("/"))]
    if (point and comma) or others.tobytes().strip(b"eE"):
        return None
    try:
        values = (pc.replace_substring(text, ",", ".") if comma else text).cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    values = values.to_numpy(zero_copy_only=False)
    if not (point or comma):
        return Readings(values, values)
    # The mark may instead group thousands where 1 to 3 digits stand before it and exactly 3 after it.
    mark = "," if comma else "."
    grouped = np.full(len(values), np.nan)
    rows = np.flatnonzero(data.take(ends - 4, mode="clip") == ord(mark))
    rows = rows[(np.abs(values[rows]) >= 1) & (np.abs(values[rows]) < 1000)]
    rows = rows[(data[ends[rows] - 2] <= ord("9")) & (data[ends[rows] - 3] <= ord("9"))]
    grouped[rows] = np.round(values[rows] * 1000)
    whole = np.flatnonzero(values == np.trunc(values))
    bare = whole[~flags(pc.match_substring(text.take(whole), mark))]
    grouped[bare] = values[bare]
    return Readings(grouped, values) if comma else Readings(values, grouped)


def clock_hours(text: pa.Array) -> tuple[np.ndarray, bool]:
    """Times of day and durations, where 1:30 is 1.5 and any other cell NaN, and whether 59:10 was taken for minutes."""
    sign, days, *parts = pc.extract_regex(pc.replace_substring(text, ",", "."), CLOCK).flatten()
    first, second, third = map(as_floats, parts)
    hours = first + second / 60 + third / 3600
    is_long = matches(parts[2], ".") & (hours > 0)
    is_short = matches(parts[2], "^$") & (hours > 0)
    in_minutes = is_long.any() and is_short.any() and _are_minutes(hours[is_short], hours[is_long])
    if in_minutes:
        hours = np.where(is_short, hours / 60, hours)
    signs = np.where(matches(sign, f"[{MINUS}]"), -1, 1)
    # Python writes minus one hour as "-1 day, 23:00:00".
    return np.where(matches(days, "."), signs * 24 * as_floats(days) + hours, signs * hours), bool(in_minutes)


def _are_minutes(short: np.ndarray, long: np.ndarray) -> bool:
    """Whether times of two parts, here read as hours, are minutes and seconds beside those of three parts."""
    ratio = np.median(short) / np.median(long)
    from_stopwatch = long.min() >= 1 and np.median(long) < 4 and short.max() < 60  # it shows hours once there are any
    return bool(ratio > (1.5 if from_stopwatch else 60**0.5))  # past the root of 60, minutes bring the two nearer


def written_numbers(text: pa.Array) -> tuple[Readings, list[str]]:
    """Each cell by a decimal point and by a decimal comma, and the units and currencies that came with them."""
    encoded = text.dictionary_encode()
    cells = pc.replace_substring_regex(encoded.dictionary, ACCOUNTING_ZERO, "0")
    if matches(cells, "[CDBR]$").any():
        cells = pc.replace_substring_regex(pc.replace_substring_regex(cells, DEBIT, r"\1-"), CREDIT, r"\1")
    # What stands around the digits repeats from cell to cell, so each such frame is examined once.
    parts = pc.extract_regex(cells, r"^(?P<before>[^\d.,]*)(?P<digits>[\d.,](?:.*?\d)??)(?P<after>\D*(?:m[23])?)$")
    digits = pc.struct_field(parts, "digits")
    frames = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), "1").dictionary_encode()
    shapes, shape = frames.dictionary, frames.indices.fill_null(0).to_numpy()
    known = matches(shapes, rf"^{BEFORE}1{AFTER}$|^-?1\.$")
    known &= matches(shapes, r"\(") == matches(shapes, r"\)")
    signs = np.where(known, np.where(matches(shapes, f"[{MINUS}(]"), -1.0, 1.0), np.nan)[shape]
    readings = []
    for pattern, decimal, grouping in ((WITH_POINT, ".", ","), (WITH_COMMA, ",", ".")):
        fits = matches(digits, f"^{pattern}$")
        bare = pc.replace_substring(pc.replace_substring(digits.filter(fits), grouping, ""), decimal, ".")
        if raw_bytes(bare)[0].tobytes().translate(None, b"0123456789.+-eE"):
            bare = pc.replace_substring_regex(bare, f"['’{SPACES}]", "")
        values = np.full(len(cells) + 1, np.nan)  # the extra place is for blank cells
        values[:-1][fits] = bare.cast(pa.float64()).to_numpy() * signs[fits]
        readings.append(values)
    read = np.unique(shape[~(np.isnan(readings[0]) & np.isnan(readings[1]))[:-1]])
    symbols = {re.sub(f"[{MINUS}+().1{SPACES}]", "", frame) for frame in shapes.take(read).to_pylist()}
    rows = encoded.indices.fill_null(len(cells)).to_numpy()
    return Readings(readings[0][rows], readings[1][rows]), sorted(symbols - {""})
