"""What must hold on every screen of every page. A new page or view is covered by being declared."""

import re
from dataclasses import replace

import altair as alt
import pandas as pd
import pytest

import mlcore
from mlcore.setup import Setup
from mlui.frame import challenge, course
from mlui.frame.controls import AUTOMATIC
from mlui.frame.scripts import Script
from tests.export.running import run_python
from tests.pages import expected
from tests.pages.driver import (
    assert_sound,
    awkward_problem,
    charts,
    goals_met,
    open_page,
    screens,
    text_of,
)
from tests.pages.labels import LABELS, assert_labelled

MODELLING = [*course.LESSONS, "compare", "what_if"]
every_screen = pytest.mark.parametrize(("name", "view"), screens(MODELLING))


def extremes(valid):
    """Each option of a choice, and both ends of a slider."""
    if all(isinstance(value, str) for value in valid):
        return valid
    numbers = [value for value in valid if value != AUTOMATIC]
    return {numbers[0], numbers[-1], valid[-1]}


@every_screen
@pytest.mark.parametrize("language", ["en", "pt"])
def test_it_opens_with_valid_charts_and_a_reading(name, view, language):
    app = open_page(name, view=view, lang=language)
    assert_sound(app)
    assert app.info
    assert charts(app)
    for spec, _ in charts(app):
        for parameter in spec.get("params", []):
            parameter.pop("on", None)  # Vega's event handlers, which Vega-Lite hands on but does not declare
        alt.Root.validate(spec)
    assert all(chart.proto.alt for chart in app.get("vega_lite_chart"))
    if name in course.LESSONS:
        assert challenge.goals(name)
        assert not goals_met(app)
        assert app.session_state["run"].code


@pytest.mark.exhaustive
@every_screen
def test_each_control_at_its_extremes(name, view):
    found = open_page(name, view=view).session_state["run"].controls
    for key in sorted(found.keys() - {"view"}):
        values = list(extremes(found[key]))
        for value in values if key.endswith("data") or len(values) <= 8 else (values[0], values[-1]):
            case = f"{key}={value}"
            assert_sound(open_page(name, view=view, **{key: value}), case, expected.refusal(case, name, view))


@pytest.mark.exhaustive
@every_screen
@pytest.mark.parametrize(("case", "end"), [("lowest", 0), ("highest", -1)])
def test_all_sliders_at_one_end_on_the_smallest_table(name, view, case, end):
    offered = open_page(name, view=view).session_state["run"].controls.get("data", [])
    query = {"view": view} | next(({"data": data} for data in ("grades", "trousers", "moons") if data in offered), {})
    found = open_page(name, **query).session_state["run"].controls
    query |= {key: valid[end] for key, valid in found.items() if not isinstance(valid[0], str)} | {"rows": 20}
    assert_sound(open_page(name, **query), query, expected.refusal(case, name, view))


@pytest.mark.exhaustive
@every_screen
def test_bad_values_in_a_link_fall_back_to_the_defaults(name, view):
    plain = open_page(name, view=view)
    keys = plain.session_state["run"].controls.keys() - {"view"}
    for bad in ("banana", "nan", "-1e400"):
        assert text_of(open_page(name, view=view, lang=bad, **dict.fromkeys(keys, bad))) == text_of(plain)


@pytest.mark.exhaustive
@every_screen
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_an_upload_with_awkward_names_stays_plain_text_and_out_of_the_link(name, view, classes):
    app = open_page(name, awkward_problem(classes), view=view, data="upload")
    assert_sound(app, refusal=expected.refusal("awkward", name, view))
    assert app.session_state["run"].private == expected.takes_upload(classes, name, view)
    labels = [node.label for node in app._tree if getattr(node, "label", None)]
    outside_code_spans = re.sub(r"(`+) .*? \1", "", "\n".join([text_of(app), *labels]))
    assert not re.search(r"a\.invalid|<b>|<i>|:red\[z|\[b\]\(c\)", outside_code_spans)
    if app.session_state["run"].private:
        assert app.query_params.keys() <= {"data", "view"}


@pytest.fixture(scope="module")
def tiny_problems():
    frame = awkward_problem(rows=12).frame
    number, _, words, _, target = frame.columns
    wide = pd.concat(
        [
            frame[[target]],
            *(frame[number].sample(frac=1, random_state=n, ignore_index=True).rename(f"c{n}") for n in range(30)),
        ],
        axis=1,
    )
    return {
        "wide": mlcore.define(wide, target),
        "wordy": mlcore.define(frame, target, predictors=[words]),
        "rare": mlcore.define(frame.assign(rare=["a"] * 10 + ["b"] * 2), "rare", predictors=[number, target]),
    }


@pytest.mark.exhaustive
@every_screen
def test_tiny_wide_and_wordy_uploads(name, view, tiny_problems):
    for case, problem in tiny_problems.items():
        assert_sound(open_page(name, problem, view=view, data="upload"), case, expected.refusal(case, name, view))


@pytest.mark.exhaustive
@every_screen
@pytest.mark.parametrize("moved", [False, True])
def test_the_script_gives_the_number_on_screen(name, view, moved, tmp_path):
    app = open_page(name, view=view)
    if moved:
        sliders = {key: valid for key, valid in app.session_state["run"].controls.items() if len(valid) > 2}
        query = {key: valid[len(valid) // 3] for key, valid in sliders.items() if not isinstance(valid[0], str)}
        app = open_page(name, view=view, seed=3, **query)
    shown = app.session_state["run"].code
    assert all(isinstance(item, Setup | Script) or callable(item) for item in shown)
    setups = [item for item in shown if isinstance(item, Setup)]
    labels = LABELS.get((name, view), [])
    assert len(labels) == len(setups), "tests/pages/labels.py needs one phrase for each script"
    for setup, label in zip(setups, labels, strict=True):
        assert_labelled(app, label, run_python(replace(setup, inner_folds=0), tmp_path)[setup.metrics[0]])
