"""The sample files, against the outcomes in files/expected.json."""

import json
from pathlib import Path

import pandas as pd
import pytest

from mlcore.tables import read_table

FILES = Path(__file__).with_name("files")
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
each_sample = pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])


@each_sample
def test_sample_is_read_as_expected(expected):
    table = read_table(FILES / expected["file"])
    frame = table.frame
    assert frame.index.equals(pd.RangeIndex(expected["rows"]))
    assert frame.columns.is_unique
    for name, wanted in zip(frame.columns, expected["columns"], strict=True):
        assert name == wanted or wanted in expected.get("free_names", [])
    frame = frame.set_axis(expected["columns"], axis=1)
    assert {name: frame[name].sum() for name in expected["numeric"]} == pytest.approx(expected["numeric"], abs=1e-6)
    for name, levels in expected["levels"].items():
        assert sorted(map(str, frame[name].dropna().unique())) == levels
    assert {name: count for name, count in frame.isna().sum().items() if count} == expected.get("missing", {})
    for name, dates in expected.get("dates", {}).items():
        assert (frame[name].min(), frame[name].max()) == (pd.Timestamp(dates["first"]), pd.Timestamp(dates["last"]))
        assert frame[name].dt.month.sum() == dates["month_sum"]
    assert set(map(str, frame.dtypes)) <= {"float64", "int64", "str", "datetime64[us]"}
    assert table.sheet == expected.get("sheet", table.sheet)


@each_sample
def test_sample_gets_its_notes_and_no_needless_question(expected):
    table = read_table(FILES / expected["file"])
    in_reading = expected["stage"] == "reading" or expected["file"] == "infinite_ratio.csv"
    assert bool(table.doubts) == (in_reading and expected["outcome"] == "message")
    mentions = set(expected.get("mention", [])) - set(expected.get("leave_out", [])) if in_reading else ()
    for language in ("en", "pt"):
        words = " ".join(note.text(language) for note in table.notes)
        assert all(mention in words for mention in mentions)


@each_sample
def test_passing_back_the_reading_in_use_changes_nothing(expected):
    table = read_table(FILES / expected["file"])
    options = ("sheet", "header", "decimal", "date_order", "types", "na_is_label")
    again = read_table(FILES / expected["file"], **{option: getattr(table, option) for option in options})
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert not again.doubts


def test_new_rows_take_the_types_of_the_first_file():
    first = read_table(FILES / "score_reordered.csv")
    new = read_table(FILES / "score_reordered.new_rows.csv", types=first.types).frame
    assert list(new.columns) == ["carga", "peso_t", "distancia_km", "ref"]
    assert new["distancia_km"].tolist() == first.frame["distancia_km"].head(40).tolist()
    assert list(new.index[new["carga"] != first.frame["carga"].head(40)] + 1) == [5, 18, 31]
