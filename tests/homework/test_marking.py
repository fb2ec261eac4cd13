import hashlib
import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore import InputError
from mlcore.export.spreadsheet import to_csv, to_xlsx
from mlcore.homework import codes
from mlcore.homework.codes import Assignment, HandIn, new_key
from mlcore.homework.collecting import MOST_BYTES, MOST_ENTRIES, collect
from mlcore.homework.exercises import EXERCISES
from mlcore.homework.marking import mark
from mlui.homework import reports

STORED = Path(__file__).with_name("version_1")
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
KEY = new_key(EXERCISES[:2])
ASSIGNMENT = Assignment.from_key(KEY)


def hand_in(number, name="Ana", time=0):
    """The first answer is right, and the second is blank."""
    return HandIn(ASSIGNMENT.code, name, number, time, (ASSIGNMENT.case(EXERCISES[0], number).answer, None))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def marked(files):
    return mark(KEY, collect((name, data.encode() if isinstance(data, str) else data) for name, data in files.items()))


def problems(book):
    return [(source.file, source.row, note.id.removeprefix("homework.")) for source, note in book.problems]


@pytest.mark.parametrize("file", EXPECTED["students"])
def test_a_version_1_hand_in_is_marked_as_it_always_was(file):
    expected = EXPECTED["students"][file]
    [paper] = mark(EXPECTED["key"], collect([(file, (STORED / file).read_bytes())])).papers
    assert (paper.hand_in.name, paper.hand_in.number) == (expected["name"], expected["number"])
    assert [result.outcome for result in paper.results] == expected["outcomes"].split()
    assert [result.case.answer for result in paper.results] == pytest.approx(expected["answers"], rel=1e-9)


def test_a_version_1_link_draws_what_it_always_did():
    """A hundred students reach the rare draws that three would not."""
    assignment = Assignment.from_code(EXPECTED["assignment"])
    cases = (assignment.case(each, str(number)) for number in range(1, 101) for each in assignment.exercises)
    written = " ".join(f"{case.answer:.6e}" for case in cases)
    assert hashlib.sha256(written.encode()).hexdigest() == EXPECTED["digest_of_students_1_to_100"]


def test_a_key_marks_only_its_own_assignment():
    other = Assignment.from_key(new_key(EXERCISES))
    assert Assignment.from_key(new_key(EXERCISES[:2])).code != ASSIGNMENT.code
    assert [other.case(each, "1") for each in EXERCISES] != [ASSIGNMENT.case(each, "1") for each in EXERCISES]
    with pytest.raises(InputError, match="newer version"):
        Assignment.from_key(new_key([replace(EXERCISES[0], number=200)]))


def test_each_problem_is_named_and_the_rest_is_marked():
    first = hand_in("1").code
    files = {
        "good.txt": first,
        "copy.txt": first,
        "later.txt": replace(hand_in("001", time=9), answers=(None, None)).code,
        "cut.txt": first[:50] + "\n" + hand_in("2").code,
        "other.txt": replace(hand_in("3"), assignment="X").code,
        "short.txt": replace(hand_in("4"), answers=()).code,
        "newer.txt": first.replace("MLX1", "MLX2"),
        "photo.jpg": b"\xff\xd8\xff",
        "broken.zip": b"PK\x03\x04 and nothing",
        "own.zip": zipped({"mine.txt": hand_in("5").code}),
        "__MACOSX/._good.txt": b"",
    }
    book = marked({"class.zip": zipped(files)})
    assert [(paper.student, paper.score) for paper in book.papers] == [("1", 1), ("1", 0), ("2", 1), ("5", 1)]
    assert book.share("right") == [2 / 3, 0]
    assert {file.removeprefix("class.zip/"): cause for file, _, cause in problems(book)} == {
        "copy.txt": "copy",
        "cut.txt": "damaged",
        "other.txt": "other_assignment",
        "short.txt": "damaged",
        "newer.txt": "newer_hand_in",
        "photo.jpg": "no_code",
        "broken.zip": "unreadable",
    }
    assert list(book.duplicates) == ["1"]
    assert reports.grades(book, "en")["Note"].tolist() == ["The latest of 2 hand-ins", "", ""]


def test_the_chosen_hand_in_counts_everywhere():
    blank = replace(hand_in("1", time=9), answers=(None, None))
    book = replace(marked({"a.txt": blank.code, "b.txt": hand_in("1").code}), choices={"1": hand_in("1")})
    assert reports.grades(book, "en")[["Score", "Note"]].values.tolist() == [[1, "Chosen from 2 hand-ins"]]
    assert book.share("right") == [1, 0]
    with zipfile.ZipFile(io.BytesIO(reports.solutions_zip(book, "en"))) as archive:
        assert b"1 of 2" in archive.read("1.html")
        assert b"0 of 2" in archive.read("1-2.html")


def test_a_percentage_keeps_a_decimal():
    key = new_key(EXERCISES[:8])
    assignment = Assignment.from_key(key)
    answers = (*(assignment.case(each, "1").answer for each in EXERCISES[:5]), None, None, None)
    book = mark(key, collect([("a.txt", HandIn(assignment.code, "Ana", "1", 0, answers).code.encode())]))
    assert b"1;Ana;5;62,5;" in to_csv(reports.grades(book, "pt"), "pt")


@pytest.mark.parametrize("exercise", [each for each in EXERCISES if each.margin is None], ids=lambda each: each.name)
def test_the_choices_of_a_picked_answer_hold_the_right_one_and_no_unlisted_value(exercise):
    for seed in range(30):
        case = exercise.case(str(seed))
        assert exercise.offers(case.answer, case)
        assert not exercise.offers(case.answer + 0.001, case)


def test_a_code_is_found_as_people_send_it():
    code = hand_in("1").code
    start, end = code[:40], code[40:]
    for name, content in {
        "moodle.html": f"<p>Mine:&nbsp;<b>{start}</b><wbr>{end}</p>",
        "mail.txt": f"Hello\r\n{start}\r\n{end.lower()}\r\nBye",
        "notepad.txt": code.encode("utf-16"),
        "word.docx": zipped({"word/document.xml": f"<w:t>{start}</w:t><w:t>{end}</w:t>"}),
        "column.csv": code,
    }.items():
        book = marked({name: content})
        assert ([paper.hand_in for paper in book.papers], book.problems) == ([hand_in("1")], []), name


@pytest.mark.parametrize(
    ("name", "write"), [("f.csv", to_csv), ("f.csv", lambda frame: to_csv(frame, "pt")), ("f.xlsx", to_xlsx)]
)
def test_a_forms_spreadsheet_is_marked_by_row(name, write):
    pasted = [hand_in("1").code, hand_in("2").code[:60], "I forgot", f" {hand_in('4').code}\n"]
    book = marked({name: write(pd.DataFrame({"When": "02/01/2027", "Code": pasted, "Nome": "Total"}))})
    assert [paper.student for paper in book.papers] == ["1", "4"]
    assert problems(book) == [(name, 3, "damaged"), (name, 4, "no_code")]


def test_a_file_past_the_limits_is_refused_alone():
    half = zipped({"half": bytes(MOST_BYTES // 2 + 1)})
    files = {
        "large.txt": bytes(MOST_BYTES + 1),
        "nested.zip": zipped({"a.zip": half, "b.zip": half}),
        "many.zip": zipped(dict.fromkeys(map(str, range(MOST_ENTRIES + 1)), "")),
        "codes.txt": "MLX1-" * (MOST_ENTRIES + 1),
    }
    book = marked(files | {"good.txt": hand_in("1").code})
    assert problems(book) == [(name, None, "too_large") for name in files]
    assert len(book.papers) == 1


def test_a_students_text_stays_text():
    name = '=HYPERLINK("x")<script>'
    book = marked({"a.txt": hand_in("../007", name).code})
    grades = reports.grades(book, "en")
    number, cell, score = openpyxl.load_workbook(io.BytesIO(to_xlsx(grades))).active[2][:3]
    assert (number.value, cell.value, cell.data_type, score.value) == ("../007", name, "s", 1)
    assert b"'=HYPERLINK" in to_csv(grades)
    with zipfile.ZipFile(io.BytesIO(reports.solutions_zip(book, "pt"))) as archive:
        assert archive.namelist() == ["7.html"]
        assert b"<script>" not in archive.read("7.html")


@settings(derandomize=True, deadline=None)
@given(st.integers(5, 100), st.sampled_from("ABCXYZ237"))
def test_a_changed_letter_never_changes_a_mark(position, letter):
    code = hand_in("1").code
    [entry] = collect([("a.txt", (code[:position] + letter + code[position + 1 :]).encode())])
    assert entry.content == hand_in("1") or entry.content.id == "homework.damaged"


FIELD = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 4), FIELD | st.lists(FIELD, min_size=2, max_size=2))
def test_a_hand_in_with_any_content_is_marked_or_named(position, value):
    fields = [ASSIGNMENT.code, "Ana", "1", 0, [1, None]]
    fields[position] = value
    book = marked({"a.txt": f"MLX1-{codes.seal('hand-in', json.dumps(fields).encode())}-END"})
    assert len(book.papers) + len(book.problems) == 1
    if book.papers:
        assert to_xlsx(reports.grades(book, "en"))
        assert reports.solutions_zip(book, "en")


def test_every_sheet_of_a_workbook_is_read_and_an_empty_one_is_no_problem():
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for number in "12":
        workbook.create_sheet(f"Class {number}").append(["Ana", hand_in(number).code])
    workbook.save(file)
    book = marked({"f.xlsx": file.getvalue()})
    assert ([paper.source.file for paper in book.papers], book.problems) == (["f.xlsx/Class 1", "f.xlsx/Class 2"], [])
