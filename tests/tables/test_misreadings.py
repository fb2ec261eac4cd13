"""Files that a simpler reader would get wrong without a word, each kind beside the look-alikes that it must spare."""

import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.notes import InputError
from mlcore.proposals import propose_target
from tests.tables import test_files
from tests.tables.test_text import column, ids, read

RANDOM = np.random.default_rng(0)
AGES = RANDOM.integers(18, 71, 80).tolist()
SCALE = [1, 2, 3, 4, 5] * 12
DEGREES = RANDOM.normal(12, 9, 80).round(1).tolist()
INCOMES = RANDOM.integers(900, 9000, 80).tolist()


@pytest.mark.parametrize(
    ("real", "codes"),
    [
        (AGES, [999] * 4),
        (AGES, [999]),
        (AGES, [-1] * 3),
        (AGES, [-99, 999, 999, -99]),
        (SCALE, [99] * 3),
        (SCALE, [97, 98, 99, 99]),
        (SCALE, [99, 99, 999, 999]),
        (SCALE, [-9, -8, -1, -1]),
        ([*range(1, 10)] * 5, [99, 99]),
        ([*range(100)], [999] * 5),
        ([0, 1] * 20, [9, 9, 9]),
        (DEGREES, [-200] * 30),
        (DEGREES, [999.9, 999.9]),
        (INCOMES, [-200] * 5),
        (INCOMES, [9999999] * 2),
        ([0, *INCOMES], [-1] * 9),
    ],
)
def test_a_code_far_from_the_rest_is_missing_and_can_be_switched(real, codes):
    assert column(codes + real) == ([None] * len(codes) + real, {"check.code_missing"})
    assert column(codes + real, missing_codes={"x": []}) == (codes + real, {"code_kept"})


@pytest.mark.parametrize(
    ("real", "codes"),
    [(AGES, [99] * 4), (SCALE, [9] * 4), ([0, *SCALE], [-1] * 4), ([10, 20] * 9, [99] * 5), (INCOMES, [999] * 12)],
)
def test_a_code_that_may_be_real_is_kept_with_a_doubt(real, codes):
    assert column(codes + real) == (codes + real, {"check.code_kept"})
    assert column(codes + real, missing_codes={"x": codes[:1]}) == ([None] * len(codes) + real, {"code_missing"})


@pytest.mark.parametrize(
    "real",
    [
        [*range(40, 100)] * 2,
        [*range(1, 10)] * 5,
        [9, 19, 29, 99] * 9,
        [4.99, 9.99, 19.9, 99.99] * 9,
        [-1, 0, 1] * 9,
        [-1, 1] * 9,
        [*range(-3, 25)] * 2,
        [-3, -2, -2, -1, -1, -1, *range(0, 60, 2)],
        [3, 4, 4, 5, 6, 8, 8] * 9,
        [*range(100, 1000, 7), 999],
    ],
)
def test_a_real_99_stays_without_a_word(real):
    assert column(real) == (real, set())


def test_codes_must_be_a_list_of_numbers():
    with pytest.raises(InputError, match="missing_codes"):
        column(AGES, missing_codes={"x": 999})


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        (["59:10", "1:00:20", "45:00"], [59 + 1 / 6, 60 + 1 / 3, 45]),
        (["2:30", "4:00", "1:05:00"], [2.5, 4, 65]),
        (["08:30", "09:15:30", "17:00"], [510, 555.5, 1020]),
        (["-06:40", "20:38", "−00:30", "+1:00"], [-400, 1238, -30, 60]),
        (["0 days 01:30:00", "2 days, 0:00:00", "-1 days +23:00:00"], [90, 2880, -60]),
        (["1h30", "2h05min"], [90, 125]),
    ],
)
def test_durations_are_hours(cells, minutes):
    assert column(cells)[0] == pytest.approx(np.array(minutes) / 60)


def test_stored_durations_are_hours():
    spans = pd.to_timedelta([90, -30, None], unit="min")
    for unit in ("s", "us", "ns"):
        table = test_files.read(pd.DataFrame({"x": spans.as_unit(unit)}).to_parquet())
        np.testing.assert_array_equal(table.frame["x"], [1.5, -0.5, np.nan])


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.integers(0, 29), min_size=2, max_size=2, unique=True), st.sampled_from(",;\t"), st.booleans())
def test_two_stray_quotes_swallow_no_row(places, separator, in_words):
    names = ["Acme"] * 30
    names[min(places)], names[max(places)] = ('"Acme', 'Acme"') if in_words else ('"', '"')
    table = read("".join(f"{name}{separator}{units}\n" for units, name in [("units", "who"), *enumerate(names)]))
    assert table.frame.to_dict("list") == {"who": names, "units": list(range(30))}
    assert table.doubts[0].values["lines"] == sorted(place + 2 for place in places)


def test_a_long_text_does_not_hide_the_separator():
    assert read("Title\na\tb\n" + "".join(f"{n}\t{'0.5, ' * (2500 + n)}\n" for n in range(9))).frame.shape == (9, 2)


def test_an_address_of_two_lines_is_one_cell():
    assert read('n,address\n1,"12 Main St\nSalem, OR"\n2,none\n').frame["n"].tolist() == [1, 2]


DAYS = pd.date_range("2024-02-20", periods=45)
MONTHS = pd.date_range("2019-01-01", periods=48, freq="MS")


@pytest.mark.parametrize("dates", [DAYS, MONTHS, DAYS[::-3]], ids=["days", "months", "falling"])
@pytest.mark.parametrize("form", ["%y-%m-%d", "%y/%m/%d", "%d-%m-%y", "%d/%m/%y", "%d%m%Y", "%Y%m%d", "%y%m%d"])
def test_short_and_compact_dates(dates, form):
    text = pd.DataFrame({"Data": dates.strftime(form), "n": 5}).to_csv(index=False)
    assert read(text).frame["Data"].tolist() == dates.tolist()


def test_the_place_of_the_year_can_be_switched():
    assert column(["24-02-20"])[1] >= {"check.year_last"}
    assert column(["24-02-20"], date_order="ymd")[0] == [pd.Timestamp("2024-02-20")]
    assert column(DAYS.strftime("%y-%m-%d"), date_order="dmy")[0][0] == pd.Timestamp("2020-02-24")


def test_numbers_are_dates_only_under_a_date_s_name():
    rows = [["Date", "Data", "sales per day", "paid to date", "day"]]
    rows += [[45292 + n, 1022022 + n * 10**6, 45292 + n, 45292 + n, n + 1] for n in range(20)]
    table = test_files.read(test_files.workbook(Data=rows))
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-01-01"), pd.Timestamp("2022-02-01"), 45292, 45292, 1]


@pytest.mark.parametrize(
    "text",
    [
        "lat;lon;pop\n-23.550;-46.633;12.325.232\n-3.119;-60.021;45.100\n",
        "lat;lon;pop;area\n-23.550;-46.633;12.325.232;1,5\n-3.119;-60.021;45.100;2,25\n",
        "lat;lon;pop\n-23.5500;-46.6330;850\n-3.1190;-60.0210;45.100\n",
    ],
)
def test_coordinates_beside_dotted_thousands(text):
    assert read(text).frame.iloc[1].tolist()[:3] == [-3.119, -60.021, 45100]


def test_a_column_at_odds_with_the_file_s_decimal_mark_is_a_doubt():
    text = "y;pop\n" + "".join(f"-{n}.55{n};{n}.325.232\n" for n in range(1, 9))
    assert [note.values["columns"] for note in read(text).doubts] == [["y"]]


def test_a_dash_is_zero_in_a_table_with_totals():
    text = "who;a;b\nAna;-;30\nBia;2;-\nCaio;25;1\nDavi;7;4\n"
    assert read(text + "Total;34;35\n").frame["a"].tolist() == [0, 2, 25, 7]
    assert read(text + "Total;34;35\n", dash_is_zero=False).frame["a"].isna().sum() == 1
    assert (read(text).frame["a"].isna().sum(), ids(read(text))) == (1, {"markers", "check.dash_missing"})
    assert read(text, dash_is_zero=True).frame["b"].tolist() == [30, 0, 1, 4]
    assert read(text + "Eva;0;0\nTotal;34;35\n").frame["a"].isna().sum() == 1


@pytest.mark.parametrize(
    "header",
    [
        "Store,Web,,Shop,\nStore,Orders,Sales,Orders,Sales\n",
        "Store,Web,,Shop,\n,Orders,Sales,Orders,Sales\n",
        "Store,Web,Web,Shop,Shop\nStore,Orders,Sales,Orders,Sales\n",
        "Store,Channel,,,\nStore,Web,,Shop,\nStore,Orders,Sales,Orders,Sales\n",
    ],
)
def test_names_under_their_groups(header):
    frame = read(header + "A,1,20,3,40\nB,5,60,2,10\nC,4,30,7,90\n").frame
    assert (list(frame), len(frame)) == (["Store", "Web Orders", "Web Sales", "Shop Orders", "Shop Sales"], 3)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("names", [["1", "2", "3"], ["4", "9", "12"], ["Fiat", "Ford", "Kia"]])
def test_row_names_without_a_place_in_the_header(separator, names):
    text = "age,arm,mm\n" + "".join(f"{name},{40 + n},drug,1{n}\n" for n, name in enumerate(names))
    assert read(text.replace(",", separator)).frame["age"].tolist() == [40, 41, 42]


def test_rows_that_a_spreadsheet_cut_at_their_commas():
    rows = [["hour;delay;km"], ["4;19", "7;3", 5], ["7;12;8"], ["2;15", "25;4"]]
    text = "".join(",".join([*map(str, row), "", "", ""][:4]) + "\r\n" for row in rows)
    for table in (read(text), read("Delays,,,\n" + text), test_files.read(test_files.workbook(Data=rows))):
        assert table.frame.to_dict("list") == {"hour": [4, 7, 2], "delay": [19.7, 12, 15.25], "km": [3.5, 8, 4]}


@pytest.mark.parametrize("encoding", ["cp850", "mac-roman", "cp1250"])
def test_an_old_encoding_is_a_doubt_and_can_be_switched(encoding):
    cities = ["Łódź", "Poznań", "Plzeň"] if encoding == "cp1250" else ["Belém", "Goiânia", "São Paulo"]
    data = ("cidade;n\n" + "".join(f"{city};1\n" for city in cities * 3)).encode(encoding)
    assert "encoding" in str(test_files.read(data).doubts[0])
    table = test_files.read(data, encoding=encoding)
    assert (table.frame["cidade"].tolist(), table.doubts) == (cities * 3, ())


def test_formulas_without_a_saved_result_say_how_to_get_one():
    rows = [["x", "twice"], *([n, f"=2*A{n + 1}"] for n in range(1, 9))]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    for data in (file.getvalue(), test_files.workbook(Data=rows)):
        assert "8 formulas have no saved result" in str(test_files.read(data).doubts[0])

    def calculate(book):
        for n in range(1, 9):
            book.worksheets()[0].write_formula(n, 1, "=1", None, n - 1)

    assert not test_files.read(test_files.workbook(calculate, Data=rows)).doubts


def test_a_sparse_column_is_a_better_target_than_a_name():
    text = "country,2021,2022\n" + "".join(
        f"Land {n},{n * 1.5 if n % 3 == 0 else ''},{n * 2.5 if n % 3 == 1 else ''}\n" for n in range(60)
    )
    assert propose_target(read(text)) == "2022"


def test_cells_can_be_kept_as_the_file_holds_them():
    table = read("Title\n\nsku,,sku\n1.10, sp ,1E5\n2.5,SP,NA\n", keep_cells=True)
    assert table.cells.columns.tolist() == ["sku", "", "sku"]
    assert table.cells.to_numpy().tolist() == [["1.10", " sp ", "1E5"], ["2.5", "SP", "NA"]]
    row = [7, date(2024, 1, 2), True, "007"]
    book = test_files.workbook(Data=[[], [None, *"abcd"], [None, *row]])
    assert test_files.read(book, keep_cells=True).cells.iloc[0].tolist() == row
