"""A student's name and answers to one assignment. They are kept in the browser, and nowhere else."""

import math
import time
from dataclasses import dataclass

from mlcore.homework.cases import Case, Exercise
from mlcore.homework.codes import LATEST_TIME, Assignment, HandIn, is_student, student_id
from mlui.frame.number_input import read_number
from mlui.server import storage

LONGEST_ANSWER = 30


def read_answer(written: str) -> float | None:
    """A number with either decimal mark, a percentage or a fraction. No answer is large enough to group its digits.

    >>> [read_answer(each) for each in ("0,375", "0.375", "37,5 %", "3/8", "1.234,5", "1/0")]
    [0.375, 0.375, 0.375, 0.375, None, None]
    """
    written = written.strip().replace(",", ".")
    above, slash, below = (written[:-1] + "/100" if written.endswith("%") else written).partition("/")
    numerator = read_number(above, "en")
    denominator = read_number(below, "en") if slash else 1
    if numerator is None or not denominator or not math.isfinite(numerator / denominator):
        return None
    return numerator / denominator


@dataclass(frozen=True)
class AnswerSheet:
    assignment: Assignment
    name: str
    number: str

    def item(self, part: str) -> str:
        """Students who share a browser each have their own items."""
        return f"homework.{self.assignment.code}.{student_id(self.number)}.{part}"

    def case(self, exercise: Exercise) -> Case:
        return self.assignment.case(exercise, self.number)

    def written(self, exercise: Exercise) -> str:
        return (storage.read(self.item(exercise.name)) or "")[:LONGEST_ANSWER]

    def answer(self, exercise: Exercise) -> float | None:
        """None for a blank, and for what counts as one."""
        value = read_answer(self.written(exercise))
        return value if value is not None and exercise.offers(value, self.case(exercise)) else None

    def has_answers(self) -> bool:
        return any(map(self.written, self.assignment.exercises))

    def write(self, exercise: Exercise, answer: str) -> None:
        storage.write(self.item(exercise.name), answer)
        self.note_time()

    def note_time(self) -> None:
        storage.write(self.item("time"), str(int(time.time())))

    def hand_in(self) -> HandIn:
        answers = tuple(map(self.answer, self.assignment.exercises))
        changed = read_answer(storage.read(self.item("time")) or "") or 0
        seconds = int(changed) if 0 <= changed < LATEST_TIME else 0
        return HandIn(self.assignment.code, self.name, self.number, seconds, answers)

    def open(self) -> None:
        storage.write(f"homework.{self.assignment.code}", f"{self.name}\n{self.number}")
        self.note_time()

    def erase(self) -> None:
        for exercise in self.assignment.exercises:
            storage.write(self.item(exercise.name), "")
        storage.write(self.item("time"), "")
        storage.write(f"homework.{self.assignment.code}", "")


def opened(assignment: Assignment) -> AnswerSheet | None:
    """That of the student who last gave their name in this browser."""
    name, _, number = (storage.read(f"homework.{assignment.code}") or "").partition("\n")
    return AnswerSheet(assignment, name, number) if is_student(name, number) else None
