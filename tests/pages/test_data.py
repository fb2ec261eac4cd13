import gc
import io
import re
import weakref
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

import mlcore
from mlui.data import checks
from mlui.frame import course
from mlui.server import cache, memory
from tests.core.test_panels import WEEKS, panel
from tests.pages.driver import (
    AWKWARD,
    assert_sound,
    awkward_problem,
    charts,
    control,
    dataset,
    open_page,
    text_of,
    views_of,
)

FILES = Path(__file__).parents[1] / "tables" / "files"


def run(element):
    app = element.run()
    assert not app.exception, app.exception[0].message + "\n".join(app.exception[0].stack_trace)
    return app


def send(app, source, name="mine.csv"):
    """Upload a test file by its name, a frame, or bytes."""
    if isinstance(source, str):
        name, source = source, (FILES / source).read_bytes()
    content = source.to_csv(index=False).encode() if isinstance(source, pd.DataFrame) else source
    return run(app.file_uploader[0].set_value((name, content, "text/csv")))


def with_file(source, **query):
    return send(open_page("data", **query), source)


def pick(app, name, value):
    return run(control(app, name).set_value(value))


def loaded(app):
    return app.session_state["upload"]


def columns(app):
    return app.dataframe[1].value.set_index("name")


def line(rows, prefix="", seed=0):
    x, z, noise = np.random.default_rng(seed).normal(size=(3, rows)).round(2)
    return pd.DataFrame({f"{prefix}x": x, f"{prefix}z": z, f"{prefix}y": (x + z + noise).round(2)})


@pytest.mark.parametrize(("language", "leak"), [("en", "Agency fee"), ("pt", "Taxa da imobiliária")])
def test_the_messy_sample_is_read_checked_and_scored(language, leak):
    app = run(open_page("data", lang=language).button("messy").click())
    problem = loaded(app).problem
    assert (len(problem), len(problem.predictors), len(set(problem.units))) == (252, 5, 240)
    assert problem.left_out[leak] == "leak"
    assert columns(app)["missing"].tolist() == [0, 0, 0, 7, 0, 0, 0, 0]
    assert dataset(app, "estimates")["x"][1] == pytest.approx(260, rel=0.1)  # the noise that it was made with
    assert len(app.get("page_link")) >= len(problem.notes)
    assert_sound(app)
    for spec, _ in charts(app):
        alt.Root.validate(spec)
    assert leak in loaded(pick(app, "leak:left_out_leak", True)).problem.predictors
    assert not app.info
    assert leak not in loaded(pick(app, "leak:kept_leak", False)).problem.predictors


def test_every_sample_file_shows_its_notes():
    app = open_page("data")
    for path in sorted([*FILES.glob("*.csv"), *FILES.glob("*.xls*"), *FILES.glob("*.ods")]):
        assert loaded(send(app, path.name)).name == path.name
        assert len(app.warning) >= len(loaded(app).reading.table.doubts)
        assert_sound(app, path.name)


def test_the_score_is_scikit_learns_on_the_same_folds():
    app = with_file(frame := line(200))
    folds = [(split.train, split.test) for split in mlcore.make_folds(loaded(app).problem, 5)]
    scores = cross_val_score(
        LinearRegression(), frame[["x", "z"]], frame["y"], cv=folds, scoring="neg_root_mean_squared_error"
    )
    assert dataset(app, "estimates")["x"][1] == pytest.approx(-scores.mean())
    assert "There is a pattern" in text_of(app)
    assert "There is a pattern" not in text_of(send(app, frame.assign(y=line(200, seed=1)["y"])))


def test_pictures_of_classes_and_categories_match_pandas():
    frame = pd.DataFrame({"kind": ["a"] * 30 + ["b"] * 20 + [None] * 10, "y": np.arange(60) ** 2 % 17})
    app = with_file(frame)
    assert dataset(app, "bands")["mean"].tolist() == pytest.approx(
        frame.groupby("kind", dropna=False)["y"].mean().tolist()
    )
    assert list(columns(app).loc["kind", "bars"]) == [30, 20]
    shares = dataset(send(app, frame.assign(y=(frame["y"] > 4) * 1)), "bands").query("label == '1'")
    assert shares["share"].tolist() == pytest.approx(
        (frame["y"] > 4).groupby(frame["kind"], dropna=False).mean().tolist()
    )


def test_pasted_cells():
    app = open_page("data")
    control(app, "cells").set_value("área\tpreço\n" + "".join(f"{row},5\t{row * row % 23}\n" for row in range(20)))
    assert loaded(run(app.button("read_cells").click())).problem.frame["área"].sum() == 200


def test_each_switch_changes_the_reading():
    app = with_file("dot_could_be_either.csv")
    assert "consumo" in app.warning[0].value
    assert loaded(pick(app, "decimal", ".")).problem.frame["consumo"][0] == 10.162
    assert not app.warning
    pick(pick(app, "column", "maquinas"), "type", "text")
    assert "maquinas" in loaded(app).problem.schema.levels
    assert loaded(app).problem.frame["consumo"][0] == 10.162
    assert len(loaded(pick(app, "header", 2)).problem) == 69

    send(app, line(12).assign(day=[f"{day:02}/03/2024" for day in range(1, 13)], region=["NA", "EU"] * 6))
    pick(app, "target", "y")
    assert loaded(pick(app, "date_order", "mdy")).problem.frame["day"][0] == pd.Timestamp("2024-01-03")
    assert loaded(pick(pick(app, "column", "region"), "na_is_label", False)).problem.frame["region"].count() == 6

    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        line(30).to_excel(writer, sheet_name="one", index=False)
        line(20, "b_").to_excel(writer, sheet_name="two", index=False)
    assert loaded(pick(send(app, book.getvalue()), "sheet", "two")).problem.target == "b_y"


def test_a_code_can_be_made_a_number_and_a_category_again():
    app = pick(with_file(line(60).assign(zipcode=[98001, 98002, 98050] * 20)), "column", "zipcode")
    assert control(app, "type").value == "text"
    assert "zipcode" in loaded(pick(app, "type", "number")).problem.schema.numbers
    assert "zipcode" in loaded(pick(app, "type", "text")).problem.schema.levels


def test_the_question_survives_other_pages_and_languages():
    app = run(open_page("data").button("messy").click())
    pick(pick(app, "target", "Rooms"), "predictors", ["Rent", "Listing", "Date"])
    problem = loaded(pick(pick(pick(app, "task", "classification"), "time", "Date"), "group", "Zone")).problem
    assert (problem.predictors, problem.classes) == (["Listing", "Date", "Rent"], (1, 2, 3, 4))
    assert (problem.group, problem.time) == ("Zone", "Date")
    run(app.switch_page(course.script("regularization")))
    assert "upload" in app.session_state["run"].controls["data"]
    pick(run(app.switch_page(course.script("data"))), "language", "pt")
    assert loaded(app).problem is problem
    assert [control(app, name).value for name in ("target", "time", "group")] == ["Rooms", "Date", "Zone"]
    assert "Foi lido" in text_of(app)
    assert app.query_params.keys() == {"lang"}
    assert loaded(pick(send(app, "bom_spaced_header.csv"), "positive", "0")).problem.positive == 0


def test_a_failure_leaves_the_table_and_its_settings(monkeypatch):
    app = pick(with_file("semicolon_decimal_comma.csv"), "predictors", ["zona"])
    before = loaded(app)
    for junk in (b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b"Dear all,\n", b"one\ntwo\nthree\nfour\n"):
        assert "not loaded" in send(app, junk).error[0].value
    for name, value in (("header", 5000), ("task", "classification"), ("predictors", [])):
        shown = control(app, name).value
        assert "as they were" in pick(app, name, value).error[0].value
        assert control(app, name).value == shown
    monkeypatch.setattr(memory, "free_bytes", lambda: 0)
    assert "rows like these would fit" in send(app, line(50_000)).error[0].value
    assert loaded(app) is before
    assert not run(app).error


def test_a_table_that_cannot_be_modelled_yet_says_why():
    app = with_file(pd.DataFrame({"x": [1.5, 2.5], "y": [3, 5]}))
    assert loaded(app).problem is None
    assert "at least 3" in app.warning[-1].value
    assert pick(app, "target", "x").error


def test_two_visitors_never_meet():
    shared = set(cache.SHARED.entries)
    ana, bob = open_page("data"), open_page("data")
    send(ana, line(80, "ana_", 1)), send(bob, line(80, "bob_", 2))
    for app, own, other in ((run(ana), "ana_", "bob_"), (run(bob), "bob_", "ana_")):
        shown = text_of(app) + repr(charts(app)) + "".join(table.value.to_string() for table in app.dataframe)
        assert own in shown
        assert other not in shown
    assert set(cache.SHARED.entries) <= shared
    assert not open_page("data").dataframe


def test_one_changed_cell_in_60_000_rows_gives_new_results():
    frame = line(60_000)
    app = pick(with_file(frame), "predictors", ["x"])
    before, values = loaded(app).problem, columns(app)["values"]
    frame.loc[31_234, "y"] = 1e6
    after = loaded(send(app, frame)).problem
    assert (after.predictors, after.y.max()) == (["x"], 1e6)
    assert after.digest != before.digest
    assert (columns(app)["values"] != values).tolist() == [False, False, True]


def test_removing_the_table_frees_it():
    app = with_file(line(50))
    table, problem = weakref.ref(loaded(app).reading.table), weakref.ref(loaded(app).problem)
    assert not run(app.button("remove").click()).dataframe
    gc.collect()
    assert table() is None
    assert problem() is None


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_awkward_names_and_cells_stay_plain_text(classes):
    frame = awkward_problem(classes).frame
    frame.insert(0, "<b>leak</b>", frame[AWKWARD[3]])
    app = send(open_page("data"), frame, name=AWKWARD[0])
    pick(pick(app, "target", AWKWARD[3]), "group", AWKWARD[2])
    pick(app, "target", "when")
    assert app.error
    assert_sound(app)
    assert set(AWKWARD) <= set(app.dataframe[0].value.columns)
    labels = [node.label for node in app._tree if getattr(node, "label", None)]
    outside_code_spans = re.sub(r"(`+) .*? \1", "", "\n".join([text_of(app), *labels]))
    assert not re.search(r"a\.invalid|<b>|<i>|:red\[z|\[b\]\(c\)", outside_code_spans)


def test_a_wide_table_lists_what_is_left_out_and_pages_its_charts():
    app = with_file("wider_than_long.csv")
    assert len(loaded(pick(app, "left_out", ["band_07"])).problem.predictors) == 59
    assert len(charts(app)) == 7
    find = next(box for box in app.selectbox if box.label == "Find a column")
    assert "band_41" in repr(charts(run(find.set_value("band_41")))[1][0])


def test_checks_link_to_screens_that_exist():
    for name, view in checks.LESSONS.values():
        assert not view or view in views_of(name)


def test_a_skipped_total_can_be_brought_back():
    app = with_file("title_total_footer.csv")
    assert len(app.session_state["upload"].reading.table.frame) == 60
    frame = pick(app, "all_rows", True).session_state["upload"].reading.table.frame
    assert "Total" in set(frame["Distrito"])


def test_the_encoding_and_the_codes_for_missing_can_be_switched():
    rows = "".join(f"{999 if n < 3 else 20 + n};{'Belém' if n % 2 else 'Rio'};{n * 7 % 11}\n" for n in range(40))
    app = with_file(f"age;city;y\n{rows}".encode("cp850"))
    assert loaded(app).problem.frame["age"].isna().sum() == 3
    pick(app, "encoding", "cp850")
    frame = loaded(pick(app, "missing_codes:age", [])).problem.frame
    assert (frame["city"][1], frame["age"][0]) == ("Belém", 999)


def test_a_panels_unit_is_shown_and_can_be_overruled():
    app = with_file(panel(range(1, 21), WEEKS))
    assert (control(app, "unit").value, control(app, "time").value) == ("k", "when")
    assert columns(app).loc["k", "role"] == "Unit"
    assert "follows 20 units" in text_of(app)
    assert "k" in loaded(pick(app, "unit", "")).problem.schema.numbers
