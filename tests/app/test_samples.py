"""The tables in sample_data/: those that ship, and those that a lecturer adds."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mlcore
from mlcore.wording import LANGUAGES
from mlui import SITE, state, text
from mlui.frame import course, naming, sample_file, samples
from mlui.frame.samples import SAMPLES
from tests.pages.driver import assert_sound, charts, control, dataset, open_page, screens, text_of

SHIPPED = SITE / "sample_data"
README = (SHIPPED / "README.md").read_text("utf-8")
SHORTEST, NAMED = re.findall(r"```toml\n(.*?)```", README, re.DOTALL)


def rents():
    random = np.random.default_rng(0)
    area, months = random.uniform(30, 120, 120).round(1), random.integers(1, 60, 120)
    return pd.DataFrame(
        {
            "area_m2": area,
            "months in flat": months,
            "região": random.choice(["Sé", "Lapa", "Mooca"], 120),
            "rent": (800 + 25 * area + random.normal(0, 300, 120)).round(2),
            "late": (months + random.normal(0, 15, 120) < 22).astype(int),
        }
    )


@pytest.fixture
def add(tmp_path, monkeypatch):
    """Write rents.toml in a folder that has two of the app's tables, and rents.csv as a Brazilian Excel saves it."""
    for name in ("cars.csv", "cars.toml", "late_payments.toml"):
        shutil.copy(SHIPPED / name, tmp_path)
    rents().to_csv(tmp_path / "rents.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    monkeypatch.setattr(samples, "FOLDER", tmp_path)

    def write(content, encoding="utf-8"):
        (tmp_path / "rents.toml").write_text(content, encoding)
        samples.read_folder.cache_clear()  # two writes may fall within one tick of the file system's clock

    return write


@pytest.fixture
def showing():
    """Begin a run that has chosen these tables."""

    def begin(language, *tables):
        state.CURRENT.set(state.Run(language))
        for table in tables:
            sample = SAMPLES[table] if isinstance(table, str) else None
            names = naming.names_of(sample, sample.problem if sample else table, language)
            state.run().names = naming.agreed(state.run().names, names)

    token = state.CURRENT.set(state.Run("en"))
    yield begin
    state.CURRENT.reset(token)


def test_the_folder_has_no_mistakes():
    assert samples.listing().mistakes == {}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_shipped_table_is_named_in_full(name):
    sample = SAMPLES[name]
    problem = sample.problem
    assert all(sample.words("about", language) for language in LANGUAGES)
    assert set(sample.keys.get("events", [])) == set(problem.classes)
    assert set(problem.frame.columns) - set(sample.keys.get("columns", [])) <= {"x", "y", "x1", "x2"}
    assert {level for levels in problem.schema.levels.values() for level in levels} <= set(
        sample.keys.get("levels", [])
    )
    if not sample.simulation:
        assert sample.words("credit", "en")
        assert not sample.table.doubts
        as_pandas = pd.read_csv(SHIPPED / sample.file, dtype=dict.fromkeys(sample.keys.get("categories", []), "str"))
        columns = [*problem.predictors, problem.target]
        pd.testing.assert_frame_equal(sample.table.frame[columns], as_pandas[columns])


def test_the_readme_gives_each_key_and_each_licence():
    assert all(re.search(rf"`\[?{key}\]?`", README) for key in sample_file.FORMAT["properties"])
    assert set(re.findall(r"\(licences/(.+?)\)", README)) == {path.name for path in (SHIPPED / "licences").iterdir()}


def test_a_value_gets_its_unit_and_a_class_its_event(showing):
    def written(value):
        return text.fill("{value}", text.language(), {"value": value}, text.in_markdown)

    showing("pt", "cars", "late_payments")
    assert [written(text.quantity("dist", value)) for value in (1, 45.34)] == ["1 pé", "45,34 pés"]
    assert written(text.Event("late", "yes")) == "atraso"
    assert text.heading("dist") == "Distância de frenagem (pés)"
    assert text.label("contract_revolving") == "Contrato: rotativo"
    showing("en", mlcore.define(samples.load("late_payments").frame, "late"))
    assert written(text.quantity("instalment", 1500)) == "1,500"
    assert written(text.Event("late", "yes")) == "` late ` = ` yes `"


def test_a_word_that_two_tables_dispute_stays_as_it_is(showing):
    showing("en", "king_county", "churn")
    assert [text.heading(word) for word in ("price", "lat")] == ["price", "Latitude (degrees)"]
    showing("en", "cars", mlcore.define(rents().rename(columns={"area_m2": "speed"}), "late"))
    assert [text.heading(word) for word in ("speed", "dist")] == ["speed", "Braking distance (feet)"]


def test_links_and_scripts_keep_the_files_names():
    app = open_page("linear_regression", data="mtcars", lang="pt")
    assert "Potência" in control(app, "x").options
    control(app, "x").set_value("hp").run()
    assert app.session_state["run"].link["x"] == "hp"
    assert app.session_state["run"].code[0].problem.predictors == ["hp"]


def test_an_upload_of_a_sample_keeps_its_names():
    open_page("linear_regression")  # so that the cache holds the sample's chart
    app = open_page("linear_regression", samples.load("cars"), data="upload")
    assert "raking distance" not in text_of(app) + str([spec for spec, _ in charts(app)])


def test_the_target_alone_is_enough(add):
    add(SHORTEST)
    problem = samples.load("rents")
    assert problem.task == "regression"
    assert problem.frame["rent"].tolist() == rents()["rent"].tolist()
    assert set(problem.schema.levels["região"]) == {"Sé", "Lapa", "Mooca"}
    app = open_page("linear_regression", data="rents")
    assert_sound(app)
    assert app.session_state["run"].controls["data"] == ["rents", "cars"]
    assert app.session_state["run"].values["x"] == "area_m2"
    assert open_page("logistic_regression").session_state["run"].controls["data"] == ["late_payments"]


def test_a_link_to_a_view_that_the_table_does_not_suit_says_what_it_shows(add):
    add(SHORTEST)
    [warning] = open_page("logistic_regression", data="rents").warning
    assert "cannot use rents" in warning.value
    assert "sample table: Late payments" in warning.value
    assert not open_page("linear_regression", data="rents").warning


def test_coded_classes_get_their_words(add):
    add(NAMED, "utf-8-sig")
    app = open_page("metrics", view="threshold", data="rents", lang="pt")
    assert set(dataset(app, "cells")["observed"]) == {"late", "on time"}
    assert "Probabilidade de atraso" in str([spec for spec, _ in charts(app)])


def test_a_mended_file_shows_without_a_restart(add, tmp_path):
    add('target = "rnt"')
    assert "rents" not in SAMPLES
    (tmp_path / "rents.toml").write_text(SHORTEST)
    assert "rents" in SAMPLES


def test_a_lecturers_words_stay_text(add):
    add(f'{SHORTEST}about = "From R$ 5 to R$ 9 ![x](a.png)"\n[columns]\nrent.name = "**rent** in R$"')
    shown = text_of(open_page("linear_regression", data="rents"))
    assert r"From R\$ 5 to R\$ 9 !\[x\](a.png)" in shown
    assert "` **rent** in R$ `" in shown
    add('target = "late"\n[levels]\n0 = "*a*"\n1 = "*b*"')
    leaf = open_page("decision_trees", view="follow", data="rents").info[0].value
    assert "` *" in leaf
    assert not re.search(r"\*[ab]\*", re.sub(r"` .*? `", "", leaf))


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("", ["target"]),
        ("target = rent", ["line 1"]),
        ('target = "Rent"', ["target", "“Rent”", "“rent”"]),
        ('taget = "rent"', ["taget", "target"]),
        ("target = 3", ["target"]),
        (f'{SHORTEST}file = "../cars.csv"', ["“file”"]),
        (f'{SHORTEST}task = "regresion"', ["task", "“regression”"]),
        (f'{SHORTEST}left_out = "late"', ["left_out"]),
        (f'{SHORTEST}left_out = ["lat"]', ["left_out", "“late”"]),
        (f'{SHORTEST}categories = ["lat"]', ["categories"]),
        (f'{SHORTEST}drawn = ["região"]', ["drawn"]),
        (f'{SHORTEST}title.es = "Alquileres"', ["title.es"]),
        (f'{SHORTEST}[columns]\nrent = "rent"', ["columns.rent"]),
        (f'{SHORTEST}[columns]\nrent.units = "reais"', ["columns.rent.units", "“unit”"]),
        (f'{SHORTEST}[columns]\narea.name = "area"', ["columns", "area_m2"]),
        (f'{SHORTEST}[columns]\narea_m2.name = "rent"', ["columns.area_m2"]),
        (f'{SHORTEST}[levels]\nSe = "centre"', ["levels", "Sé"]),
        (f'{SHORTEST}[levels]\nLapa = "west"\nMooca = "west"', ["levels."]),
        ('target = "late"\npositive = "yes"', ["positive"]),
        ('target = "late"\n[events]\nyes = "a delay"', ["events"]),
        ('target = "região"\ntask = "regression"', ["target", "região"]),
    ],
)
def test_a_mistake_names_the_file_and_the_key(add, content, named):
    add(content)
    listing = samples.listing()
    assert list(listing.samples) == ["cars", "late_payments"]
    for language in LANGUAGES:
        assert all(word in listing.mistakes["rents"].text(language) for word in ["rents.toml", *named])


def test_other_mistakes_in_the_folder(add):
    assert "rents.toml" in str(samples.listing().mistakes["rents.csv"])
    add('target = "região"', "cp1252")
    assert "UTF-8" in str(samples.listing().mistakes["rents"])


def test_a_mistake_is_shown_and_breaks_nothing_else(add):
    add('target = "rnt"')
    app = open_page("linear_regression")
    assert "rents.toml" in app.sidebar.warning[0].value
    assert charts(app)
    linked = open_page("linear_regression", data="rents")
    assert all(words in linked.main.warning[0].value for words in ("rents.toml", "sample table: Cars"))


COLUMN = st.sampled_from(['"rent"', '"late"', '"região"', '"area_m2"', '"months in flat"'])
COLUMNS = st.lists(COLUMN, max_size=5).map(lambda names: f"[{', '.join(names)}]")
KEYS = {
    "task": st.sampled_from(['"regression"', '"classification"']),
    "positive": st.sampled_from(["1", '"1"', '"Sé"', "true", "1.5"]),
    "decimal": st.sampled_from(['"."', '","']),
    "simulation": st.just('"curve"'),
    "title": st.sampled_from(['" "', "{}", '{pt = "a"}', "[]"]),
    **dict.fromkeys(("left_out", "categories", "drawn"), COLUMNS),
}


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(COLUMN, st.lists(st.one_of(value.map(f"{key} = {{}}".format) for key, value in KEYS.items()), max_size=3))
def test_any_keys_give_a_table_or_a_message(add, target, lines):
    add("\n".join([f"target = {target}", *lines]))
    listing = samples.listing()
    assert ("rents" in listing.samples) != ("rents.toml" in str(listing.mistakes.get("rents")))


@pytest.mark.exhaustive
@pytest.mark.parametrize("content", [SHORTEST, NAMED], ids=["number", "classes"])
def test_every_screen_that_offers_it_draws_it(add, tmp_path, content):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    add(content)
    offered = 0
    for name, view in screens([*course.LESSONS, "compare", "what_if"]):
        app = open_page(name, view=view, data="rents")
        if app.session_state["run"].values.get("data") == "rents":
            offered += 1
            assert charts(app) or app.warning, (name, view)
    assert offered > 25
