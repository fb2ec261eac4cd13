"""How large a table may be."""

import math
from contextvars import ContextVar

from mlcore.notes import InputError

MEGABYTE = 2**20
MAX_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 30_000_000
# Titles, header and notes do not count as rows, so a check made before they are found leaves room for them.
MARGIN_ROWS = 200
# The bytes that a table and the work on it may take. A server sets this from its memory limit.
ALLOWANCE: ContextVar[float] = ContextVar("allowance", default=math.inf)


def check_shape(rows: int, columns: int, margin: int = 0) -> None:
    if columns > MAX_COLUMNS + (margin > 0):  # a separator at the end of each line adds an empty column
        raise InputError("tables.too_many_columns", limit=MAX_COLUMNS)
    if rows - margin > MAX_ROWS:
        raise InputError("tables.too_many_rows", limit=MAX_ROWS)
    if (rows - margin) * (columns - (margin > 0)) > MAX_CELLS:
        raise InputError("tables.too_many_cells", limit=MAX_CELLS)


def check_unpacked(size: int, packed: int | None = None) -> None:
    """Real workbooks shrink 5 to 30 times, so a large one that shrank 100 times is refused as well."""
    if size > min(MAX_UNPACKED_BYTES, ALLOWANCE.get()) or (packed is not None and size > max(MAX_BYTES, 100 * packed)):
        raise InputError("tables.unpacks_too_far", megabytes=size // MEGABYTE)
