"""Totals and notes among the rows. A row is taken for data unless there is evidence against it."""

import re

import numpy as np

from mlcore.notes import Note
from mlcore.tables.grid import Grid, caption
from mlcore.tables.guess import cell_type
from mlcore.tables.header import Top, count_filled
from mlcore.tables.totals import find_totals

FOOTER_ROWS = 40
REMARK = re.compile(
    r"(fontes?|sources?|notas?|notes?|obs|observaç\w+|legenda|elaboração)\b[\s\d.]*(:|[-–] |$)"
    r"|(gerado|exportado|emitido|atualizado|generated|exported|updated) |[*†©¹²³]|# |```|\(\d+( rows.*)?\)|\[\d\]",
    re.I,
)


def without_footer(grid: Grid, top: Top, body: np.ndarray, notes: list[Note]) -> np.ndarray:
    """The rows of the body that are data."""
    totals, doubtful = find_totals(grid, top, body[: len(body) - _count_remarks(grid, top, body, set())])
    count = _count_remarks(grid, top, body, set(totals.tolist()))
    remarks = np.setdiff1d(body[len(body) - count :], totals)
    kept = body[~np.isin(body, np.r_[totals, remarks])] if len(totals) or count else body
    last = grid.rows(kept[-1:])[0] if len(kept) else []
    lone = kept[-1:] if count_filled(last) == 1 and (top.reach > 2 or len(caption(last).split()) > 2) else kept[:0]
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
        apart = grid.lines[last[index]] - grid.lines[last[index - 1]] > top.spacing
        unseparated = grid.widths is not None and grid.widths[last[index]] == 1
        unlike = words > max((len(peer.split()) for peer in peers), default=0) + 1
        sentence = (unlike and (apart or unseparated or cell.endswith(".")) and words > 3) or (
            words > 1 and (column in top.valued or (": " in cell and not any(": " in peer for peer in peers)))
        )
        if worded or sentence or (words and (last[index - 1] in totals or (apart and count and not values))):
            count = len(rows) - index
    return count
