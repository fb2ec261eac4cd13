"""Writes docs/links.md by opening every screen and listing the controls that it declares."""

import sys

from mlui.frame import course
from mlui.frame.controls import AUTOMATIC, encode
from mlui.frame.samples import SAMPLES
from mlui.text import catalogue
from tests.pages.driver import open_page, views_of

TABLES = ", ".join(f"`{name}`" for name in SAMPLES)
INTRODUCTION = f"""# Links

<!-- Written by `make generated`. -->

A link is a page's address and any of its keys: `/regularization?view=choice&penalty=30&lang=pt`. A key that is
absent, or whose value is not valid, takes its default; a number between two notches of a slider goes to the nearer.
Settings made on an uploaded table never enter a link: `data=upload` asks whoever opens it for their own file.
A number in a link has a decimal point, in either language.

- `lang` is `en` or `pt`. Without it, the browser's language decides.
- `view` chooses a part of the page. The first one listed is the default, but what-if opens a sample on `scenario`.
- `data` is one of {TABLES}, where its task fits.
  A simulated table adds `rows`, `noise` and `seed`.
- `embedded=1` shows only a lesson's view and its main control, [for a frame](lecturer.md#a-chart-in-your-course-site).
- `assignment` opens a student's [homework](homework.md) and, on a lesson with `exercise`, one of its exercises.
  Without it, `meeting` ticks the lessons of one meeting of the course plan, whose links give its values.
- Switches are `0` or `1`, and lists are separated by commas.

The ranges and columns below are those of each view's default table.
"""
MOST_OPTIONS = 7
REVEALING = ("model", "way", "start", "money", "how.price", "filter")  # choices that bring other controls


def describe(key, valid):
    if key.endswith("data"):
        return "a table"
    if isinstance(valid, tuple) and valid[-1] >= 1e6 and valid[0] < 0:
        return "a number"
    numbers = [value for value in valid if not isinstance(value, str | bool)]
    if len(numbers) > 2 or (numbers and isinstance(valid, tuple)):
        return f"{encode(numbers[0])} to {encode(numbers[-1])}" + (f", or `{AUTOMATIC}`" if AUTOMATIC in valid else "")
    return ", ".join(f"`{encode(value)}`" for value in valid[:MOST_OPTIONS]) + " …" * (len(valid) > MOST_OPTIONS)


def controls_of(name, view):
    """The view's controls, with those that appear only after another choice, such as a model's."""
    found = open_page(name, view=view).session_state["run"].controls
    for key, valid in list(found.items()):
        if key in REVEALING and isinstance(valid[0], str | bool):
            for value in valid:
                found = open_page(name, view=view, **{key: value}).session_state["run"].controls | found
    return {key: valid for key, valid in found.items() if key != "view"}


def section(name):
    lines = [f"## `/{'' if name == 'home' else name}`: {catalogue(name)['title']['en']}\n"]
    views, keys = views_of(name), {}
    for view in views:
        for key, valid in controls_of(name, view).items():
            keys.setdefault((key, describe(key, valid)), []).append(view)
    if views != [""]:
        lines.append(f"Views: {', '.join(f'`{view}`' for view in views)}.\n")
    if keys:
        lines += ["| Key | Values | Views |", "| --- | --- | --- |"]
        for (key, values), where in sorted(keys.items()):
            lines.append(f"| `{key}` | {values} | {'all' if where == views else ', '.join(where)} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.stdout.buffer.write("\n".join([INTRODUCTION, *map(section, course.PAGES)]).encode())
