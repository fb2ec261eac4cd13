"""Measure a zipped workbook's sheets without loading them.

The workbook library fills the whole rectangle between a sheet's first and last cell, so one far-away cell in a
tiny file can cost gigabytes. These scans stream the XML and keep only counts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

from mlcore.notes import InputError
from mlcore.progress import checkpoint
from mlcore.tables import limits

SMALL_AREA = 2_000_000
# A cell with no value closes itself, as in <c r="B2" s="1"/>, and takes no memory.
CELL_COLUMN = re.compile(rb"""r=["']([A-Za-z]+)\d+["'][^>/]*+>(?!</c>)""")
CELL_ROW = re.compile(rb"""r=["'][A-Za-z]+(\d{1,10})["'][^>/]*+>(?!</c>)""")

# A program that writes formulas but cannot calculate them leaves the result out, or puts 0 for every one.
NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
FORMULA = re.compile(rb"<f\b[^>]*(?:/>|>[^<]*</f>)<v>([^<]*)")


@dataclass(frozen=True)
class Extent:
    rows: int
    columns: int
    cells: int  # those that hold a value
    merged: bool = False
    unsaved: int = 0  # formulas without a result

    def check(self) -> None:
        if self.rows * self.columns > max(SMALL_AREA, 50 * self.cells) or (
            self.rows > max(limits.MAX_ROWS, 50 * self.cells) or self.columns > max(limits.MAX_COLUMNS, self.cells)
        ):
            raise InputError("tables.far_cell", row=self.rows, column=self.columns)
        limits.check_shape(self.rows, self.columns, limits.MARGIN_ROWS)


def _blocks(archive: ZipFile, path: str, boundary: bytes) -> Iterator[bytes]:
    """A part of the archive, in pieces that end at a boundary."""
    rest = b""
    with archive.open(path) as part:
        while block := part.read(limits.MEGABYTE):
            checkpoint()
            head, found, rest = (rest + block).rpartition(boundary)
            if len(rest) > 16 * limits.MEGABYTE:  # no row is that long
                raise InputError("tables.damaged")
            yield head + found
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper()[:5])))


def xlsx_extents(archive: ZipFile) -> dict[str, Extent]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    lengths = _shared_lengths(archive)
    extents = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next(targets.get(value) for key, value in sheet.attrib.items() if key.endswith("}id"))
        if target:
            path = target[1:] if target.startswith("/") else f"xl/{target}"
            extents[sheet.attrib["name"]] = _xlsx_extent(archive, path, lengths)
    return extents


def _shared_lengths(archive: ZipFile) -> np.ndarray:
    """The size of each shared string. Every cell that points to one gets its own copy."""
    path = "xl/sharedStrings.xml"
    blocks = _blocks(archive, path, b"</si>") if path in archive.namelist() else ()
    sizes = [np.fromiter(map(len, block.split(b"</si>")[:-1]), np.int32) for block in blocks]
    return np.concatenate([*sizes, [0]])


def _xlsx_extent(archive: ZipFile, path: str, lengths: np.ndarray) -> Extent:
    rows = columns = cells = copied = unsaved = zeros = results = 0
    merged, long_strings = False, lengths.max() > 200
    for block in _blocks(archive, path, b"row>"):
        # Formatting alone can stretch the declared size, so it counts only if the part is large enough to fill it.
        if not cells and (declared := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', block[:4096])):
            height, width = int(declared[2]), _column_number(declared[1])
            too_large = height > limits.MAX_ROWS + limits.MARGIN_ROWS or height * width > 1.1 * limits.MAX_CELLS
            if too_large and archive.getinfo(path).file_size > 25 * height * width:
                return Extent(height, width, height * width)
        if letters := CELL_COLUMN.findall(block):
            cells += len(letters)
            columns = max(columns, *map(_column_number, set(letters)))
            rows = max(rows, *map(int, set(CELL_ROW.findall(block))), 0)
        elif b"v>" in block or b"is>" in block:  # a writer may leave the addresses out
            for row in re.findall(rb"(?s)row(?: [^>]*)?>.*?row>", block):
                numbered = re.match(rb'[^>]* r="(\d{1,10})"', row)
                rows = max(rows, int(numbered[1])) if numbered else rows + 1
                columns = max(columns, len(re.findall(rb"[<:]c[ />]", row)) - row.count(b":c>") // 2)
                cells += (row.count(b"v>") + row.count(b"is>")) // 2
        if long_strings:
            used = np.fromiter(map(int, re.findall(rb't="s"[^>]*><v>(\d{1,9})<', block)), np.int64)
            copied += int(lengths.take(used, mode="clip").sum())
            limits.check_unpacked(copied)
        if b"<f" in block:
            saved = FORMULA.findall(block)
            unsaved += len(NO_RESULT.findall(block))
            zeros += saved.count(b"0")
            results += len(saved)
        merged = merged or b"mergeCell " in block
        if rows > 2 * limits.MAX_ROWS or cells > 1.1 * limits.MAX_CELLS:
            break
    return Extent(rows, columns, cells, merged, unsaved + (zeros if zeros == results > 1 else 0))


def check_ods(archive: ZipFile) -> None:
    """All sheets of an ODS file load at once, and one tag can stand for a million equal rows or cells."""
    area = row = rows = columns = cells = text = 0
    for block in _blocks(archive, "content.xml", b"</table:table-row>"):
        for piece in re.split(rb"(?=<table:table(?:-row)?[ >])", block):
            if piece.startswith((b"<table:table ", b"<table:table>")):
                area += rows * columns
                row = rows = columns = cells = 0
            elif piece.startswith(b"<table:table-row"):
                repeated = re.match(rb'[^>]*number-rows-repeated="(\d+)"', piece)
                height = int(repeated[1]) if repeated else 1
                row += height
                if (last := piece.rfind(b"office:value-type=")) >= 0:
                    used = piece[: piece.find(b">", last)]
                    repeats = [int(count) - 1 for count in re.findall(rb'number-columns-repeated="(\d+)"', used)]
                    width = used.count(b"<table:table-cell") + used.count(b"<table:covered-") + sum(repeats)
                    rows, columns = row, max(columns, width)
                    blanks = re.findall(rb'<(?![^>]*office:value-type)[^>]*number-columns-repeated="(\d+)"', used)
                    cells += height * (width - sum(map(int, blanks)))
                    longest = max(map(len, re.findall(rb"<text:p>([^<]*)", piece)), default=0) if repeats else 0
                    text += height * (len(piece) + sum(repeats) * longest)
                    Extent(rows, columns, cells).check()
        limits.check_unpacked(text)
        if area + rows * columns > 1.1 * limits.MAX_CELLS:
            raise InputError("tables.too_many_cells", limit=limits.MAX_CELLS)
