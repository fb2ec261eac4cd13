"""Pieces of source code that Python and R share. The user's text enters a script only through `quoted`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from textwrap import wrap
from typing import Any

from mlcore.notes import Note

WIDTH = 100
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


@dataclass(frozen=True)
class Section:
    """A step of a script, and a cell of a notebook."""

    topic: str  # its heading is the message `code.<topic>`
    lines: list[str | Note]  # a note is a comment on the line after it

    def heading(self, language: str) -> str:
        return remark(self.topic).text(language)

    def code(self, language: str) -> str:
        lines, margin = [], ""
        for line in reversed(self.lines):
            if isinstance(line, Note):
                lines.append(comment(line.text(language), margin))
            else:
                lines.append(line)
                margin = line[: len(line) - len(line.lstrip(" "))]
        return "\n".join(reversed(lines))


def remark(topic: str, **values: Any) -> Note:
    """A comment's words. Its values are never the user's."""
    return Note(f"code.{topic}", **values)


def comment(text: str, margin: str = "") -> str:
    return "\n".join(f"{margin}# {line}" for line in wrap(text, WIDTH - len(margin) - 2))


def script(sections: Iterable[Section], language: str) -> str:
    steps = [f"{comment(each.heading(language))}\n{each.code(language)}\n" for each in sections]
    # Python's style sets a function or a class off by two blank lines.
    has_function = ["\ndef " in step or "\nclass " in step for step in steps]
    gaps = ["", *("\n\n" if any(pair) else "\n" for pair in pairwise(has_function))]
    return "".join(gap + step for gap, step in zip(gaps, steps, strict=True))


def quoted(text: str) -> str:
    """A string literal that means the same in Python and in R."""
    letters = (ESCAPES.get(each, each if each.isprintable() else f"\\U{ord(each):08x}") for each in text)
    return f'"{"".join(letters)}"'


def listing(opening: str, items: Iterable[str], closing: str, step: str = "    ") -> str:
    """Items between brackets: on one line where they fit, or else packed into indented lines."""
    items = list(items)
    line = opening + ", ".join(items) + closing
    if len(line) <= WIDTH:
        return line
    margin = opening[: len(opening) - len(opening.lstrip(" "))]
    rows: list[str] = []
    for item in items:
        if rows and len(rows[-1]) + len(item) + 3 <= WIDTH:
            rows[-1] += f", {item}"
        else:
            rows.append(margin + step + item)
    return "\n".join([opening, ",\n".join(rows), margin + closing])


def r_listing(opening: str, items: Iterable[str], closing: str) -> str:
    """The same with R's indent."""
    return listing(opening, items, closing, step="  ")


def r_literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return quoted(value) if isinstance(value, str) else repr(value)


def unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name
