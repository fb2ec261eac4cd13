"""Rows that sum up other rows. The word "Total" is neither enough nor needed: the numbers decide."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from mlcore.tables.grid import Cells, Grid, matches, raw_bytes
from mlcore.tables.header import Top
from mlcore.tables.numbers import plain_numbers, written_numbers

LABEL_COLUMNS = 4
SUMMED_COLUMNS = 12
SUMMARY_ROWS = 8
SHORT_TABLE = 6_000  # rows; a line for each of Brazil's municipalities fits
TOTAL = r"(sub-?)?tota(l|is|ls|le|les|al)"
SUM = r"soma|sum|suma|summe|somme|gesamt"
MEAN = r"m[ée]dia|mean|average"
STATISTIC = r"mediana?|m[áa]x(imo|imum)?|m[íi]n(imo|imum)?|desvio.padrão|st(andard|d)?\.? ?dev(iation)?|sd|std"
TOTAL_WORD = rf"(?i)(^|\s){TOTAL}\b|^({SUM}|{MEAN}|{STATISTIC})( geral)?:?$"


def find_totals(grid: Grid, top: Top, body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that sum up others, and those that are named "Total" but were kept."""
    numeric = [column for column, kind in top.valued.items() if kind == "number"]
    if len(body) < 3 or not numeric:
        return body[:0], body[:0]
    wide = [top.rows[index] for index in top.wide]
    used = [column for column, cells in enumerate(zip(*wide, strict=True)) if 2 * cells.count("") < len(cells)]
    named = [column for column in used if column not in numeric]
    labels, misplaced = _labels(grid, top, body, {*used[:1], *named[:LABEL_COLUMNS]})
    last = grid.rows(body[-1:])[0]
    if not any(last[column] for column in named or used[:1]):
        labels.setdefault(len(body) - 1, "")
    if not labels and len(body) > SHORT_TABLE:
        return body[:0], body[:0]
    columns = [_values(grid.columns[column].take(body)) for column in numeric[:SUMMED_COLUMNS]]
    if not labels:
        return body[_unlabelled_total(columns, len(body))], body[:0]
    rows = np.array(sorted(labels))
    names = [labels[row] for row in rows.tolist()]
    repeats = Counter(names)
    once = np.array([repeats[name] == 1 for name in names])
    bare_word, mean_word, statistic = (
        matches(pa.array(names), rf"(?i)^(grand )?({word})( geral)?\s*:?$")
        for word in (f"{TOTAL}|{SUM}", MEAN, STATISTIC)
    )
    at_end = rows + np.arange(len(rows))[::-1] >= len(body) - 3
    # A real row has its other labels filled in, as the rest of the table does.
    other_labels = np.sum([grid.columns[column].filled()[body[rows]] for column in named], axis=0)
    bare_row = (other_labels <= 1) & (len(named) > 1)
    # Each of these counts the columns in which the row passes that test.
    filled, sums, near_sums, means = np.sum([_arithmetic(values, rows) for values in columns], axis=0)

    # One sum of a few small numbers may fit by chance; several sums, or a long one, do not.
    total = (2 * sums > filled) & ((sums > 1) | (rows > 4) | (rows == 0) | bare_word)
    # Beside the bare word less will do, since rates do not add up and a total may cover rows that are not shown.
    total |= (sums > 0) & (bare_row | (at_end & (bare_word | ((np.array(names) == "") & (rows > 3)))))
    total |= bare_word & at_end & once & (near_sums > 0) & (bare_row | ((near_sums == filled) & (filled > 1)))
    total |= mean_word & at_end & once & (means > 0) & (bare_row | (means == filled))
    total |= misplaced[rows] & ((filled > 0) | (at_end & once))
    total |= statistic & at_end & once & (total & at_end).any()
    # Where a label comes often, as a category does, a sum that fits here and there is chance.
    hits = Counter(name for name, hit in zip(names, total, strict=True) if hit)
    total &= np.array([hits[name] >= 0.75 * repeats[name] for name in names]) | (bare_row & (sums > 0))
    return body[rows[total]], body[rows[~total & bare_word & once]]


def _unlabelled_total(columns: list[np.ndarray], rows: int) -> list[int]:
    """The first or the last row, if it is the sum of the others in most columns, as "Brasil" is of its states."""
    if rows <= 5:
        return []
    for end in (0, rows - 1):
        peaks = [values for values in columns if (values[:, end] >= np.fmax.reduce(values, axis=1).clip(20)).any()]
        sums = sum(_arithmetic(values, np.array([end]))[1, 0] for values in peaks)
        if sums > 1 and 2 * sums >= len(columns):
            return [end]
    return []


def _labels(grid: Grid, top: Top, body: np.ndarray, columns: set[int]) -> tuple[dict[int, str], np.ndarray]:
    """The rows that speak of a total, and for each row whether it does so where a number or a date should be."""
    labels: dict[int, str] = {}
    misplaced = np.zeros(len(body), bool)
    for column in columns:
        text = grid.columns[column].take(body).text
        # A search of the raw bytes is far quicker than one by cell, and most columns end with it.
        if matches(pa.array([raw_bytes(text)[0].tobytes()]), f"(?i)tota|{SUM}|dia|mean|average")[0]:
            rows = np.flatnonzero(matches(text, TOTAL_WORD))
            labels |= dict(zip(rows.tolist(), text.take(rows).to_pylist(), strict=True))
            misplaced[rows] |= column in top.valued
    # Max is a name and SD a state, except below a total or a mean that ends the table.
    others = [row for row, label in labels.items() if not re.fullmatch(f"(?i)({STATISTIC}):?", label)]
    summary = min((row for row in others if row >= len(body) - SUMMARY_ROWS), default=len(body))
    return {row: labels[row] for row in {*others, *(row for row in labels if row > summary)}}, misplaced


def _values(cells: Cells) -> np.ndarray:
    """A column's numbers by each decimal mark."""
    readings = plain_numbers(cells.text) or written_numbers(cells.text)[0]
    values = np.array([readings.values(0), readings.values(1)])
    if cells.numbers is not None:
        values = np.where(np.isnan(cells.numbers), values, cells.numbers)
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _arithmetic(readings: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For some rows: whether each has a number here, and whether it is a sum, roughly the sum, or the mean."""
    results = []
    for values in readings:
        own, rest = values[rows], values.copy()
        rest[rows] = np.nan
        running = np.r_[0, np.nancumsum(rest)]
        terms = np.r_[0, np.cumsum(np.nan_to_num(rest) != 0)]
        starts = np.r_[0, rows[:-1]]
        # Parts shown with decimals were rounded, so their sum may be off in the last place.
        slack = 1e-9 if (np.nan_to_num(rest) % 1 == 0).all() else 1e-3
        whole = np.isclose(own, running[-1], rtol=max(slack, 1e-4), atol=0) & (terms[-1] > 1)
        group = np.isclose(own, running[rows] - running[starts], rtol=slack, atol=0)
        group &= terms[rows] - terms[starts] > (0 if len(rows) > 2 else 1)
        near = (own > 2 * np.nanmax(np.r_[0, rest])) & (own > running[-1] / 2) & (own < 2 * running[-1])
        mean = np.isclose(own, running[-1] / max(1, np.count_nonzero(~np.isnan(rest))), rtol=1e-3, atol=0.05)
        results.append([~np.isnan(own), (whole | group) & (own != 0), near, mean])
    return np.any(results, axis=0)
