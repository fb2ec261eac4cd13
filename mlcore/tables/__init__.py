"""A user's file -> a typed table with notes.

`delimited`, `workbooks` and `parquet` turn bytes into a `Grid` of cells, `layout` finds the table in the grid,
and `columns` gives each column its type.
"""

from mlcore.tables.columns import COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS
from mlcore.tables.delimited import ENCODINGS
from mlcore.tables.labels import label_key
from mlcore.tables.layout import NO_HEADER
from mlcore.tables.table import Table, read_table

__all__ = ["COLUMN_TYPES", "DATE_ORDERS", "DECIMAL_MARKS", "ENCODINGS", "NO_HEADER", "Table", "label_key", "read_table"]
