"""The cells of a file, before any of them has a meaning."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import Note

# A float holds every whole number of 15 digits, but not every one of 16.
LARGEST_EXACT = 1e15
INVISIBLE = "\0\u200b\u2060\ufeff"
PADDING = " \t\r\n\v\f\x1a\u00a0\u2007\u2009\u202f\u3000" + INVISIBLE


@dataclass(frozen=True)
class Cells:
    """One column. What a workbook or Parquet stores as a number has no spelling to doubt, so it is kept apart."""

    text: pa.Array  # null where the cell is blank or a stored number
    numbers: np.ndarray | None = None  # NaN where the cell is not a stored number
    original: pa.Array | np.ndarray | None = None  # the cells just as the file holds them

    @classmethod
    def of(cls, text: pa.Array) -> "Cells":
        return cls(trimmed(text), original=text)

    def take(self, rows: np.ndarray) -> "Cells":
        """The cells of some rows, which are given in rising order."""
        unbroken = len(rows) > 0 and rows[-1] - rows[0] == len(rows) - 1
        part = slice(rows[0], rows[-1] + 1) if unbroken else None

        def taken(values: Any) -> Any:
            if values is None:
                return None
            return values[part] if part else values.take(rows)

        numbers = taken(self.numbers)
        if numbers is not None and np.isnan(numbers).all():
            numbers = None
        return Cells(taken(self.text), numbers, taken(self.original))

    def as_given(self) -> pd.Series:
        if isinstance(self.original, pa.Array):
            return pd.Series(self.original, dtype=pd.ArrowDtype(self.original.type))
        return pd.Series(self.original, dtype=object)

    def filled(self) -> np.ndarray:
        written = flags(self.text.is_valid()) if self.text.null_count else np.ones(len(self.text), bool)
        return written if self.numbers is None else written | ~np.isnan(self.numbers)

    def spelled(self) -> pa.Array:
        """Every cell as text, with whole numbers written in full."""
        if self.numbers is None:
            return self.text
        whole = (np.abs(self.numbers) < 2.0**63) & (self.numbers == np.trunc(self.numbers))
        integers = pa.array(np.where(whole, self.numbers, 0).astype(np.int64), mask=~whole)
        fractions = pa.array(self.numbers, mask=whole | np.isnan(self.numbers))
        return pc.coalesce(self.text, integers.cast(pa.string()), fractions.cast(pa.string()))


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    lines: np.ndarray  # each row's number, as an editor or a spreadsheet shows it
    notes: tuple[Note, ...] = ()
    separator: str | None = None
    widths: np.ndarray | None = None  # the count of fields on each line, of a text file
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None

    def rows(self, rows: np.ndarray) -> list[list[str]]:
        """A few rows as text, with "" for a blank."""
        columns = [column.take(rows).spelled().to_pylist() for column in self.columns]
        return [[cell or "" for cell in row] for row in zip(*columns, strict=True)]


def flags(mask: pa.Array) -> np.ndarray:
    return (mask.fill_null(False) if mask.null_count else mask).to_numpy(zero_copy_only=False)


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(text, pattern))


def as_floats(digits: pa.Array) -> np.ndarray:
    """What a pattern's group captured: 0 where the group was empty, and NaN where the pattern did not match."""
    return pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)


def blank_out(text: pa.Array, mask: np.ndarray) -> pa.Array:
    """Null in place of some cells. Unlike `if_else`, `take` leaves none of their bytes behind."""
    return text.take(pa.array(np.arange(len(text), dtype=np.int32), mask=mask)) if mask.any() else text


def raw_bytes(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all cells end to end, and where each cell ends: far quicker to search than cell by cell."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds[1:] - bounds[0]


def trimmed(text: pa.Array) -> pa.Array:
    """Cells without their outer spaces, and null where nothing else is left."""
    data, ends = raw_bytes(text)
    if data.view(np.int8).min(initial=127) <= ord(" "):  # bytes past ASCII are negative here
        text = pc.utf8_trim(text, PADDING)
        ends = raw_bytes(text)[1]
    written = np.diff(ends, prepend=np.int32(0)) > 0
    return text if written.all() else pc.if_else(written, text, pa.scalar(None, pa.string()))


def tidy(text: str) -> str:
    """Text as it looks: accents joined to their letters, single spaces, nothing invisible."""
    return " ".join(re.sub(f"[{INVISIBLE}]", "", unicodedata.normalize("NFC", text)).split())


def caption(row: Iterable[str]) -> str:
    """A row's words, to quote in a note."""
    return tidy(" ".join(row))
