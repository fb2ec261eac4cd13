"""Rows that sum up other rows. The word "Total" is not enough: the numbers must bear it out."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from mlcore.tables.grid import Cells, Grid, matches, raw_bytes
from mlcore.tables.header import Top
from mlcore.tables.numbers import plain_numbers, written_numbers

LABEL_COLUMNS = 4
SUMMED_COLUMNS = 12
TOTAL_WORD = r"(?i)(^|\s)(sub-?)?tota(l|is|ls)\b|^(soma|sum|m[ée]dia|mean|average)( geral)?:?$"
BARE_TOTAL = re.compile(r"(grand |sub-?)?(totals?|totais|soma|sum)( geral)?\s*:?", re.I)
MEAN = re.compile(r"m[ée]dia|mean|average", re.I)


def find_totals(grid: Grid, top: Top, body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that sum up others, and those that are named "Total" but were kept."""
    numeric = [column for column, kind in top.valued.items() if kind == "number"]
    if len(body) < 3 or not numeric:
        return body[:0], body[:0]
    used = [column for column, cells in enumerate(zip(*top.rows, strict=True)) if 2 * cells.count("") < len(cells)]
    named = [column for column in used if column not in numeric]
    labels, misplaced = _labels(grid, top, body, {*used[:1], *named[:LABEL_COLUMNS]})
    last = grid.rows(body[-1:])[0]
    if not any(last[column] for column in named or used[:1]):
        labels.setdefault(len(body) - 1, "")
    if not labels:
        return body[:0], body[:0]
    rows = np.array(sorted(labels))
    names = [labels[row] for row in rows.tolist()]
    repeats = Counter(names)
    once = np.array([repeats[name] == 1 for name in names])
    bare_word = np.array([bool(BARE_TOTAL.fullmatch(name)) for name in names])
    mean_word = np.array([bool(MEAN.match(name)) for name in names])
    at_end = rows >= len(body) - 3
    # A real row has its other labels filled in, as the rest of the table does.
    other_labels = np.sum([grid.columns[column].filled()[body[rows]] for column in named], axis=0)
    bare_row = (other_labels <= 1) & (len(named) > 1)
    # Each of these counts the columns in which the row passes that test.
    tests = [_arithmetic(grid.columns[column].take(body), rows) for column in numeric[:SUMMED_COLUMNS]]
    filled, sums, near_sums, means = np.sum(tests, axis=0)

    # One sum of a few small numbers may fit by chance; several sums, or a long one, do not.
    total = (2 * sums > filled) & ((sums > 1) | (rows > 4) | (rows == 0) | bare_word)
    # Beside the bare word less will do, since rates do not add up and a total may cover rows that are not shown.
    total |= bare_word & (sums > 0) & (bare_row | at_end)
    total |= bare_word & at_end & once & (near_sums > 0) & (bare_row | ((near_sums == filled) & (filled > 1)))
    total |= mean_word & at_end & once & (means > 0) & (bare_row | (means == filled))
    total |= misplaced[rows] & (filled > 0)
    # Where a label comes often, as a category does, a sum that fits here and there is chance.
    hits = Counter(name for name, hit in zip(names, total, strict=True) if hit)
    total &= np.array([hits[name] >= 0.75 * repeats[name] for name in names]) | (bare_row & (sums > 0))
    return body[rows[total]], body[rows[~total & bare_word & once]]


def _labels(grid: Grid, top: Top, body: np.ndarray, columns: set[int]) -> tuple[dict[int, str], np.ndarray]:
    """The rows that speak of a total, and for each row whether it does so where a number or a date should be."""
    labels: dict[int, str] = {}
    misplaced = np.zeros(len(body), bool)
    for column in columns:
        text = grid.columns[column].take(body).text
        # A search of the raw bytes is far quicker than one by cell, and most columns end with it.
        if matches(pa.array([raw_bytes(text)[0].tobytes()]), "(?i)tota|soma|sum|dia|mean|average")[0]:
            rows = np.flatnonzero(matches(text, TOTAL_WORD))
            labels |= dict(zip(rows.tolist(), text.take(rows).to_pylist(), strict=True))
            misplaced[rows] |= column in top.valued
    return labels, misplaced


def _arithmetic(cells: Cells, rows: np.ndarray) -> np.ndarray:
    """For some rows: whether each has a number here, and whether it is a sum, roughly the sum, or the mean."""
    readings = plain_numbers(cells.text) or written_numbers(cells.text)[0]
    results = []
    for convention in (0, 1):
        values = readings.values(convention)
        if cells.numbers is not None:
            values = np.where(np.isnan(cells.numbers), values, cells.numbers)
        values = np.where(np.abs(values) < 1e100, values, np.nan)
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
        results.append([~np.isnan(own), whole | group, near, mean])
    return np.any(results, axis=0)
