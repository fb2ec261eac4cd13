"""Frames as bytes for the browser. Each distinct column is written once, and numbers keep all their digits.

The format, gzipped: four bytes for the length of a JSON header, the header, and then the numbers. The header's
`frames` give each field as a place in `columns`. A column is a list, or says where its numbers lie: the first
byte of each, then the second, and so on, since the like bytes of a smooth curve compress far better side by side.
"""

import gzip
import json
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from mlui.state import Frame


class Columns:
    def __init__(self) -> None:
        self.places: dict[Hashable, int] = {}
        self.entries: list[Any] = []
        self.numbers = bytearray()

    def add(self, values: Any) -> int:
        """The column's place among the entries."""
        array = np.asarray(values)
        if array.dtype.kind not in "fiu":
            items = array.tolist()
            content: Hashable = tuple(items)
            if content not in self.places:
                self.entries.append([None if item != item else item for item in items])  # JSON has no NaN
        else:
            width = 4 if array.dtype == np.float32 else 8
            written = array.astype(f"<f{width}").view(np.uint8).reshape(-1, width).T.tobytes()
            content = width, written
            if content not in self.places:
                self.entries.append({"width": width, "start": len(self.numbers), "count": len(array)})
                self.numbers += written
        return self.places.setdefault(content, len(self.entries) - 1)


def pack(key: str, frames: Mapping[int, Frame]) -> bytes:
    """`frames` by their places along a slider, under the `key` by which charts will ask for them."""
    columns = Columns()
    listed = {}
    for place, frame in frames.items():
        charts = {
            chart: {
                name: {field: columns.add(values) for field, values in data.items()} for name, data in datasets.items()
            }
            for chart, datasets in frame.charts.items()
        }
        listed[place] = {"charts": charts, "figures": frame.figures}
    header = json.dumps({"key": key, "frames": listed, "columns": columns.entries}, separators=(",", ":")).encode()
    return gzip.compress(len(header).to_bytes(4, "little") + header + columns.numbers, compresslevel=3, mtime=0)
