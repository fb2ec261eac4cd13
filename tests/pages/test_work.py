"""Nothing of a visitor's is lost unasked, and no page answers from another table in silence."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlcore.scenarios.saved import Saved
from mlui.what_if import setups
from tests.pages.driver import awkward_problem, charts, control, open_page, text_of
from tests.pages.refusals import refusal_of
from tests.pages.test_data import loaded, pick, run, send, with_file

RELEASED = Path(__file__).parents[1] / "scenarios" / "released"
LETTER = b"Dear Ana,\nHere is the file, as promised.\nBest wishes, Rui\n"


def shop(seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"spend": random.integers(1000, 9000, 90), "staff": random.integers(2, 30, 90)})
    return frame.assign(sales=(0.04 * frame.spend + random.normal(0, 5, 90)).round())


def go(app, page, **query):
    app.query_params = query
    return run(app.switch_page(f"pages/{page}.py"))


def press(app, key):
    return run(app.button(key=key).click())


def keep_scenario(app):
    return go(press(go(app, "what_if", view="scenario"), "keep"), "data")


def scenarios(app):
    workspace = loaded(app).notebook.get("workspace")
    return list(workspace.scenarios) if workspace else []


def apply_set_up(app, content):
    zone = next(zone for zone in go(app, "what_if").file_uploader if zone.key.startswith("setup"))
    return run(zone.set_value(("setup.json", content, "application/json")))


@pytest.fixture
def saved_files(monkeypatch):
    """What each drawing of the Save button would have downloaded."""
    files, draw = [], setups.st.download_button

    def download_button(label, data, *args, **keywords):
        if keywords.get("key") == "save":
            files.append(data().encode())
        return draw(label, data, *args, **keywords)

    monkeypatch.setattr(setups.st, "download_button", download_button)
    return files


def test_next_months_file_keeps_the_scenarios_the_corrections_and_the_question():
    app = keep_scenario(pick(pick(with_file(shop()), "decimal", ","), "target", "spend"))
    kept = scenarios(app)
    send(app, shop(1).assign(rain=np.arange(90) % 7), "april.csv")
    assert kept
    assert (loaded(app).name, scenarios(app), loaded(app).problem.target) == ("april.csv", kept, "spend")
    assert loaded(app).reading.table.decimal == ","


def test_a_file_to_score_counts_in_the_size_of_the_work_even_beside_a_sample():
    app, content = open_page("what_if", view="score", data="cars"), b"speed\n" + b"10\n12\n" * 50
    run(next(zone for zone in app.file_uploader if zone.key.startswith("score")).set_value(("a.csv", content, "")))
    assert app.session_state["work"].size >= len(content)


def test_an_unrelated_file_replaces_scenarios_only_on_the_visitors_word():
    app, other = keep_scenario(with_file(shop())), shop().set_axis(["rain", "heat", "crop"], axis=1)
    press(send(app, other, "farm.csv"), "decline")
    assert (loaded(app).name, len(scenarios(app))) == ("mine.csv", 1)
    press(send(app, other, "farm.csv"), "accept")
    assert (loaded(app).name, scenarios(app)) == ("farm.csv", [])


@pytest.mark.parametrize("letter", [LETTER, LETTER.replace(b",", b""), b"a,b\n1,2\n"])
def test_a_letter_does_not_replace_the_working_table(letter):
    app = send(with_file(shop()), letter, "letter.txt")
    assert loaded(app).name == "mine.csv"
    assert "still in use" in text_of(app) or "not loaded" in text_of(app)


def test_reset_asks_before_it_undoes_corrections_and_keeps_the_scenarios():
    app = press(with_file(shop()), "reset")
    assert "Undo" not in text_of(app)
    app = press(keep_scenario(pick(app, "decimal", ",")), "reset")
    assert loaded(press(app, "decline")).reading.table.decimal == ","
    assert loaded(press(press(app, "reset"), "accept")).reading.table.decimal == "."
    assert len(scenarios(app)) == 1


@pytest.mark.parametrize("page", ["what_if", "compare", "linear_regression"])
def test_a_link_to_an_upload_that_is_not_here_answers_nothing_until_a_sample_is_chosen(page):
    app = open_page(page, data="upload")
    assert not charts(app)
    assert "none is loaded" in app.warning[0].value
    assert app.query_params["data"] == "upload"
    assert charts(pick(app, "data", "cars"))


def test_a_table_with_no_question_is_not_swapped_for_a_sample():
    app = go(with_file(b"a,b\n1,2\n"), "compare")
    assert not charts(app)
    assert "Nothing can be predicted from ` mine.csv `" in app.warning[0].value


def test_a_lesson_that_the_upload_does_not_suit_says_what_it_shows_instead():
    app = open_page("linear_regression", awkward_problem(2), data="upload")
    assert refusal_of(app) is None
    assert "needs a target that is a number" in app.warning[0].value
    assert "sample table: Cars" in app.warning[0].value


def workbook(frame, sheet="Data", days=range(1, 13)):
    """Its second sheet holds the table, as text in which 4.500 is a count of thousands and the month comes first."""
    dates = [f"{month % 12 + 1:02}/{day:02}/2024" for month, day in enumerate(np.resize(days, len(frame)), 3)]
    written = frame.assign(spend=[f"{value:,}".replace(",", ".") for value in frame.spend], day=dates)
    with pd.ExcelWriter(stream := io.BytesIO(), engine="xlsxwriter") as writer:
        pd.concat([frame, frame]).set_axis(["a", "b", "c"], axis=1).to_excel(writer, sheet_name="Old", index=False)
        written.to_excel(writer, sheet_name=sheet, index=False)
    return stream.getvalue()


def test_a_set_up_reads_next_months_file_by_its_sheet_number_format_and_date_order(saved_files):
    app = with_file(workbook(shop(), days=range(13, 28)))  # these days prove the order, and next month's do not
    go(pick(pick(pick(app, "sheet", "Data"), "decimal", ","), "target", "sales"), "what_if")
    setup = saved_files[-1]
    assert json.loads(setup)["version"] == 2

    app = apply_set_up(with_file(workbook(shop(1))), setup)
    frame = loaded(app).reading.table.frame
    assert not app.error
    assert frame.spend.tolist() == shop(1).spend.tolist()
    assert frame.day[0] == pd.Timestamp("2024-04-01")

    app = apply_set_up(with_file(workbook(shop(1), sheet="May")), setup)
    assert "saved on the sheet ` Data `" in app.error[0].value
    app = apply_set_up(pick(go(app, "data"), "sheet", "May"), setup)
    assert loaded(app).reading.table.frame.spend.tolist() == shop(1).spend.tolist()


@pytest.mark.parametrize("name", ["customers", "shops"])
def test_a_set_up_saved_by_the_first_release_opens_whole(name, saved_files):
    content = (RELEASED / f"{name}.json").read_bytes()
    app = apply_set_up(with_file((RELEASED / f"{name}.csv").read_bytes()), content)
    before, after = json.loads(content), json.loads(saved_files[-1])
    for scenario in (after["present"], *after["scenarios"].values()):
        assert (scenario.pop("follows"), scenario.pop("fixed")) == ([], [])
        assert scenario.pop("action") == {"take_up": 1, "cost": 0, "offer_cost": 0, "in_range": False}
    if money := after["money"]:
        assert [money.pop(key) for key in ("unit_cost", "cost_column", "spending", "lost")] == [0, None, [], False]
        assert money.pop("per") is None
    assert before.pop("version") == 1
    assert not app.error
    assert {key: after[key] for key in before} == before
    assert Saved.from_json(saved_files[-1]).scenarios == Saved.from_json(content).scenarios


def test_a_number_is_typed_and_shown_in_the_pages_language_and_linked_with_a_point():
    app = pick(open_page("metrics", view="matrix", lang="pt"), "tp", "40.000")
    assert app.query_params["tp"] == "40000"
    for written, words in [("2,5", "inteiro"), ("2.5", "não foi lido"), ("-1", "entre 0"), ("", "Digite")]:
        assert words in pick(app, "tp", written).error[0].value
        assert app.query_params["tp"] == "40000"
    assert press(app, "more:tp").query_params["tp"] == "40001"
    assert not app.error
    assert control(open_page("gradient_descent", lang="pt", start_a=-7.5), "start_a").value == "-7,5"
