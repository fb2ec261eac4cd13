import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlcore
from mlcore import InputError, Measure, Scale, SetTo, Shift
from mlcore.scenarios.actions import Action
from mlcore.scenarios.saved import Saved
from mlcore.scenarios.scoring import score
from mlcore.scenarios.second_file import read_like
from mlcore.scenarios.segments import Between, OneOf, Scenario
from tests.scenarios.test_what_if import FRAME, MODEL, shop

FILES = Path(__file__).parents[1] / "tables" / "files"
FIRST = mlcore.read_table(FILES / "score_reordered.csv")
FREIGHT = mlcore.fit(mlcore.define(FIRST, "frete"), "linear")


def scored(model, text):
    return score(model, read_like(model.problem, io.StringIO(text)).frame)


def test_a_reordered_file_keeps_its_rows_and_reports_the_unseen_category():
    result = scored(FREIGHT, (FILES / "score_reordered.new_rows.csv").read_text())
    table, known = result.table(), (result.doubts == "").to_numpy()
    assert table["ref"].tolist() == [f"N{number:03}" for number in range(1, 41)]
    assert table["frete predicted"][known].tolist() == pytest.approx(FREIGHT.predict(FIRST.frame.head(40))[known])
    assert (np.flatnonzero(table["blank or unseen in"] == "carga") + 1).tolist() == [5, 18, 31]
    assert "“carga” has categories that the model never saw: “viva”, in data rows 5, 18, 31" in str(result.notes[0])


def test_its_own_number_format_and_spellings_give_the_same_predictions():
    result = scored(
        FREIGHT, "CARGA ;Peso_t;distancia_km;frete predicted\nGranel;27,13;353;1\nREFRIGERADA ;17,54;529;2\n"
    )
    assert result.outputs == pytest.approx(FREIGHT.predict(FIRST.frame.head(2)))
    assert result.table()["frete predicted"].tolist() == [1, 2]
    assert {note.id for note in result.notes} == {"what_if.matched"}


def test_codes_flags_and_na_match_the_levels_that_were_fitted():
    frame = pd.DataFrame(
        {"shop": ["7", "12"] * 20, "area": ["NA", "NA", "EU", "EU"] * 10, "open": [True] * 25 + [False] * 15}
    )
    model = mlcore.fit(mlcore.define(frame.assign(y=np.arange(40.0) ** 2), "y", list(frame)), "linear")
    result = scored(model, "shop,area,open\n007,NA,TRUE\n12.0,NA,verdadeiro\n")
    assert result.outputs == pytest.approx(model.predict(frame.head(2)))
    assert not result.notes


def test_gaps_and_far_values_keep_their_rows_and_are_marked():
    result = scored(FREIGHT, "carga,peso_t,distancia_km\nseca,,300\n,9.5,90000\nseca,9.5,300\n")
    assert result.doubts.tolist() == ["peso_t", "distancia_km, carga", ""]
    assert np.isfinite(result.outputs).all()


@pytest.mark.parametrize("text", ["carga,distancia_km\nseca,300\n", "carga,peso_t,distancia_km\nseca,heavy,300\n"])
def test_a_missing_or_unreadable_column_is_named(text):
    with pytest.raises(InputError, match="peso_t"):
        scored(FREIGHT, text)


def test_classes_get_a_label_and_probabilities():
    model = mlcore.fit(mlcore.define(FIRST, "carga"), "linear")
    table = score(model, FIRST.frame).table("pt")
    assert table["carga previsto"].tolist() == model.predict(FIRST.frame).tolist()
    assert table["P(carga = seca)"].tolist() == model.predict_proba(FIRST.frame)["seca"].tolist()


CUT = Scenario({"price": Scale(0.9), "day": SetTo("2024-05-01")}, {"region": OneOf(("south",)), "unused": Between(0)})
SAVED = Saved.of(MODEL.problem, "linear", MODEL.settings, CUT, {"ação": CUT}, money=Measure(None, 2.5, "price"))


def test_a_set_up_holds_no_rows_and_applies_to_the_next_table():
    written = SAVED.to_json()
    assert len(written) < 1900
    assert (
        Saved.of(MODEL.problem.take(np.arange(9)), "linear", MODEL.settings, CUT, {"ação": CUT}, money=SAVED.money)
        == SAVED
    )
    problem = Saved.from_json(written.encode("utf-8-sig")).define(shop(90, seed=5).iloc[:, ::-1])
    assert (problem.target, problem.predictors, len(problem)) == ("units", MODEL.problem.predictors, 90)


NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
SCENARIOS = st.builds(
    Scenario,
    st.dictionaries(
        st.text(),
        st.builds(Scale, NUMBERS) | st.builds(Shift, NUMBERS) | st.builds(SetTo, NUMBERS | st.text()),
        max_size=3,
    ),
    st.dictionaries(
        st.text(), st.builds(OneOf, st.tuples(st.text())) | st.builds(Between, NUMBERS, st.none()), max_size=3
    ),
    action=st.builds(Action, st.floats(0, 1), NUMBERS, NUMBERS, st.booleans()),
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SCENARIOS, st.dictionaries(st.text(max_size=40), SCENARIOS, max_size=2))
def test_any_scenario_comes_back_as_it_was_saved(present, named):
    saved = Saved.of(MODEL.problem, "linear", MODEL.settings, present, named)
    assert Saved.from_json(saved.to_json()) == saved


@pytest.mark.parametrize(
    ("frame", "column"),
    [
        (FRAME.drop(columns="staff"), "staff"),
        (FRAME.drop(columns="unused"), "unused"),
        (FRAME.drop(columns="units"), "units"),
        (FRAME.assign(price="dear"), "price"),
        (FRAME.assign(day=3), "day"),
        (FRAME.assign(unused="some"), "unused"),
    ],
)
def test_a_mismatch_names_the_column(frame, column):
    with pytest.raises(InputError, match=f"“{column}”"):
        SAVED.define(frame)


def edited(**fields):
    return json.dumps(json.loads(SAVED.to_json()) | fields)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\x80\x04\x95", "not a set-up"),
        ("[" * 100_000, "not a set-up"),
        ("{}", "not a set-up"),
        (edited(version=3), "version “3”"),
        ('{"format": "ml-explorer-setup", "version": 1}', "entry: “target”"),
        (edited(model="magic"), "entry: “model”"),
        (edited(rows=[1]), "entry: “rows”"),
        (edited(present={"changes": {"price": {"times": 2}}, "filters": {}}), "present / changes / price"),
        (
            edited(present={"changes": {"price": {"scale": float("nan")}}, "filters": {}}, version=1),
            "“price” needs a number",
        ),
        (edited(settings={"penalty": -1}), "penalty"),
    ],
    ids=range(10),
)
def test_a_bad_file_names_its_fault(content, words):
    with pytest.raises(InputError, match=words):
        Saved.from_json(content).define(FRAME)
