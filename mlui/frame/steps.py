"""A lesson's guided steps, as its `steps.toml` declares them. CONTRIBUTING.md describes the fields."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mlui import PACKAGE

Sentence = Mapping[str, str]  # by language


@dataclass(frozen=True)
class Answer:
    text: Sentence
    why: Sentence  # the feedback on this answer


@dataclass(frozen=True)
class Step:
    """One screen of a guided lesson: a view with fixed settings, a few sentences, and a question or a goal."""

    name: str
    title: Sentence
    text: Sentence
    view: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)  # by URL key; all others keep their defaults
    control: Sequence[str] = ()  # what the student may move: one control, or the signals of one dragged thing
    charts: Sequence[str] = ()  # the view's other charts are not drawn
    without: Sequence[str] = ()  # hidden throughout
    hidden: Sequence[str] = ()  # hidden until the student has answered, or has met the goal
    question: Sentence | None = None
    answers: Mapping[str, Answer] = field(default_factory=dict)  # `right`, and any others
    goal: str = ""  # its name in the page's `challenge.check`
    task: Sentence | None = None
    hint: Sentence | None = None
    why: Sentence | None = None  # shown once the goal is met
    solution: Mapping[str, Any] = field(default_factory=dict)  # where the hint leads, for the tests
    mistakes: Sentence | None = None  # these two make the step a recap, which has no view
    book: Sentence | None = None


@cache
def of_lesson(lesson: str) -> tuple[Step, ...]:
    """The steps in order. A page that has declared none gives an empty tuple."""
    path = PACKAGE / "lessons" / lesson / "steps.toml"
    if not path.exists():
        return ()
    return tuple(read_step(name, fields) for name, fields in tomllib.loads(path.read_text("utf-8")).items())


def read_step(name: str, fields: dict[str, Any]) -> Step:
    answers = {}
    for key, answer in fields.get("answers", {}).items():
        why = answer.pop("why")
        answers[key] = Answer(answer, why)
    fields["answers"] = answers
    return Step(name, **fields)


def start_query(lesson: str) -> dict[str, str]:
    """The query of a link to a lesson's beginning."""
    return {"step": "1"} if of_lesson(lesson) else {}
