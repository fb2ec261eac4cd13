"""Find the table in a grid: its names and its rows of data."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.footer import without_footer
from mlcore.tables.grid import Cells, Grid, caption, flags, tidy
from mlcore.tables.header import Top, count_filled, fills_gaps

NO_HEADER = 0
TOP_ROWS = 70
HEADER_ROWS = 3
MOST_GAPS = 40


@dataclass(frozen=True)
class Layout:
    names: list[str]  # as written: some may be blank or repeated
    columns: list[Cells]
    lines: np.ndarray
    header: int | None
    notes: list[Note]


def find_layout(grid: Grid, header: int | None, all_rows: bool) -> Layout:
    used = _used_rows(grid)
    limits.check_shape(len(used), len(grid.columns), limits.MARGIN_ROWS)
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
    notes += _notes_on_rows_above(grid, top, used[: skipped + start], start)
    if has_header:
        above = grid.rows(used[max(0, skipped + start - 1) : skipped + start])
        names, first = _names(top, start, above, 1 if header and all_rows else HEADER_ROWS, notes)
    if header is None and (not has_header or top.has_values(start)):
        id = "tables.check.numeric_header" if has_header else "tables.check.no_header"
        notes.append(Note(id, line=int(top.lines[start])))
    body = used[skipped + first :]
    if has_header and top.reach > 1:
        body = _without_repeats(grid, body, top.rows[:first], notes)
    if not all_rows and top.reach > 1:
        first_table = _without_next_table(grid, top, top.rows[start], body, notes)
        if len(first_table) < len(body):
            window = window[window <= first_table[-1]]
            top = Top(top.rows[: len(window)], top.lines[: len(window)])
        body = without_footer(grid, top, first_table, notes)
    if not len(body):
        raise InputError("tables.no_rows")
    _check_widths(grid, body, window[start] if has_header else None, notes)
    notes += _blank_lines(grid, used, body)
    columns = [column.take(body) for column in grid.columns]
    return Layout(names, columns, grid.lines[body], int(top.lines[start]) if has_header else NO_HEADER, notes)


def _used_rows(grid: Grid) -> np.ndarray:
    filled = np.zeros(len(grid.lines), bool)
    for column in grid.columns:
        filled |= column.filled()
        if filled.all():
            break
    if not filled.any():
        raise InputError("tables.empty")
    return np.flatnonzero(filled)


def _notes_on_rows_above(grid: Grid, top: Top, above: np.ndarray, start: int) -> list[Note]:
    """The rows before the table are titles, unless they look like a table of their own."""
    notes = []
    if len(above):
        lines = grid.lines[above].tolist()
        notes.append(Note("tables.titles", count=len(lines), lines=lines, text=caption(grid.rows(above[:1])[0])))
    earlier = [index for index in top.wide if index < start]
    if len(earlier) > 2 and any(map(top.has_values, earlier)):
        notes.append(Note("tables.check.table_above", line=int(top.lines[earlier[0]])))
    return notes


def _names(top: Top, start: int, above: list[list[str]], most: int, notes: list[Note]) -> tuple[list[str], int]:
    """The names, and the first row of data. In a header of several rows, a name may stand in any of them."""
    levels = [row for row in above if count_filled(row) > 1] + [top.rows[start]]
    first = start + 1
    while first < min(len(top.rows) - 1, start + most) and top.continues_header(first):
        names, below = levels[-1], top.rows[first]
        notes.append(Note("tables.check.second_header", line=int(top.lines[first]), text=caption(below)))
        first += 1
        if fills_gaps(below, names):  # a name that stands over one column alone needs no second
            groups = _spread(names)
            levels.append(
                [
                    cell if groups.count(group) > 1 or not group else ""
                    for cell, group in zip(below, groups, strict=True)
                ]
            )
        elif not any(below[1:]) and below[0][0].isalpha():
            levels[-1] = [names[0] or below[0], *names[1:]]
    # A group's name tells apart the names that come in several groups, and stands in for one that is missing.
    names = list(levels.pop())
    for level in reversed(levels):
        counts = Counter(names)
        for index, (name, group) in enumerate(zip(names, _spread(level), strict=True)):
            if not name or counts[name] > 1:
                names[index] = f"{group} {name}".strip() if name else level[index]
    return names, first


def _spread(groups: list[str]) -> list[str]:
    """A group's name is written once, over its first column."""
    spread = list(groups)
    for index in range(1, len(spread)):
        spread[index] = spread[index] or spread[index - 1]
    return spread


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
    # A lone cell between a gap and a copy of the header is that block's title.
    titles = np.flatnonzero(repeated[2:] & (np.diff(body[:-1]) > 1)) + 1
    repeated[titles] |= np.sum([cells.take(body[titles]).filled() for cells in grid.columns], axis=0) == 1
    lines = grid.lines[body[repeated]].tolist()
    notes.append(Note("tables.repeated_header", count=len(lines), lines=lines))
    return body[~repeated]


def _without_next_table(grid: Grid, top: Top, header: list[str], body: np.ndarray, notes: list[Note]) -> np.ndarray:
    """The rows before a gap that is followed by other column names, with or without titles of their own."""
    for gap in np.flatnonzero(np.diff(body[:-1]) > top.spacing)[:MOST_GAPS] + 1:
        rows = grid.rows(body[gap - 1 : gap + HEADER_ROWS + 1])
        at = next((index for index in range(1, len(rows) - 1) if count_filled(rows[index]) > 1), None)
        if at and top.opens_table(rows[at], rows[at - 1], header) and set(rows[at]) & set(rows[at + 1]) <= {""}:
            line = int(grid.lines[body[gap - 1 + at]])
            notes.append(Note("tables.check.table_below", first=int(grid.lines[body[gap]]), line=line))
            return body[:gap]
    return body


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


def name_columns(layout: Layout) -> tuple[dict[str, Cells], list[str], list[Note]]:
    """The columns under names of their own, and the names as written. One with no name and no value is left out."""
    pairs = [(tidy(name), cells) for name, cells in zip(layout.names, layout.columns, strict=True)]
    places = [place for place, (name, cells) in enumerate(pairs) if name or cells.filled().any()]
    pairs = [pairs[place] for place in places]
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
    notes = [Note(id, names=names) for id, names in invented.items() if names and layout.header != NO_HEADER]
    after_gaps = [name for name, step in zip(list(columns)[1:], np.diff(places), strict=True) if step > 1]
    if after_gaps:
        notes.append(Note("tables.check.side_by_side", names=after_gaps))
    return columns, [layout.names[place] for place in places], notes
