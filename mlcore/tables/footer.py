"""Totals and notes among the rows. A row is taken for data unless there is evidence against it."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from mlcore.notes import Note
from mlcore.tables.grid import Cells, Grid, caption, flags, matches
from mlcore.tables.guess import cell_type
from mlcore.tables.header import Top, count_filled
from mlcore.tables.numbers import plain_numbers, written_numbers

FOOTER_ROWS = 50
LABEL_COLUMNS = 4
SUMMED_COLUMNS = 12
REMARK = re.compile(
    r"(fontes?|sources?|notas?|notes?|obs|observaç\w+|legenda|elaboração)\b[\s\d.]*(:|[-–] |$)"
    r"|(gerado|exportado|emitido|atualizado|generated|exported|updated) |[*†©¹²³]|# |```|\(\d+( rows.*)?\)|\[\d\]",
    re.I,
)
TOTAL_WORD = r"(?i)(^|\s)(sub-?)?tota(l|is|ls)\b|^(soma|sum|m[ée]dia|mean|average)( geral)?:?$"
BARE_TOTAL = re.compile(r"(grand |sub-?)?(totals?|totais|soma|sum)( geral)?\s*:?", re.I)
MEAN = re.compile(r"m[ée]dia|mean|average", re.I)


def without_footer(grid: Grid, top: Top, body: np.ndarray, notes: list[Note]) -> np.ndarray:
    """The rows of the body that are data."""
    if top.reach < 2:
        return body
    totals, doubtful = _totals(grid, top, body[: len(body) - _count_remarks(grid, top, body, set())])
    count = _count_remarks(grid, top, body, set(totals.tolist()))
    remarks = np.setdiff1d(body[len(body) - count :], totals)
    kept = body[~np.isin(body, np.r_[totals, remarks])] if len(totals) or count else body
    lone = kept[-1:] if len(kept) and top.reach > 2 and count_filled(grid.rows(kept[-1:])[0]) == 1 else kept[:0]
    found = {"totals": totals, "footer": remarks, "check.total_kept": doubtful, "check.lone_cell": lone}
    for id, rows in found.items():
        if len(rows):
            text = caption(grid.rows(rows[:1])[0])
            notes.append(Note(f"tables.{id}", count=len(rows), lines=grid.lines[rows].tolist(), text=text))
    return kept


def _count_remarks(grid: Grid, top: Top, body: np.ndarray, totals: set[int]) -> int:
    """How many rows there are from the first note on. Only thin rows at the very end can be notes."""
    last = body[-FOOTER_ROWS:]
    rows = grid.rows(last)
    count = 0
    for index in range(len(rows) - 1, 0, -1):
        if last[index] in totals:
            continue
        row = rows[index]
        column, cell = next((column, cell) for column, cell in enumerate(row) if cell)
        peers = [other[column] for other in rows[:index] if count_filled(other) > max(1, top.reach / 2)]
        values = any(cell_type(row[each]) == kind for each, kind in top.valued.items())
        thin = count_filled(row) == 1 or (not values and 2 * count_filled(row) <= top.reach)
        worded = bool(REMARK.match(cell)) and not any(REMARK.match(peer) for peer in peers[:-3])
        if not thin and not (worded and (cell.endswith(":") or (top.valued and not values and cell[0].isalpha()))):
            break
        words = len(cell.split()) if cell_type(cell) == "text" else 0
        apart = grid.lines[last[index]] - grid.lines[last[index - 1]] > 1
        unseparated = grid.widths is not None and grid.widths[last[index]] == 1
        unlike = words > max((len(peer.split()) for peer in peers), default=0) + 1
        sentence = (unlike and (apart or unseparated or cell.endswith(".")) and words > 3) or (
            words > 1 and (column in top.valued or (": " in cell and not any(": " in peer for peer in peers)))
        )
        if worded or sentence or (words and last[index - 1] in totals):
            count = len(rows) - index
    return count


def _totals(grid: Grid, top: Top, body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that sum up others, and those that are named "Total" but were kept."""
    numeric = [column for column, kind in top.valued.items() if kind == "number"]
    if len(body) < 3 or not numeric:
        return body[:0], body[:0]
    used = [column for column in range(len(grid.columns)) if 2 * sum(bool(r[column]) for r in top.rows) > len(top.rows)]
    named = [column for column in used if column not in numeric]
    labels: dict[int, str] = {}
    misplaced = np.zeros(len(body), bool)  # the word stands where a number or a date should
    for column in {*used[:1], *named[:LABEL_COLUMNS]}:
        text = grid.columns[column].take(body).text
        levels = text.unique() if column not in top.valued else text
        if (found := matches(levels, TOTAL_WORD)).any():
            rows = np.flatnonzero(flags(pc.is_in(text, levels.filter(found))))
            labels |= dict(zip(rows.tolist(), text.take(rows).to_pylist(), strict=True))
            misplaced[rows] |= column in top.valued
    last = grid.rows(body[-1:])[0]
    if not any(last[column] for column in named or used[:1]):
        labels.setdefault(len(body) - 1, "")
    if not labels:
        return body[:0], body[:0]
    rows = np.array(sorted(labels))
    names = [labels[row] for row in rows.tolist()]
    checks = [_arithmetic(grid.columns[column].take(body), rows) for column in numeric[:SUMMED_COLUMNS]]
    filled, sums, means, largest = np.sum(checks, axis=0)
    # The other labels of a real row are filled in, as they are in the rest of the table.
    others = np.sum([grid.columns[column].filled()[body[rows]] for column in named], axis=0)
    bare_row = misplaced[rows] | ((others <= 1) & (len(named) > 1))
    bare_word = np.array([bool(BARE_TOTAL.fullmatch(name)) for name in names])
    mean_word = np.array([bool(MEAN.match(name)) for name in names])
    repeats = Counter(names)
    once = np.array([repeats[name] == 1 for name in names])
    at_end = rows >= len(body) - 3
    adds_up = (2 * sums > filled) & ((sums > 1) | (rows > 4) | (rows == 0))
    total = np.select(
        [bare_word, mean_word],
        [
            (sums > 0)
            | (bare_row & (filled > 0) & (at_end | misplaced[rows]))
            | (at_end & once & (largest == filled) & (filled > 1)),
            at_end & once & (filled > 0) & ((means == filled) | (bare_row & (means > 0)) | misplaced[rows]),
        ],
        adds_up | (misplaced[rows] & (filled > 0)),
    )
    # Where a label comes often, as a category does, a sum that fits here and there is chance.
    hits = Counter(name for name, hit in zip(names, total, strict=True) if hit)
    total &= np.array([hits[name] >= 0.75 * repeats[name] for name in names]) | (bare_row & at_end & (sums > 0))
    return body[rows[total]], body[rows[~total & bare_word & once]]


def _arithmetic(cells: Cells, rows: np.ndarray) -> np.ndarray:
    """For each of some rows: whether it has a number here, and whether that is a sum, the mean, or above all others."""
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
        slack = 0 if (np.nan_to_num(rest) % 1 == 0).all() else 1e-3
        whole = np.isclose(own, running[-1], rtol=max(slack, 1e-4), atol=0) & (terms[-1] > 1)
        group = np.isclose(own, running[rows] - running[starts], rtol=max(slack, 1e-9), atol=0)
        group &= terms[rows] - terms[starts] > np.where(len(rows) > 2, 0, 1)
        mean = np.isclose(own, running[-1] / max(1, np.count_nonzero(~np.isnan(rest))), rtol=1e-3, atol=0.05)
        results.append([~np.isnan(own), whole | group, mean, own > 3 * np.nanmax(np.r_[0, rest])])
    return np.any(results, axis=0)
