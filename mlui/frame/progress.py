"""What a student has done, kept in their browser. Each fact is an item of its own, so no tab overwrites another's."""

from mlui.frame import steps
from mlui.server import storage


def is_done(lesson: str, kind: str, name: str) -> bool:
    """`kind` is "goal" or "step"."""
    return bool(storage.read(f"{kind}.{lesson}.{name}"))


def mark(lesson: str, kind: str, name: str, is_done: bool = True) -> None:
    storage.write(f"{kind}.{lesson}.{name}", "1" if is_done else "")


def answer(lesson: str, question: str) -> str | None:
    return storage.read(f"answer.{lesson}.{question}")


def keep_answer(lesson: str, question: str, given: str) -> None:
    storage.write(f"answer.{lesson}.{question}", given)


def steps_done(lesson: str) -> list[bool]:
    return [is_done(lesson, "step", step.name) for step in steps.of_lesson(lesson)]


def resume_query(lesson: str) -> dict[str, str]:
    """The query of a link to the first step that is not done, or else to the lesson's beginning."""
    done = steps_done(lesson)
    return steps.start_query(lesson) if all(done) else {"step": str(done.index(False) + 1)}


def forget_steps(lesson: str) -> None:
    for step in steps.of_lesson(lesson):
        mark(lesson, "step", step.name, False)
        keep_answer(lesson, step.name, "")
