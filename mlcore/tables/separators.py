"""What separates the fields of a text file, judged from its first lines."""

import re
from collections import Counter

from mlcore.tables.numbers import is_number
from mlcore.tables.splitting import NO_SEPARATOR, split_lines

SEPARATORS = "\t;|,"  # the comma comes last, because it also stands inside numbers and sentences


def usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest count of fields among the lines that have several, and how many lines have it."""
    counts = Counter(len(row) for row in rows if len(row) > 1)
    return max(counts.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _first_cells(lines: list[str], separator: str) -> list[list[str]]:
    """A trial of a separator. The wrong one may cut a long text into thousands of cells, so it stops at a hundred."""
    if not any(separator in line for line in lines):
        return []
    return split_lines([separator.join(line.split(separator, 100)[:100]) for line in lines], separator)


def find_separator(lines: list[str]) -> str:
    """The character that cuts most lines into the same number of fields."""
    if declared := re.fullmatch(r'"?sep=([\t;|,:~^ ])"?[\t;|,]*', lines[0] if lines else "", re.I):
        return declared[1]
    splits = {each: _first_cells(lines, each) for each in SEPARATORS}
    even = {separator: usual_width(rows)[1] for separator, rows in splits.items()}
    best = max(SEPARATORS, key=lambda separator: even[separator])
    if best == ";" and lines[0].endswith(",") and even[","] == len(lines):
        return ","  # a spreadsheet padded the lines with commas, and `split_again` joins what it cut
    if best == ",":
        # Decimal commas can cut the data evenly, but they leave the header whole.
        for rival in SEPARATORS[:-1]:
            cut = [line for line in lines if rival in line]
            if 2 * len(cut) > even[","] and any("," not in line for line in cut):
                return rival
    if best == "\t" and lines and all(re.search(r"\d  +[-\d.]+  +[-\d]", line) for line in lines[1:] or [""]):
        return " "  # numbers lined up with spaces, and a tab here and there
    if lines and best not in lines[0]:
        if all(is_number(line.strip()) or "," not in line for line in lines[1:]) and best == ",":
            return NO_SEPARATOR
        words = _first_cells([" ".join(line.split()) for line in lines], " ")
        width, count = usual_width(words)
        if count >= max(2, len(words) - 1) and len(words[0]) >= max(2, width - 1) and any(map(is_number, words[-1])):
            return " "
    # Titles may outnumber the rows of a small table, but a stray comma does not cut a list of names.
    bare = sum(bool(re.search(rf"[{best}]\S", line)) for line in lines)
    return best if bare >= 3 or (even[best] and even[best] >= min(len(splits[best]) / 4, 10)) else NO_SEPARATOR


def lacks_first_name(lines: list[str], rows: list[list[str]], separator: str) -> bool:
    """R and pandas print row names as a first column that has no place in the header."""
    header, *below = rows
    if len(header) < 2 or not below or not any(map(is_number, below[0])):
        return False
    if any(len(row) != len(header) + 1 for row in below) or not any(row[-1] for row in below):
        return False
    names = [row[0] for row in below]
    if separator != "," or lines[0].startswith('"'):
        return separator == " " or len(set(names)) == len(names)
    # A comma in each row's number, or in "Silva, Ana", would also make one cell too many.
    if len(set(names)) < len(names) or ", " in lines[1]:
        return False
    counts_rows = names == [str(number + 1) for number in range(len(names))] and header[0].lower() != "id"
    return counts_rows or not all(re.search(r",-?\d+,\d+(,|$)", line) for line in lines[1:]) or "." in lines[1]


def is_prose(lines: list[str], rows: list[list[str]], separator: str) -> bool:
    """Sentences: several words to a cell, hardly a number, and a space after each comma or semicolon."""
    cells = [cell for row in rows for cell in row if cell.strip()]
    if not cells:
        return True
    bare = sum(bool(re.search(r"[,;]\S", line)) for line in lines)
    if separator not in (",", ";", NO_SEPARATOR) or 2 * bare >= len(lines):
        return False
    return sum(len(cell.split()) for cell in cells) >= 3 * len(cells) and 10 * sum(map(is_number, cells)) < len(cells)
