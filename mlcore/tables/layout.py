"""Find the table in a grid: its names and its rows of data."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from mlcore.notes import InputError, Note
from mlcore.tables.footer import without_footer
from mlcore.tables.grid import Cells, Grid, caption, flags, tidy
from mlcore.tables.guess import cell_type
from mlcore.tables.header import Top, count_filled

NO_HEADER = 0
TOP_ROWS = 70


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as written: some may be blank or repeated
    columns: list[Cells]
    lines: np.ndarray
    header: int | None
    notes: list[Note]


def find_layout(grid: Grid, header: int | None) -> Layout:
    filled = np.zeros(len(grid.lines), bool)
    for column in grid.columns:
        filled |= column.filled()
        if filled.all():
            break
    used = np.flatnonzero(filled)
    if not len(used):
        raise InputError("tables.empty")
    notes = list(grid.notes)
    if header and header not in grid.lines[used]:
        raise InputError("tables.no_such_header", line=header)
    skipped = int(np.searchsorted(grid.lines[used], header or 0))
    window = used[skipped : skipped + TOP_ROWS]
    top = Top(grid.rows(window), grid.lines[window])
    start = 0 if header else top.first_row()
    has_header = top.is_header(start) if header is None else header != NO_HEADER
    if not has_header:  # thin rows that hold values are data too
        start = next((index for index in range(start) if top.has_values(index)), start)
    names, first = [""] * len(grid.columns), start
    if titles := grid.lines[used[: skipped + start]].tolist():
        notes.append(Note("tables.titles", count=len(titles), lines=titles, text=caption(grid.rows(used[:1])[0])))
    if has_header:
        above = grid.rows(used[max(0, skipped + start - 1) : skipped + start])
        names, first = _names(top, start, above, notes)
    if header is None and (not has_header or top.has_values(start)):
        id = "tables.check.numeric_header" if has_header else "tables.check.no_header"
        notes.append(Note(id, line=int(top.lines[start])))
    body = used[skipped + first :]
    if has_header and top.reach > 1:
        body = _without_repeats(grid, body, top.rows[:first], notes)
    body = without_footer(grid, top, body, notes)
    if not len(body):
        raise InputError("tables.no_rows")
    _check_widths(grid, body, window[start] if has_header else None, notes)
    notes += _blank_lines(grid, used, body)
    columns = [column.take(body) for column in grid.columns]
    return Layout(names, columns, grid.lines[body], int(top.lines[start]) if has_header else NO_HEADER, notes)


def _names(top: Top, start: int, above: list[list[str]], notes: list[Note]) -> tuple[list[str], int]:
    """The names, and the first row of data. In a header of two rows, a name may stand in either."""
    names, first = top.rows[start], start + 1
    groups = above[0] if above and count_filled(above[0]) > 1 else [""] * len(names)
    if first < len(top.rows) - 1 and top.continues_header(first):
        below = top.rows[first]
        notes.append(Note("tables.check.second_header", line=int(top.lines[first]), text=caption(below)))
        first += 1
        if any(cell_type(lower) and not upper for upper, lower in zip(names[1:], below[1:], strict=True)):
            groups, names = names, below
    # A group's name is written once, over its first column. It tells apart the names that come in several groups.
    spread = list(groups)
    for index in range(1, len(spread)):
        spread[index] = spread[index] or spread[index - 1]
    counts = Counter(names)
    full = [f"{group} {name}" if counts[name] > 1 else name for group, name in zip(spread, names, strict=True)]
    return [longer if name else group for name, longer, group in zip(names, full, groups, strict=True)], first


def _without_repeats(grid: Grid, body: np.ndarray, heading: list[list[str]], notes: list[Note]) -> np.ndarray:
    """Drop copies of the titles and the header, which reports print on each page and joined files keep."""
    repeated = np.zeros(len(body), bool)
    for row in heading:
        rows = np.arange(len(body))
        for cells, name in sorted(zip(grid.columns, row, strict=True), key=lambda pair: not pair[1]):
            rows = rows[flags(pc.equal(cells.take(body[rows]).spelled().fill_null(""), name))]
            if not len(rows):
                break
        repeated[rows] = True
    if not repeated.any():
        return body
    lines = grid.lines[body[repeated]].tolist()
    notes.append(Note("tables.repeated_header", count=len(lines), lines=lines))
    return body[~repeated]


def _check_widths(grid: Grid, body: np.ndarray, header: int | None, notes: list[Note]) -> None:
    """A line with a field too many or too few may have its values under the wrong names."""
    if grid.widths is None:
        return
    widths = grid.widths[body]
    expected = named = int(np.bincount(widths).argmax())
    if header is not None:
        expected = int(grid.widths[header])
        named = max(position for position, cell in enumerate(grid.rows(np.array([header]))[0], 1) if cell)
    spills = np.zeros(len(body), bool)
    for column in grid.columns[expected:]:
        spills |= column.filled()[body]
    if spills.any():
        row = body[spills.argmax()]
        raise InputError("tables.long_line", line=int(grid.lines[row]), found=int(grid.widths[row]), expected=expected)
    if short := grid.lines[body[widths < named]].tolist():
        notes.append(Note("tables.check.short_lines", count=len(short), lines=short))


def _blank_lines(grid: Grid, used: np.ndarray, body: np.ndarray) -> list[Note]:
    if body[-1] - body[0] + 1 == len(body):
        return []
    lines = grid.lines[np.setdiff1d(np.arange(body[0], body[-1]), used)].tolist()
    return [Note("tables.blank_rows", count=len(lines), lines=lines)] if lines else []


def name_columns(layout: Layout) -> tuple[dict[str, Cells], list[Note]]:
    """Give each column a name of its own. Only a column with neither a name nor a value is left out."""
    pairs = [(tidy(name), cells) for name, cells in zip(layout.names, layout.columns, strict=True)]
    pairs = [(name, cells) for name, cells in pairs if name or cells.filled().any()]
    taken = {name for name, _ in pairs}
    columns: dict[str, Cells] = {}
    invented: dict[str, list[str]] = {"tables.unnamed": [], "tables.renamed": []}
    for position, (written, cells) in enumerate(pairs, 1):
        name = written
        if not written or written in columns:
            name = stem = written or f"column_{position}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem}_{copy}"
            taken.add(name)
            invented["tables.renamed" if written else "tables.unnamed"].append(name)
        columns[name] = cells
    if layout.header == NO_HEADER:
        return columns, []
    return columns, [Note(id, names=names) for id, names in invented.items() if names]
