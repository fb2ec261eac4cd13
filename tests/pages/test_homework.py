import pytest

from mlcore.homework.codes import Assignment, HandIn, new_key
from mlcore.homework.exercises import EXERCISES, of_lesson
from mlcore.wording import format_number
from mlui.homework.answer_sheet import AnswerSheet
from mlui.server import cache
from mlui.server.storage import Mirror
from mlui.server.stores import Store
from mlui.server.work import Work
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
def test_homework_is_set_done_handed_in_and_marked(language, monkeypatch):
    monkeypatch.setattr(cache, "SHARED", Store())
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


def test_a_box_that_the_browser_draws_afresh_holds_the_saved_answer():
    """Its default is all that a browser is sure to get. An empty one would come back as an edit, and be saved."""
    app = as_student("homework")
    first = app.text_input[0].set_value("7").run().text_input[0]
    assert first.proto.default == "7"
    item = AnswerSheet(ASSIGNMENT, "Ana", "123").item(EXERCISES[0].name)
    app.session_state["storage"].unsent[item] = "8"  # another tab
    for _ in range(2):
        box = app.run().text_input[0]
        assert (box.value, box.proto.default) == ("8", "8")
        assert box.id != first.id


def marking(*hand_ins):
    app = open_page("homework", view="mark")
    app.text_input(key="private_key").set_value(KEY).run()
    return paste(app, " ".join(each.code for each in hand_ins))


def paper(time, right):
    answers = [ASSIGNMENT.case(each, "123").answer for each in ASSIGNMENT.exercises[:right]]
    return HandIn(ASSIGNMENT.code, "Ana", "123", time, (*answers, *[None] * (len(ASSIGNMENT.exercises) - right)))


def test_the_lecturers_state_comes_back_to_its_own_tab_alone_and_its_loss_is_told():
    before = marking(paper(0, 3)).session_state

    def reopened(tab, record):
        app = open_page("homework", view="mark")
        del app.session_state["lecturer_state_name"]
        app.session_state["storage"] = Mirror(items=tab)
        app.session_state["work"] = record
        return app.run()

    assert reopened(before["storage"].unsent, before["work"]).dataframe[0].value["Score"].tolist() == [3]
    other_tab = reopened({}, before["work"])
    assert not other_tab.text_input(key="private_key").value
    assert not other_tab.warning
    assert "no longer has" in reopened(before["storage"].unsent, Work()).warning[0].value


def test_the_lecturer_chooses_which_of_two_hand_ins_counts():
    app = marking(paper(3600, 1), paper(0, 3))
    [choice] = [each for each in app.radio if each.key == "counts_123"]
    assert "**3 of 30** right, last changed 1970-01-01 00:00" in choice.options[0]
    assert app.dataframe[0].value["Score"].tolist() == [1]
    choice.set_value(0).run()
    assert app.dataframe[0].value["Score"].tolist() == [3]
    assert "Mean score 3.0 of 30" in text_of(app)


def test_change_keeps_the_name_can_be_cancelled_and_explains_blank_answers():
    app = as_student("homework")
    app.text_input[0].set_value("7").run()
    app.button(key="change").click().run()
    assert [box.value for box in app.text_input] == ["Ana", "123"]
    app.text_input(key="student_number").set_value("9")
    assert app.button(key="cancel").click().run().text_input[0].value == "7"
    for number, answer in (("9", ""), ("123", "7")):
        app.button(key="change").click().run().text_input(key="student_number").set_value(number)
        assert app.button(key="begin").click().run().text_input[0].value == answer
        assert ("has different data" in text_of(app)) == (not answer)


def test_a_picked_answer_that_is_not_listed_is_refused_and_handed_in_blank():
    app = as_student("homework")
    exercise = of_lesson("metrics")[0]
    position = ASSIGNMENT.exercises.index(exercise)
    assert "column: Threshold" in app.text_input[position].set_value("1").run().error[0].value
    assert "Saved as" not in text_of(app)
    assert HandIn.from_code(app.button(key="finish").click().run().code[0].value).answers[position] is None
    control(app, "view").set_value("do").run()
    wrong = ASSIGNMENT.case(exercise, "123").table["threshold"][0]
    assert f"Saved as {wrong}." in text_of(app.text_input[position].set_value(str(wrong)).run())


def test_a_meeting_of_the_course_plan_ticks_its_lessons():
    assert "meeting=trees" in [link.proto.query_string for link in open_page("course_plan").get("page_link")]
    app = open_page("homework", meeting="trees")
    assert [box.key for box in app.checkbox if box.value] == ["tick_decision_trees", "tick_random_forest"]
    key, address = (block.value for block in app.button(key="make").click().run().code)
    assert Assignment.from_key(key).exercises == of_lesson("decision_trees") + of_lesson("random_forest")
    assert "meeting" not in address


def test_a_broken_link_says_so_and_a_reset_keeps_the_assignment():
    for page in ("homework", "metrics"):
        assert "incomplete" in open_page(page, assignment=ASSIGNMENT.code[:-1]).warning[0].value
    assert as_student("homework").button(key="reset").click().run().query_params == {"assignment": ASSIGNMENT.code}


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
