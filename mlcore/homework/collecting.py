"""Find the hand-ins in what a lecturer drops in: files, a zip of them, a form's spreadsheet or pasted text."""

import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from mlcore.homework.codes import HAND_IN, HandIn
from mlcore.notes import InputError, Note
from mlcore.tables.delimited import read_delimited
from mlcore.tables.grid import Grid
from mlcore.tables.limits import MEGABYTE
from mlcore.tables.workbooks import COMPOUND_FILE, ZIP, read_workbook

MOST_BYTES = 20 * MEGABYTE  # of one file, and of all that a zip unpacks to
MOST_ENTRIES = 2000  # files in a zip, rows in a spreadsheet, and hand-ins in all
DEEPEST_ZIP = 2  # a course site's zip may hold a student's own
WORD_TEXT = "word/document.xml"
WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
TAG = re.compile(r"</?[A-Za-z][^<>]*>")
UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Source:
    file: str
    row: int | None = None


@dataclass(frozen=True)
class Entry:
    """A hand-in, or why none could be read, and where."""

    source: Source
    content: HandIn | Note


class TooLarge(Exception):
    """Ends the reading of a whole file, however deep inside it the limit was passed."""


@dataclass
class Allowance:
    """What one dropped file may still unpack to."""

    size: int = MOST_BYTES
    entries: int = MOST_ENTRIES

    def spend(self, size: int = 0, entries: int = 0) -> None:
        self.size -= size
        self.entries -= entries
        if self.size < 0 or self.entries < 0:
            raise TooLarge


def collect(files: Iterable[tuple[str, bytes]], held: int = 0) -> list[Entry]:
    """Read each file on its own, so that a bad one loses none of the others.

    Args:
        files: Each one's name and content.
        held: How many entries the caller already has, which count towards the limit.

    Returns:
        An entry for each hand-in, and for each file or row without a readable one.

    >>> code = HandIn("ABC", "Ana", "12", 0, (0.5,)).code
    >>> [entry.content.name for entry in collect([("a.html", f"<p>Mine: {code}</p>".encode())])]
    ['Ana']
    """
    entries: list[Entry] = []
    for name, data in files:
        allowance = Allowance(entries=MOST_ENTRIES - held - len(entries))
        found = []
        try:
            if len(data) > MOST_BYTES:
                raise TooLarge
            for entry in in_file(name, data, allowance, 0):
                allowance.spend(entries=1)
                found.append(entry)
        except TooLarge:
            refusal = Note("homework.too_large", megabytes=MOST_BYTES // MEGABYTE, entries=MOST_ENTRIES)
            found = [Entry(Source(name), refusal)]
        entries += found
    return entries


def in_file(name: str, data: bytes, allowance: Allowance, depth: int) -> Iterator[Entry]:
    try:
        if data.startswith(ZIP):
            yield from in_zip(name, data, allowance, depth)
        elif data.startswith(COMPOUND_FILE):
            yield from in_workbook(name, data)
        elif name.lower().endswith((".csv", ".tsv")):
            yield from in_grid(name, read_delimited(data, None))
        else:  # a code is ASCII, so this reads it in UTF-16 and in any one-byte encoding
            yield from in_text(Source(name), data.replace(b"\0", b"").decode("utf-8", "replace"))
    except InputError as error:
        yield Entry(Source(name), error.note)
    except UNPACKING_ERRORS:
        yield Entry(Source(name), Note("homework.unreadable"))


def in_zip(name: str, data: bytes, allowance: Allowance, depth: int) -> Iterator[Entry]:
    """Workbooks and Word documents are zips too."""
    if data.count(b"PK\1\2") > 2 * MOST_ENTRIES:  # listing them would itself be slow
        raise TooLarge
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if is_someones_file(member)]
        allowance.spend(size=sum(member.file_size for member in archive.infolist()))
        names = set(archive.namelist())
        if names & WORKBOOK_PARTS:
            yield from in_workbook(name, data)
        elif WORD_TEXT in names:
            yield from in_text(Source(name), unpack(archive, archive.getinfo(WORD_TEXT)).decode("utf-8", "replace"))
        elif depth >= DEEPEST_ZIP or not members:
            yield Entry(Source(name), Note("homework.no_code"))
        else:
            for member in members:
                path = f"{name}/{member.filename}"
                try:
                    content = unpack(archive, member)
                except UNPACKING_ERRORS:
                    yield Entry(Source(path), Note("homework.unreadable"))
                else:
                    yield from in_file(path, content, allowance, depth + 1)


def is_someones_file(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    return not member.filename.endswith("/") and not path.name.startswith(".") and "__MACOSX" not in path.parts


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that the zip declares. Other methods than these two would ignore that bound."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        return file.read(member.file_size)


def in_workbook(name: str, data: bytes) -> Iterator[Entry]:
    first = read_workbook(data, None, False)
    for sheet in first.sheets:
        place = f"{name}/{sheet}" if len(first.sheets) > 1 else name
        try:
            yield from in_grid(place, first if sheet == first.sheet else read_workbook(data, sheet, False))
        except InputError as error:
            if error.id != "tables.empty_sheet":
                yield Entry(Source(place), error.note)


def in_grid(name: str, grid: Grid) -> Iterator[Entry]:
    """The code may be in any column. The first row needs none, since it is usually the header."""
    if len(grid.lines) > MOST_ENTRIES + 1:
        raise TooLarge
    rows = grid.rows(grid.lines.argsort())
    texts = {int(line): "|".join(cells) for line, cells in zip(sorted(grid.lines), rows, strict=True) if any(cells)}
    if not any(map(HAND_IN.search, texts.values())):
        yield Entry(Source(name), Note("homework.no_code"))
        return
    for position, (line, text) in enumerate(texts.items()):
        if position > 0 or HAND_IN.search(text):
            yield from in_text(Source(name, line), text)


def in_text(source: Source, text: str) -> Iterator[Entry]:
    # Word processors and web pages put tags, soft hyphens and spaces of their own inside a long word.
    cleaned = re.sub("[\u00a0\u00ad\u200b]", "", html.unescape(TAG.sub("", text)))
    # A code that was cut short must not swallow the start of the next.
    parts = re.finditer(r"(?is)MLX\d{1,4}-.*?(?=MLX\d{1,4}-|\Z)", cleaned)
    is_empty = True
    for part in parts:
        is_empty = False
        try:
            yield Entry(source, HandIn.from_code(part[0]))
        except InputError as error:
            yield Entry(source, error.note)
    if is_empty:
        yield Entry(source, Note("homework.no_code"))
