"""Mark hand-ins against right answers that are worked out again from each student's seed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from mlcore.homework.cases import Case, Exercise
from mlcore.homework.codes import Assignment, HandIn, student_id
from mlcore.homework.collecting import Entry, Source
from mlcore.notes import Note


@dataclass(frozen=True)
class Result:
    exercise: Exercise
    case: Case
    typed: float | None

    @property
    def outcome(self) -> str:
        if self.typed is None:
            return "blank"
        return "right" if self.exercise.accepts(self.typed, self.case.answer) else "wrong"


@dataclass(frozen=True)
class Paper:
    """One marked hand-in."""

    source: Source
    hand_in: HandIn
    results: tuple[Result, ...]

    @property
    def student(self) -> str:
        return student_id(self.hand_in.number)

    @property
    def score(self) -> int:
        return sum(result.outcome == "right" for result in self.results)


@dataclass(frozen=True)
class Gradebook:
    assignment: Assignment
    papers: list[Paper]  # by student, and each one's in order of time
    problems: list[tuple[Source, Note]]
    choices: Mapping[str, HandIn] = field(default_factory=dict)  # the lecturer's, by student

    @property
    def duplicates(self) -> dict[str, list[Paper]]:
        """The papers of each student who has more than one."""
        by_student: dict[str, list[Paper]] = {}
        for paper in self.papers:
            by_student.setdefault(paper.student, []).append(paper)
        return {student: papers for student, papers in by_student.items() if len(papers) > 1}

    @property
    def counted(self) -> list[Paper]:
        """One paper a student: the chosen one, and else the latest."""
        latest = {paper.student: paper for paper in self.papers}
        chosen = {paper.student: paper for paper in self.papers if self.choices.get(paper.student) == paper.hand_in}
        return list((latest | chosen).values())

    def share(self, outcome: str) -> list[float]:
        """For each exercise, the share of students whose counted answer is "right", "wrong" or "blank"."""
        by_exercise = zip(*(paper.results for paper in self.counted), strict=True)
        return [sum(result.outcome == outcome for result in results) / len(results) for results in by_exercise]


def mark(key: str, entries: Iterable[Entry]) -> Gradebook:
    """Mark the hand-ins of the key's assignment, and name all else.

    Different hand-ins under one student number are all kept: anyone can type a number, so the lecturer may choose.

    Args:
        key: The private key.
        entries: What `collect` found.

    Returns:
        The marked papers, and the problems with their sources.

    >>> from mlcore.homework.codes import EXERCISES, new_key
    >>> key = new_key(EXERCISES[:2])
    >>> assignment = Assignment.from_key(key)
    >>> right = assignment.case(EXERCISES[0], "12").answer
    >>> hand_in = HandIn(assignment.code, "Ana", "12", 0, (right, None))
    >>> mark(key, [Entry(Source("ana.txt"), hand_in)]).papers[0].score
    1
    """
    assignment = Assignment.from_key(key)
    exercises = assignment.exercises
    papers: dict[HandIn, Paper] = {}
    problems = []
    for entry in entries:
        hand_in = entry.content
        if isinstance(hand_in, Note):
            problems.append((entry.source, hand_in))
        elif hand_in.assignment != assignment.code:
            problems.append((entry.source, Note("homework.other_assignment", name=hand_in.name, number=hand_in.number)))
        elif len(hand_in.answers) != len(exercises):
            problems.append((entry.source, Note("homework.damaged")))
        elif hand_in in papers:
            problems.append((entry.source, Note("homework.copy", name=hand_in.name, number=hand_in.number)))
        else:
            pairs = zip(exercises, hand_in.answers, strict=True)
            results = tuple(Result(each, assignment.case(each, hand_in.number), typed) for each, typed in pairs)
            papers[hand_in] = Paper(entry.source, hand_in, results)
    ordered = sorted(papers.values(), key=lambda paper: (len(paper.student), paper.student, paper.hand_in.time))
    return Gradebook(assignment, ordered, problems)
