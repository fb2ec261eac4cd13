import re

import pytest

from mlcore.homework.codes import Assignment, HandIn, new_key
from mlcore.homework.exercises import EXERCISES
from mlcore.wording import format_number
from mlui.homework.pictures import picture_of
from mlui.server import cache
from mlui.server.storage import Mirror
from tests.pages.driver import charts, control, dataset, open_page, text_of

KEY = "KEY-VD6ENBVISIC5BVWEDUVT777777WLQTI"
ASSIGNMENT = Assignment.from_key(KEY)


def as_student(page, **query):
    app = open_page(page, assignment=ASSIGNMENT.code, **query)
    app.session_state["storage"] = Mirror(items={f"homework.{ASSIGNMENT.code}": "Ana\n123"})
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def paste(app, text):
    app.text_area[0].set_value(text)
    return app.button(key="add_codes").click().run()


@pytest.mark.parametrize("language", ["en", "pt"])
def test_homework_is_set_done_handed_in_and_marked(language):
    lecturer = open_page("homework", lang=language)
    assert lecturer.button(key="make").click().run().error
    lecturer.checkbox(key="tick_decision_trees").check()
    lecturer.button(key="make").click().run()
    key, address = (block.value for block in lecturer.code)
    assignment = Assignment.from_key(key)
    assert address == f"?assignment={assignment.code}"

    student = open_page("homework", assignment=assignment.code, lang=language)
    assert student.button(key="begin").click().run().error
    student.text_input(key="student_name").set_value("![x](y) =Zé")
    student.text_input(key="student_number").set_value("00.12-3")
    student.button(key="begin").click().run()
    assert "` ![x](y) =Zé `" in text_of(student)
    right = assignment.case(assignment.exercises[0], "123").answer
    student.text_input[0].set_value(f"{right:.3g}".replace(".", ",")).run()
    assert student.text_input[1].set_value("no idea").run().error
    student.button(key="finish").click().run()
    assert student.query_params == {"assignment": assignment.code, "view": "hand_in", "lang": language}

    control(lecturer, "view").set_value("mark").run()
    paste(lecturer, student.code[0].value)
    assert lecturer.dataframe[0].value.iloc[0, :4].tolist() == ["00.12-3", "![x](y) =Zé", 1, 50]
    assert dataset(lecturer, "bars")["x"].tolist() == [0, 100]
    lecturer.selectbox(key="paper").select_index(0).run()
    assert format_number(right, language) in lecturer.success[0].value
    assert lecturer.query_params == {"view": "mark", "lang": language}
    assert "Zé" not in repr(list(cache.SHARED.entries.items()))


@pytest.mark.parametrize(
    "attempt", [ASSIGNMENT.code, f"KEY-{ASSIGNMENT.code}", KEY[:-2], new_key(EXERCISES)], ids=range(4)
)
def test_only_the_assignments_own_key_gives_marks(attempt):
    app = open_page("homework", view="mark")
    app.text_input(key="private_key").set_value(attempt).run()
    if app.text_area:
        paste(app, HandIn(ASSIGNMENT.code, "Ana", "123", 0, (1.0,) * len(ASSIGNMENT.exercises)).code)
        assert "another assignment" in text_of(app)
    else:
        assert "not a whole private key" in app.warning[0].value
    assert not app.metric


def test_a_broken_link_says_so_and_a_reset_keeps_the_assignment():
    for page in ("homework", "metrics"):
        assert "incomplete" in open_page(page, assignment=ASSIGNMENT.code[:-1]).warning[0].value
    assert as_student("homework").button(key="reset").click().run().query_params == {"assignment": ASSIGNMENT.code}


@pytest.mark.parametrize("exercise", ASSIGNMENT.exercises, ids=lambda exercise: exercise.name)
def test_an_exercise_opens_its_lesson_on_the_students_data_without_the_answer(exercise):
    app = as_student(exercise.lesson, exercise=exercise.name, step=2, view="x", data="cars", embedded=1)
    case = ASSIGNMENT.case(exercise, "123")
    assert app.query_params == {"assignment": ASSIGNMENT.code, "exercise": exercise.name}
    assert not [*app.info, *app.warning, *app.metric, *app.dataframe, *app.code]
    assert "reading" not in app.session_state["run"].parts  # the view ended at its chart
    [(_, datasets)] = charts(app)
    drawn = {round(value, 6) for frame in datasets.values() for value in frame.select_dtypes("number").to_numpy().flat}
    assert any(
        set(column) <= drawn for name, column in case.table.items() if name not in ("row", "sample", "fold", "branch")
    )
    assert all(datasets[name].empty for name in picture_of(exercise).hidden)
    if not case.answer.is_integer() and exercise.margin is not None:
        assert round(case.answer, 6) not in drawn
        assert not re.search(rf"\b{re.escape(format_number(case.answer))}\b", text_of(app))


def test_an_exercise_opens_in_no_other_lesson_and_for_nobody_without_a_number():
    for app in (
        as_student("linear_regression", exercise="ridge_slope"),
        as_student("linear_regression"),
        open_page("linear_regression", assignment=ASSIGNMENT.code, exercise="slope"),
    ):
        assert "from your homework" in app.info[0].value
        assert not charts(app)


def test_share_gives_the_code_of_a_frame_that_shows_one_view_and_its_main_control():
    app = open_page("overfitting", view="rows", noise=2)
    app.session_state["share"] = True
    assert 'src="?view=rows&amp;noise=2&amp;embedded=1&amp;embed=true"' in app.run().code[-1].value
    framed = open_page("overfitting", view="rows", noise=2, embedded=1)
    assert framed.query_params == {"view": "rows", "noise": "2", "embedded": "1"}
    assert dataset(framed, "lines").equals(dataset(app, "lines"))
    assert not framed.subheader
    assert not framed.sidebar.children
