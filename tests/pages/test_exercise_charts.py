"""Each exercise in its lesson: the lesson's chart, on the student's data, without the answer."""

import json
import re

import numpy as np
import pytest

from mlcore.homework.exercises import EXERCISES
from mlui.text import catalogue
from tests.pages.driver import assert_sound, charts, dataset, parcels, text_of
from tests.pages.test_homework import ASSIGNMENT, as_student

BY_NAME = {exercise.name: exercise for exercise in EXERCISES}
# These charts show shares, or what the table was worked out from; other tests follow them.
WITHOUT_A_COLUMN = ("moved_budget", "three_sets", "ridge_slope", "out_of_bag")


def opened(name, **query):
    exercise = BY_NAME[name]
    return as_student(exercise.lesson, exercise=name, **query), ASSIGNMENT.case(exercise, "123")


def numbers_in(text):
    return np.array(re.findall(r"(?<![\w.#])\d+(?:\.\d+)?", text), dtype=float)


def numbers_of(frame):
    """Without their signs, and with those inside its words."""
    words = " ".join(map(str, frame.drop(columns="url", errors="ignore").select_dtypes("str").to_numpy().flat))
    return np.abs([*frame.select_dtypes("number").to_numpy(dtype=float).flat, *numbers_in(words)])


def holds(numbers, value):
    """As it is, or rounded to three digits or more."""
    forms = [float(f"{abs(value):.{digits}g}") for digits in (3, 4, 5, 15)]
    return bool(np.isclose(np.reshape(numbers, (-1, 1)), forms, rtol=1e-6, atol=0).any())


@pytest.mark.parametrize("name", BY_NAME)
def test_an_exercise_draws_its_lessons_chart_on_the_students_data_without_the_answer(name):
    app, case = opened(name, step=2, view="x", data="cars", embedded=1)
    assert_sound(app, name)
    assert app.query_params == {"assignment": ASSIGNMENT.code, "exercise": name}
    assert not [*app.info, *app.warning, *app.metric, *app.dataframe, *app.code]
    run = app.session_state["run"]
    assert not parcels(app)
    assert any(f"chart.{part}.alt" in catalogue(run.page) | catalogue("classification") for part in run.parts)

    [(spec, datasets)] = charts(app)
    sent = [numbers_of(frame) for frame in datasets.values()]
    columns = [values for values in case.table.values() if not isinstance(values[0], str)]
    if name not in WITHOUT_A_COLUMN:
        assert any(all(holds(np.concatenate(sent), value) for value in values) for values in columns)

    prose = "\n".join(line for line in text_of(app).splitlines() if not line.startswith("|"))
    assert not holds(numbers_in(prose), case.answer)
    if BY_NAME[name].margin is not None:
        assert not holds(np.concatenate([*sent, numbers_in(json.dumps(spec))]), case.answer)
        return
    # It is picked from a column, and must be nowhere without the rest of that column, nor in a look of its own.
    rivals = next(values for values in columns if case.answer in values)
    assert all(holds(numbers, rival) for numbers in sent if holds(numbers, case.answer) for rival in rivals)
    assert datasets.get("marks") is None or datasets["marks"].empty
    assert all(frame["marked"].value_counts().min() > 1 for frame in datasets.values() if "marked" in frame)
    assert case.answer not in [float(slider.value) for slider in app.select_slider]


def test_what_the_browser_could_work_out_is_not_written():
    for name, formula in (("neighbour_average", "format(datum.mean"), ("log_loss", '"field": "loss"')):
        [(spec, datasets)] = charts(opened(name)[0])
        assert formula not in json.dumps(spec)
        assert "target" not in datasets["rows"]


@pytest.mark.parametrize("name", ["slope", "r_squared"])
def test_the_line_to_drag_has_its_squares_and_no_figures(name):
    [(spec, _)] = charts(opened(name)[0])
    marks = [each["mark"] for each in spec["layer"]]
    assert "rect" in [mark["type"] for mark in marks]
    assert [mark["text"] for mark in marks if mark["type"] == "text"] == ["↕"]
    assert '"field": "loss"' not in json.dumps(spec)


@pytest.mark.parametrize("position", [1, 16, 30])
def test_an_exercise_has_its_number_and_a_link_to_the_next_unless_it_is_the_last(position):
    app, _ = opened(ASSIGNMENT.exercises[position - 1].name)
    assert app.subheader[0].value.startswith(f"{position} of 30 ")
    links = [link.proto for link in app.get("page_link") if "Next exercise" in link.proto.label]
    following = ASSIGNMENT.exercises[position : position + 1]
    assert [(link.page, link.query_string) for link in links] == [
        (each.lesson, f"assignment={ASSIGNMENT.code}&exercise={each.name}") for each in following
    ]


def test_the_first_lessons_charts_show_the_questions_numbers():
    app, case = opened("moved_budget")
    assert dataset(app, "spent")["y"].tolist() == pytest.approx(
        np.multiply(case.table["budget"], case.table["parameter"])
    )
    app, case = opened("three_sets")
    share = (dataset(app, "rows")["part"] == "Training").mean()
    assert share * sum(case.table["contracts"]) == pytest.approx(case.answer)


def test_the_threshold_slider_colours_the_tables_errors():
    app, case = opened("cheapest_threshold")
    bars = dataset(app.select_slider[0].set_value(str(case.table["threshold"][4])).run(), "bars").query("wrong")
    assert bars["y"].clip(lower=0).sum() * case.scene["positives"] == pytest.approx(case.table["misses"][4])
    assert -bars["y"].clip(upper=0).sum() * case.scene["negatives"] == pytest.approx(case.table["alarms"][4])


def test_a_change_of_language_leaves_the_slider_where_it_was():
    app, case = opened("cheapest_threshold")
    chosen = str(case.table["threshold"][4])
    app.select_slider[0].set_value(chosen).run()
    app.query_params["lang"] = "pt"
    assert app.run().select_slider[0].value == chosen.replace(".", ",")


def test_the_students_choice_picks_the_next_models_the_ruler_and_the_tree():
    app, _ = opened("forward_stepwise")
    bars = dataset(app.pills(key="exercise_chosen").set_value(["B", "D"]).run(), "bars")
    assert bars.query("not marked")["name"].tolist() == ["A+B+D", "B+C+D"]

    app, case = opened("one_standard_error")
    ruler = dataset(app.select_slider[0].set_value(str(case.table["penalty"][2])).run(), "ruler")
    assert ruler["y"].item() == pytest.approx(case.table["cv"][2] + case.table["standard_error"][2])

    app, case = opened("out_of_bag")
    app.select_slider[0].set_value("5").run()
    at = case.given["at"]
    assert dataset(app, "points").set_index("x").loc[at, ["y", "drawn"]].tolist() == [
        case.given["observed"],
        case.table["draws"][4],
    ]
    assert case.table["prediction"][4] in dataset(app, "model")["y"].tolist()


def test_the_ridge_path_and_the_boosting_rounds_lead_to_the_answer_and_stop_short():
    app, case = opened("ridge_slope")
    path = dataset(app, "paths").dropna()
    assert path["y"].iloc[0] == pytest.approx(case.working["plain"], rel=0.02)
    assert (path["y"] / case.answer - 1).abs().min() > 0.03

    app, case = opened("two_rounds")
    last = dataset(app, "grid").iloc[-1]
    assert "sum2" not in last
    assert last["sum1"] + case.given["rate"] * last["tree1"] == pytest.approx(case.answer)
