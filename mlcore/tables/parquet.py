"""Parquet -> names and columns of cells. The file says where its table is, so there is no layout to find."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.notes import InputError, Note
from mlcore.tables import limits
from mlcore.tables.grid import LARGEST_EXACT, Cells, trimmed

PARQUET = b"PAR1"
SPELLED_BYTES = 26  # a moment or a decimal is read through its text


def read_parquet(data: bytes) -> tuple[list[str], list[Cells], list[Note]]:
    try:
        rows, schema = _checked_shape(data)
        names = [field.name for field in schema if _is_flat(field.type)]
        if not names or not rows:
            raise InputError("tables.no_rows")
        # Text stays a dictionary until its full size is known.
        file = _open(data, names)
        table = file.read(list(dict.fromkeys(names)), use_threads=False)
        limits.check_unpacked(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks))
        columns = [replace(_cells(column), original=column.combine_chunks()) for column in table.columns]
    except (pa.ArrowException, OSError):
        raise InputError("tables.damaged") from None
    nested = [field.name for field in schema if not _is_flat(field.type)]
    notes = [Note("tables.nested", columns=nested)] if nested else []
    durations = [field.name for field in schema if pa.types.is_duration(field.type)]
    if durations:
        notes.append(Note("tables.durations", columns=durations))
    return ["" if name.startswith("__index_level_") else name for name in table.column_names], columns, notes


def measure_parquet(data: bytes) -> tuple[int, int, int]:
    """The rows, the columns and the bytes of text, found without ever holding the table."""
    try:
        rows, schema = _checked_shape(data)
        flat = [field for field in schema if _is_flat(field.type)]
        names = [field.name for field in flat if not pa.types.is_primitive(field.type)]
        file = _open(data, names)
        batches = (batch for name in names for batch in file.iter_batches(columns=[name], use_threads=False))
        text = sum(_text_size(column) for batch in batches for column in batch.columns)
    except (pa.ArrowException, OSError):
        raise InputError("tables.damaged") from None
    spelled = sum(pa.types.is_temporal(field.type) or pa.types.is_decimal(field.type) for field in flat)
    return rows, len(flat), text + SPELLED_BYTES * spelled * rows


def _open(data: bytes, as_dictionaries: list[str] | None = None) -> Any:
    import pyarrow.parquet  # slow to import, and few visitors need it

    return pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=as_dictionaries)


def _checked_shape(data: bytes) -> tuple[int, pa.Schema]:
    """The rows and the columns that the file declares, if they are within the limits."""
    file = _open(data)
    metadata, schema = file.metadata, file.schema_arrow
    limits.check_shape(metadata.num_rows, len(schema))
    limits.check_unpacked(sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)))
    return metadata.num_rows, schema


def _is_flat(kind: pa.DataType) -> bool:
    binary = pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)
    return not (binary or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def _text_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary.cast(pa.string())).take(chunk.indices)).as_py() or 0


def _cells(column: pa.ChunkedArray) -> Cells:
    kind = column.type
    if pa.types.is_duration(kind):
        return Cells(pa.nulls(len(column), pa.string()), column.to_numpy() / np.timedelta64(1, "h"))
    if pa.types.is_boolean(kind):
        column = pc.if_else(column, "True", "False")
    elif pa.types.is_timestamp(kind) and kind.tz:
        column = pc.local_timestamp(column)
    elif pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        exact = column.cast(pa.string()) if pa.types.is_decimal(kind) else column
        numbers = exact.cast(pa.float64(), safe=False).to_numpy()
        if pa.types.is_floating(kind) or not (np.abs(numbers) >= LARGEST_EXACT).any():
            return Cells(pa.nulls(len(column), pa.string()), numbers)
    return Cells(trimmed(column.cast(pa.string()).combine_chunks()))
