"""The homework's sentences and tables. They name their language, since lessons and downloads need them too."""

import re
from numbers import Real
from typing import Any

from mlcore.homework.cases import Case, Exercise
from mlcore.wording import Phrase, fill, format_number
from mlui.text import catalogue

OPERATOR = re.compile(" ([=+−×/<>]) ")


def words(key: str, language: str, /, **values: Any) -> Phrase:
    """One of our sentences. Never pass it a student's text: nothing is quoted."""
    return fill(catalogue("homework")[key][language], language, values, str)


def sentence(exercise: Exercise, part: str, language: str, values: dict[str, Any]) -> Phrase:
    """A part of an exercise, in which no formula breaks across lines."""
    values = {name: as_decimals(value) for name, value in values.items()}
    written = words(f"exercise.{exercise.name}.{part}", language, **values)
    return Phrase(OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", written))


def as_decimals(value: Any) -> Any:
    """Portuguese lists decimals with semicolons. Here whole numbers need them too, or 30, 27 would read as 30,27."""
    if isinstance(value, list | tuple):
        return [float(each) if isinstance(each, Real) else each for each in value]
    return value


def title(exercise: Exercise, language: str) -> Phrase:
    return words(f"exercise.{exercise.name}.title", language)


def question(exercise: Exercise, case: Case, language: str) -> Phrase:
    return sentence(exercise, "question", language, case.given)


def caption(exercise: Exercise, case: Case, language: str) -> Phrase:
    """How to use the exercise's chart."""
    return sentence(exercise, "chart", language, case.given)


def solution(exercise: Exercise, case: Case, language: str) -> Phrase:
    values = case.given | case.working | {"answer": case.answer}
    return sentence(exercise, "solution", language, values)


def heading(column: str, language: str) -> Phrase:
    return words(f"column.{column}", language)


def cell(value: Any, language: str) -> str:
    if not isinstance(value, str):
        return format_number(value, language)
    return words(f"cell.{value}", language) if f"cell.{value}" in catalogue("homework") else value


def table(case: Case, language: str) -> list[list[str]]:
    """The student's data as rows of text, under a row of headings."""
    rows = zip(*case.table.values(), strict=True)
    headings: list[str] = [heading(column, language) for column in case.table]
    return [headings, *([cell(value, language) for value in row] for row in rows)]
