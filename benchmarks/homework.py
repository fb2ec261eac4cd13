"""From a zip of hand-ins to the gradebook and every worked solution."""

import io
import zipfile
from collections.abc import Iterator

from benchmarks.timing import Row, best_time
from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.homework.codes import Assignment, HandIn, new_key
from mlcore.homework.collecting import collect
from mlcore.homework.exercises import EXERCISES
from mlcore.homework.marking import mark
from mlui.homework import reports

GOAL_SECONDS = 30.0


def marking_time(students: int) -> float:
    key = new_key(EXERCISES[::3])  # ten, from ten lessons
    code = Assignment.from_key(key).code
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, students + 1):
            archive.writestr(f"{number}.txt", HandIn(code, f"Student {number}", str(number), 0, (1.5,) * 10).code)

    def mark_all() -> None:
        book = mark(key, collect([("class.zip", file.getvalue())]))
        assert len(book.papers) == students
        grades = reports.grades(book, "en")
        to_xlsx(grades)
        to_csv(grades)
        reports.solutions_zip(book, "en")

    return best_time(mark_all, 2)


def run() -> Iterator[Row]:
    usual = marking_time(100)
    yield Row("Mark 100 hand-ins of ten exercises, with all downloads", "30 seconds", usual, GOAL_SECONDS, 1)
    yield Row("The same for 1,000 hand-ins", "ten times 100", marking_time(1000), 10 * usual, None)
