"""Which of a file's first rows holds the column names."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlcore.tables.guess import cell_type
from mlcore.tables.numbers import is_number

TITLE_ROWS = 30
YEAR = re.compile(r"(19|20)\d\d")
RULE = re.compile(r"[-=:+_ ]{3,}|--?")
BRACKETED = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Top:
    """The first rows that are not blank, and their line numbers."""

    rows: list[list[str]]
    lines: np.ndarray

    @cached_property
    def kinds(self) -> list[list[str | None]]:
        return [[cell_type(cell) for cell in row] for row in self.rows]

    @cached_property
    def reach(self) -> int:
        """How many cells a full row fills."""
        counts = [count for count in map(count_filled, self.rows) if count > 1]
        return int(np.quantile(counts or [1], 0.8, method="higher"))

    @cached_property
    def spacing(self) -> int:
        """2 where every other line is blank, which then sets nothing apart."""
        return 2 if (np.diff(self.lines) > 1).all() else 1

    @cached_property
    def wide(self) -> list[int]:
        """The rows that are too full to be a title."""
        return [index for index, row in enumerate(self.rows) if 2 * count_filled(row) > self.reach]

    @cached_property
    def valued(self) -> dict[int, str]:
        """The columns that hold mostly numbers or mostly dates."""
        valued = {}
        for column, kinds in enumerate(zip(*(self.kinds[index] for index in self.wide[1:]), strict=True)):
            counts = Counter(kinds)
            kind = "number" if counts["number"] >= counts["date"] else "date"
            if counts[kind] and counts[kind] >= counts["text"]:
                valued[column] = kind
        return valued

    def first_row(self) -> int:
        """Where the table starts: at the first wide row, unless a better row of names follows it closely."""
        start = self.wide[0]
        for index in self.wide[1:TITLE_ROWS]:
            row, above = self.rows[index], self.rows[start:index]
            if row in above or not self._only_names(index):
                continue
            # A blank corner, as over an index, does not make a header less complete.
            fullest = max(len(set(each) - {""}) + (not each[0] and bool(row[0]) and all(each[1:])) for each in above)
            size = len(set(row) - {""})
            after_gap = self.lines[index] - self.lines[index - 1] > self.spacing and 2 * index < len(self.rows)
            after_gap &= len(above) == 1 or self.reach == 2 or self.opens_table(row, above[-1], above[0])
            remarks = all(each[0].endswith(":") or each[0].startswith("# ") for each in above)
            if size > fullest or (size == fullest and (after_gap or remarks)):
                start = index
        return start

    def opens_table(self, row: list[str], above: list[str], header: list[str]) -> bool:
        """Whether a row after a gap names the columns of another table. One word among numbers may be a slip."""
        words = {row[column] for column in self.valued if cell_type(row[column])}
        if count_filled(row) < 2 or not words or any(cell_type(word) != "text" for word in words):
            return False
        return len(words) > 1 or count_filled(above) == 1 or not words.isdisjoint(header)

    def is_header(self, index: int) -> bool:
        cells, values = self._valued_cells(index)
        if not cells:
            return 2 * len(self._recurring(index)) <= count_filled(self.rows[index]) or len(self.wide) < 3
        return len(values) < len(cells) or self._numbered_names(index)

    def has_values(self, index: int) -> bool:
        return bool(self._valued_cells(index)[1])

    def continues_header(self, index: int) -> bool:
        """Whether the row under the names holds units, more names or a ruled line."""
        row, above = self.rows[index], self.rows[index - 1]
        if all(RULE.fullmatch(cell) for cell in row if cell):
            return True
        if not above[0] and not any(row[1:]) and self.kinds[index][0] == "text":  # where pandas names its index
            return True
        cells, values = self._valued_cells(index)
        labels = [cell for column, cell in enumerate(row) if column not in self.valued and cell_type(cell)]
        if values:  # years under the names of their groups
            return not labels and "" in above and self._numbered_names(index, years_only=True)
        if not cells or any(cell[0].isdigit() for cell in cells):
            return False
        if row[0] in ("", above[0]) and fills_gaps(row, above):  # names under their group, or choices under a question
            return True
        if self._recurring(index):
            return False
        if all(BRACKETED.fullmatch(cell) or is_number(f"1 {cell}") for cell in cells):
            return True
        return len(set(cells)) > (2 if labels else 1)

    def _valued_cells(self, index: int) -> tuple[list[str], list[str]]:
        """A row's cells in the columns of values, and those among them that are such values."""
        row, kinds = self.rows[index], self.kinds[index]
        cells = [row[column] for column in self.valued if kinds[column]]
        return cells, [row[column] for column, kind in self.valued.items() if kinds[column] == kind]

    def _recurring(self, index: int) -> list[int]:
        """The columns in which this row's cell comes again below. A name does not, but a label does."""
        row = self.rows[index]
        below = [other for other in self.rows[index + 1 :] if other != row]
        filled = [column for column, kind in enumerate(self.kinds[index]) if kind]
        return [column for column in filled if any(other[column] == row[column] for other in below)]

    def _only_names(self, index: int) -> bool:
        cells, values = self._valued_cells(index)
        if values:
            return count_filled(self.rows[index]) >= self.reach and self._numbered_names(index, years_only=True)
        return (bool(cells) or not self.valued) and not self._recurring(index)

    def _numbered_names(self, index: int, years_only: bool = False) -> bool:
        """Years, or a series such as 0, 1, 2 or 400, 410, 420, above rows that are nothing of the kind."""

        def years(cells: list[str]) -> bool:
            return bool(cells) and all(map(YEAR.fullmatch, cells)) and (len(set(cells)) > 1 or len(cells) == 1)

        def series(cells: list[str]) -> bool:
            if not cells or not all(re.fullmatch(r"\d+([.,]\d+)?", cell) for cell in cells):
                return False
            steps = np.diff([float(cell.replace(",", ".")) for cell in cells])
            even = len(steps) >= 2 and steps[0] > 0 and np.allclose(steps, steps[0])
            return bool(even or cells == ["0", "1"] or (len(steps) >= 7 and (steps > 0).all()))

        cells = self._valued_cells(index)[1]
        if years_only and (len(cells) < 2 or not years(cells)):
            return False
        below = [self._valued_cells(other)[1] for other in self.wide if index < other <= index + 10]
        patterns = [years] if years_only else [years, series]
        found = any(pattern(cells) and 3 * sum(map(pattern, below)) < len(below) for pattern in patterns)
        return found and len(self._recurring(index)) < count_filled(self.rows[index])


def fills_gaps(row: list[str], above: list[str]) -> bool:
    """Whether a row has names where the one above is blank, or only repeats its neighbour, as merged cells do."""
    return any(
        cell_type(lower) and upper in ("", left) for left, upper, lower in zip(above, above[1:], row[1:], strict=False)
    )


def count_filled(row: list[str]) -> int:
    return len(row) - row.count("")
