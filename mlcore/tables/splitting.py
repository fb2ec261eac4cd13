"""Text -> cells, by pyarrow's parser."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mlcore.notes import InputError
from mlcore.tables import limits

NO_SEPARATOR = "\x1f"  # cuts nothing, so the file has one column
MOST_PARSED_COLUMNS = 50_000


def split_cells(data: bytes, separator: str, width: int) -> tuple[list[pa.Array], np.ndarray]:
    """The columns, and how many cells each row has. Most rows should have `width`."""
    data = _without_padding(data, separator)
    # The parser takes one width at a time, so rows of any other are set aside for a turn of their own.
    texts: dict[int, list[str]] = defaultdict(list)
    places: dict[int, list[int]] = defaultdict(list)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        texts[row.actual_columns].append(row.text)
        places[row.actual_columns].append(row.number - 1)
        return "skip"

    def parse(text: bytes, count: int) -> pa.Table:
        names = [str(index) for index in range(count)]
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    table = parse(data, width)
    widths = np.full(len(table) + sum(map(len, places.values())), width)
    if places:
        limits.check_shape(0, max(places), limits.MARGIN_ROWS)
        if sum(places) > MOST_PARSED_COLUMNS:  # rows of hundreds of different widths
            raise InputError("tables.not_a_table")
        limits.check_unpacked(4 * len(widths) * max(places))
        for count, rows in places.items():
            widths[rows] = count
        order = np.concatenate([np.flatnonzero(widths == width), *places.values()])
        others = [parse("\n".join(lines).encode() + b"\n", count) for count, lines in list(texts.items())]
        table = pa.concat_tables([table, *others], promote_options="default").take(np.argsort(order))
    return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns], widths


def split_lines(lines: list[str], separator: str) -> list[list[str]]:
    """A few lines as lists of cells."""
    if not lines:
        return []
    width = min(lines[-1].count(separator) + 1, limits.MAX_COLUMNS)
    columns, widths = split_cells("\n".join(lines).encode() + b"\n", separator, width)
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [[cell.lstrip(" ") for cell in row[:count]] for row, count in zip(rows, widths, strict=True)]


def _without_padding(data: bytes, separator: str) -> bytes:
    """Drop the spaces that line up columns, and what hides a cell's opening quote: a space, or the = of ="007"."""
    if separator == " ":
        return re.sub(rb"(?m)^ | $", b"", re.sub(rb"[ \t]+", b" ", data))
    start = rb"(?m)(^|" + re.escape(separator.encode()) + rb")"
    if b'"' in data and re.search(start + rb'[ =]+"', data[: limits.MEGABYTE // 10]):
        return re.sub(start + rb' *=?("(?:[^"]|"")*+")', rb"\1\2", data)
    return data
