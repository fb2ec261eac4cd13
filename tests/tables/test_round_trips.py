"""Whatever table is written, and however, comes back the same; whatever else is written is refused cleanly."""

import io
from datetime import date

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.notes import InputError
from mlcore.tables import COLUMN_TYPES, read_table
from mlcore.tables.missing import CODES
from mlcore.wording import SWAP_MARKS

quick = settings(derandomize=True, deadline=None, database=None, max_examples=120)
LABELS = ["Norte", "São João", "a, b", "x;y", 'say "hi"', "two\nlines", "<10", "=SUM(A1)", "Total Gás", "None"]
ROW = st.tuples(
    st.sampled_from(LABELS),
    st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    st.integers(-(10**12), 10**12).filter(lambda count: count not in CODES),
    st.dates(date(1950, 1, 1), date(2049, 12, 31)).map(pd.Timestamp),
    st.from_regex(r"0[0-9]{1,20}", fullmatch=True),
)
FRAMES = st.lists(ROW, min_size=1, max_size=12).map(
    lambda rows: pd.DataFrame(rows, columns=["região", "preço, R$", "count", "day", "code"])
)


def assert_same(table, frame):
    assert table.frame.to_dict("list") == frame.to_dict("list")


@quick
@given(
    frame=FRAMES,
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    money=st.sampled_from(["{:.2f}", "{:,.2f}", "R$ {:,.2f}", "{:.2f}%"]),
    comma=st.booleans(),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d-%b-%Y", "%B %d, %Y"]),
    title=st.sampled_from(["", "Relatório anual\r\n\r\n"]),
)
def test_text_round_trip(frame, separator, encoding, money, comma, dates, title):
    prices = [money.format(price).translate(SWAP_MARKS if comma else {}) for price in frame["preço, R$"]]
    text = frame.assign(**{"preço, R$": prices}).to_csv(index=False, sep=separator, date_format=dates)
    assert_same(read_table(io.BytesIO((title + text).encode(encoding))), frame)


@settings(quick, max_examples=30)
@given(FRAMES)
def test_workbook_and_parquet_round_trip(frame):
    workbook = io.BytesIO()
    frame.to_excel(
        workbook, index=False, engine="xlsxwriter", engine_kwargs={"options": {"strings_to_formulas": False}}
    )
    assert_same(read_table(workbook), frame)
    assert_same(read_table(io.BytesIO(frame.to_parquet())), frame)


@quick
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=20))
def test_floats_come_back_exactly(values):
    text = "id,x\n" + "".join(f"r,{value!r}\n" for value in values)
    assert read_table(io.StringIO(text)).frame["x"].tolist() == values


PIECES = [
    *',,,;;\t|\n\n\n\r" .-%()e01',
    "1.234",
    "2,5",
    "a",
    "é",
    "NA",
    "Total",
    "R$",
    "1/2/2023",
    "Fonte:",
    "inf",
    "2020",
]


@settings(quick, max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(max_size=40),
    st.sampled_from([None, None, 0, 1, 2]),
    st.sampled_from(COLUMN_TYPES),
)
def test_anything_gives_a_sound_table_or_an_input_error(data, header, kind):
    try:
        table = read_table(io.BytesIO(data), header=header, types={"a": kind, "column_1": kind})
    except InputError as error:
        notes = [error.note]
    else:
        notes = table.notes
        assert table.frame.size
        assert list(table.frame) == list(table.types)
        assert set(map(str, table.frame.dtypes)) <= {"float64", "int64", "str", "datetime64[us]"}
    assert all(note.text("pt") for note in notes)
