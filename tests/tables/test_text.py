"""Delimited text as people save it. Each case states the values that must come out."""

import io
import re

import pandas as pd
import pytest

from mlcore.notes import InputError, messages
from mlcore.tables import NO_HEADER, read_table
from mlcore.wording import LANGUAGES

CLEAN = "name,city,units,price\nAna,Rio,3,1.5\nBia,Natal,4,2.25\nCaio,Rio,5,4.5\nDavi,Natal,8,7.5\nEva,Rio,10,3.5\n"
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)
BRAZILIAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    table = read_table(io.StringIO(text), **options)
    assert all(note.text(language) for note in table.notes for language in LANGUAGES)
    return table


def column(cells, separator="\t", **options):
    """Read cells as the column x, beside a column of labels."""
    table = read(f"id{separator}x\n" + "".join(f"r{i}{separator}{cell}\n" for i, cell in enumerate(cells)), **options)
    return [None if pd.isna(value) else value for value in table.frame["x"]], ids(table)


def ids(table):
    return {note.id.removeprefix("tables.") for note in table.notes}


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (CLEAN, ""),
        (CLEAN.replace("\n", "\r\n"), ""),
        (CLEAN.replace("\n", "\r"), ""),
        (CLEAN.replace(",", "\t"), ""),
        (CLEAN.replace(",", " | "), ""),
        (CLEAN.replace(",", "   "), ""),
        (CLEAN.replace("\n", ",\n"), ""),
        (re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN).replace(",", ", "), ""),
        (CLEAN + ",,,\n" * 5000, ""),
        (BRAZILIAN, "decimal_comma"),
        (BRAZILIAN.replace(";", " "), "decimal_comma"),
        ("sep=;\n" + BRAZILIAN, "titles decimal_comma"),
        ("Vendas, 2023\n" + BRAZILIAN + "Fonte: a, b\n", "titles footer decimal_comma"),
        ("Sales,,,\n,,,\n" + CLEAN, "titles"),
        ("Title\n" * 25 + CLEAN, "titles"),
        ("Exported,2024-01-05\nRows,5\n\n" + CLEAN, "titles"),
        ("From,Ana,Rows,5\n\n" + CLEAN, "titles"),
        ("Who,Who,Sale,Sale\n" + CLEAN, "titles"),
        ("name,city,Sale,\n,,units,price\n".replace("Sale", "units") + BODY, "check.second_header"),
        (HEADER + ",,kg,R$\n" + BODY, "check.second_header"),
        (HEADER + ",,-,$\n" + BODY, "check.second_header"),
        ("|" + (HEADER + "---,---,---,---\n" + BODY).replace(",", "|").replace("\n", "|\n|"), "check.second_header"),
        ("```csv\n" + CLEAN + "```\n", "titles footer"),
        (HEADER + ROWS[0] + "\n , , ,\n" + "".join(ROWS[1:]), "blank_rows"),
        (HEADER + ROWS[0] + HEADER + "".join(ROWS[1:]), "repeated_header"),
        ("Report\n" + HEADER + ROWS[0] + "Report\n" + HEADER + "".join(ROWS[1:]), "titles repeated_header"),
        (CLEAN + "Total,,30,19.25\n", "totals"),
        (CLEAN + "TOTAL GERAL,,31,\n", "totals"),
        (CLEAN + ",Total,30,\n", "totals"),
        (CLEAN + "Total de vendas,,30,19.25\n", "totals"),
        (CLEAN + ",,30,19.25\n", "totals"),
        (CLEAN + "Total,,30,19.25\nMédia,,6,3.85\n\nFonte: IBGE, censo\nDados de 2023\n", "totals footer"),
        (HEADER + "Total,,30,19.25\n" + BODY, "totals"),
        (HEADER + "".join(ROWS[:2]) + "Subtotal,,7,3.75\n" + "".join(ROWS[2:]) + "Subtotal,,23,15.5\n", "totals"),
        (CLEAN + "\nValues may be revised later.,,,\n", "footer"),
        (CLEAN + "Source:,IBGE,,\n", "footer"),
        (CLEAN + "(5 rows)\n", "footer"),
    ],
)
def test_layouts_give_the_clean_table(text, notes):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, pd.read_csv(io.StringIO(CLEAN)))
    assert ids(table) == set(notes.split())


@pytest.mark.parametrize(
    "row",
    [
        "Total Gás,Rio,7,2.5",
        "Total Gás,,31,",
        "Total,,7,2.5",
        "Total,Rio,7,2.5",
        "Total Express,Rio,900,800",
        "Média,Rio,6,9",
        "Fonte Nova,,,",
        "Nota Dez Papelaria,,,",
        "Maria da Silva Santos,,,",
        "Zeca,,,",
        ",,7,2.5",
        ",Rio,,",
        "Zeca,Rio,NA,NA",
    ],
)
def test_a_real_row_stays_wherever_it_stands(row):
    name = row.split(",")[0]
    assert read(CLEAN + row).frame["name"].fillna("").tolist() == ["Ana", "Bia", "Caio", "Davi", "Eva", name]
    assert read(HEADER + row + "\n" + BODY).frame["name"].fillna("").tolist()[:2] == [name, "Ana"]


def test_total_as_a_category_stays():
    plans = "plan,fee\n" + "".join(
        f"{plan},{i % 3 + 1}\n" for i, plan in enumerate(["Basic", "Basic", "Total", "Plus"] * 9)
    )
    assert len(read(plans).frame) == 36


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    data = ("região;valor\n" + "Sul;1\n" * 300 + "São João – Leste;2\n").encode(encoding)
    assert read_table(io.BytesIO(data)).frame["região"].iloc[-1] == "São João – Leste"


@pytest.mark.parametrize(
    ("text", "names", "rows", "header"),
    [
        (BODY, ["column_1", "column_2", "column_3", "column_4"], 5, NO_HEADER),
        ("1,5;2,5\n3,5;1,25\n4,5;7,5\n", ["column_1", "column_2"], 3, NO_HEADER),
        ("a,x\nb,x\na,y\nb,y\n", ["column_1", "column_2"], 4, NO_HEADER),
        ("Ana,2020,5\nBia,2021,7\nCaio,2019,6\n", ["column_1", "column_2", "column_3"], 3, NO_HEADER),
        ("city,2022,2023\nRio,5,7\nNatal,6,9\n", ["city", "2022", "2023"], 2, 1),
        ("0,1,2\n5.5,3,1\n2.5,8,4\n", ["0", "1", "2"], 2, 1),
        ("city,2023-01,2023-02\nRio,5,7\nNatal,6,9\n", ["city", "2023-01", "2023-02"], 2, 1),
        ("q,A,,B,\n,2022,2023,2022,2023\nx,5,6,7,8\ny,1,9,3,4\n", ["q", "A 2022", "A 2023", "B 2022", "B 2023"], 2, 1),
        (",A,,B,\nq,min,max,min,max\nx,5,6,7,8\ny,1,9,3,4\n", ["q", "A min", "A max", "B min", "B max"], 2, 2),
        ("name,mark\n,absent\nBia,7\nCaio,8\n", ["name", "mark"], 3, 1),
        ("who,where\nAna,Rio\nBia,Natal\n", ["who", "where"], 2, 1),
        ("Author,Ana\n\nx,y\n1,2\n3,5\n4,4\n", ["x", "y"], 3, 3),
        (",a,b\n0,x,1\n1,y,2\n", ["column_1", "a", "b"], 2, 1),
        ('"a" "b"\n"r1" 1 2.5\n"r2" 3 4.5\n', ["column_1", "a", "b"], 2, 1),
        ("a,a,a_2,A\n1,2,3,4\n", ["a", "a_3", "a_2", "A"], 1, 1),
        ('"unit\nprice",[b],{c}\n1,2,3\n', ["unit price", "[b]", "{c}"], 1, 1),
        ("valor\n1,5\n2,25\n3\n", ["valor"], 3, 1),
        ("city\nSão Paulo\nRio\n", ["city"], 2, 1),
        ("a,b,c\n1,,\n2,,\n3,,\n4,,\n5,,\n6,,\n7,8,9\n", ["a", "b", "c"], 7, 1),
        ("a,b,c\n1,,\n,2,\n,,x\n4,,\n5,,\n6,,\n,7,\n", ["a", "b", "c"], 7, 1),
    ],
)
def test_header(text, names, rows, header):
    table = read(text)
    assert (list(table.frame), len(table.frame), table.header) == (names, rows, header)


def test_header_can_be_switched_and_lines_count_as_in_an_editor():
    text = '"A title\nof two lines"\n\n1;7\n3;4\n5;2\n'
    assert read(text).doubts[0].values == {"line": 4}
    assert read(text, header=4).frame.to_dict("list") == {"1": [3, 5], "7": [4, 2]}
    assert read(CLEAN, header=NO_HEADER).frame.iloc[0].tolist()[:2] == ["name", "city"]


@pytest.mark.parametrize(
    ("cells", "values", "notes"),
    [
        (["1,234.5", "12", "-0.5", "1e3", ".5"], [1234.5, 12, -0.5, 1000, 0.5], ""),
        (["1.234.567", "2.500"], [1234567, 2500], "decimal_comma"),
        (["1 234,5", "1\u202f000", "−2"], [1234.5, 1000, -2], "decimal_comma"),
        (["1'234.5", "1,23,456"], [1234.5, 123456], ""),
        (["($1,200.50)", "$ (3.00)", "-$4", "$-5", "$ -"], [-1200.5, -3, -4, -5, 0], "symbols negatives"),
        (["12,50-", "3,00"], [-12.5, 3], "negatives decimal_comma"),
        (["12,5 €", "(3,0 €)"], [12.5, -3], "symbols negatives decimal_comma"),
        (["12.5%", "-3 %"], [12.5, -3], "percent"),
        (["70 m2", "85.5 m2"], [70, 85.5], "symbols"),
        (["1,5", "2.5", "3,25"], [1.5, 2.5, 3.25], "decimal_comma check.mixed_numbers"),
        (["1.234", "2.500"], [1.234, 2.5], "check.decimal_point"),
        (["850", "1.234"], [850, 1234], "check.decimal_comma"),
        (["$1,234", "$2,500"], [1234, 2500], "symbols check.decimal_point"),
        (["1", "n/d", "#DIV/0!", "-", "2"], [1, None, None, None, 2], "markers"),
        (["1", "-inf", "1e999"], [1, None, None], "infinite"),
        (["1", "2", "about 3", "4", "5"], [1, 2, None, 4, 5], "check.not_numbers"),
        (["0", "1", "2", "3+"] * 3, ["0", "1", "2", "3+"] * 3, "check.partly_values"),
        (["5 kg", "300 g"], ["5 kg", "300 g"], "check.units"),
        (["4G", "5G", "12A"], ["4G", "5G", "12A"], ""),
        (["007", "120", ""], ["007", "120", None], "codes"),
        (["9007199254740993", "12"], ["9007199254740993", "12"], "codes"),
        (["123.456.789-09", "01310-100", "1.2.10"], ["123.456.789-09", "01310-100", "1.2.10"], ""),
        (["NA", "EU", "APAC", "EU"], ["NA", "EU", "APAC", "EU"], "na_label"),
        (["yes", "NA", "no", "yes"], ["yes", None, "no", "yes"], "check.na_missing"),
        (["Asia", "NA", "Europe"], ["Asia", "NA", "Europe"], "check.na_label"),
        (["a", "?", "None", "#N/A"], ["a", None, "None", None], "markers"),
        (["+", "-", "+"], ["+", "-", "+"], "check.na_label"),
        (["São Luís", " SÃO  LUÍS", "Sa\u0303o Luís", "São Luís", "Rio"], ["São Luís"] * 4 + ["Rio"], "spellings"),
        (["Não", "Nao", "Sim"], ["Não", "Nao", "Sim"], "check.similar"),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"], ""),
    ],
)
def test_values(cells, values, notes):
    assert column(cells) == (values, set(notes.split()))


@pytest.mark.parametrize(
    ("cells", "dates", "notes"),
    [
        (["2023-01-02", "2023-01-03 10:30:00"], ["2023-01-02", "2023-01-03 10:30"], ""),
        (["02/01/2023", "25/1/2023 14:05"], ["2023-01-02", "2023-01-25 14:05"], "day_first"),
        (["1/2/2023 12:05 AM", "1/25/2023 1:00 pm"], ["2023-01-02 00:05", "2023-01-25 13:00"], "month_first"),
        (["02.01.2023", "03.01.2023"], ["2023-01-02", "2023-01-03"], "check.day_first"),
        (["31/12/99", "01-02-03"], ["1999-12-31", "2003-02-01"], "day_first short_years"),
        (["2 de março de 2023", "05-Feb-2021", "May 3rd, 2020"], ["2023-03-02", "2021-02-05", "2020-05-03"], ""),
        (["dez/23", "Jan 2024", "2024-02", "03/2024"], ["2023-12", "2024-01", "2024-02", "2024-03"], "short_years"),
        (["2023-01-02T22:00:00-03:00", "NA"], ["2023-01-02 22:00", None], "zone markers"),
        (["2023-01-02T22:00-03:00", "2023-01-02T22:00Z"], ["2023-01-02 22:00", "2023-01-02 22:00"], "zone"),
        (["2023-02-28"] * 4 + ["2023-02-30"], ["2023-02-28"] * 4 + [None], "check.not_dates"),
        (["2023-01-02", "44929"], ["2023-01-02", "2023-01-03"], "serial_dates"),
    ],
)
def test_dates(cells, dates, notes):
    assert column(cells) == ([date and pd.Timestamp(date) for date in dates], set(notes.split()))


def test_one_column_settles_another():
    frame = read("a;b;start;end\n1.234;0,5;01/02/2023;01/25/2023\n2.500;1,5;03/04/2023;02/26/2023\n").frame
    assert frame["a"].tolist() == [1234, 2500]
    assert frame["start"].dt.month.tolist() == [1, 3]


def test_options_settle_doubts():
    assert column(["1.234", "2.500"], decimal=",") == ([1234, 2500], {"decimal_comma"})
    assert column(["1,234", "2,500"], decimal=".") == ([1234, 2500], set())
    assert column(["01/02/2023"], date_order="mdy") == ([pd.Timestamp("2023-01-02")], {"month_first"})
    assert column(["1.50", "2"], types={"x": "text", "absent": "date"}) == (["1.50", "2"], set())
    assert column(["007", "1"], types={"x": "number"}) == ([7, 1], set())
    assert column(["a", "b", "3"], types={"x": "number"}) == ([None, None, 3], {"check.not_numbers"})
    assert column(["20230102"], types={"x": "date"}) == ([pd.Timestamp("2023-01-02")], set())
    assert column(["yes", "NA"], na_is_label={"x": True})[0] == ["yes", "NA"]
    assert column(["EU", "NA"], na_is_label={"x": False})[0] == ["EU", None]


@pytest.mark.parametrize("kind", ["number", "date", "text"])
def test_any_type_fits_an_empty_column(kind):
    assert column(["", ""], types={"x": kind})[0] == [None, None]


def test_quotes_and_short_lines():
    table = read('a,b,c\n"Big" Joe,5" pipe,1\n"two\nlines","x, ""y""",2\nshort,z\nlast,w,4\n')
    assert table.frame["b"].tolist() == ['5" pipe', 'x, "y"', "z", "w"]
    assert [(note.id, note.values["lines"]) for note in table.doubts] == [("tables.check.short_lines", [5])]


@pytest.mark.parametrize(
    ("text", "options", "id", "word"),
    [
        (CLEAN + "Silva, Ana,Rio,3,1.5\n" + BODY, {}, "long_line", "Line 7"),
        (HEADER + ROWS[0] + '"' + BODY, {}, "open_quote", "line 3"),
        (CLEAN.replace(".", ","), {}, "long_line", "Line 2"),
        (HEADER, {}, "no_rows", "no rows"),
        (CLEAN, {"header": 40}, "no_such_header", "40"),
        (CLEAN, {"header": "first"}, "bad_option", "first"),
        (CLEAN, {"decimal": ";"}, "bad_option", "decimal"),
        (CLEAN, {"types": {"units": "int"}}, "bad_option", "int"),
    ],
)
def test_errors_name_the_cause(text, options, id, word):
    with pytest.raises(InputError, match=word) as caught:
        read(text, **options)
    assert caught.value.id == f"tables.{id}"
    assert caught.value.note.text("pt")


def test_both_languages_fill_the_same_values():
    for id, sentences in messages().items():
        if id.startswith("tables."):
            english, portuguese = (set(re.findall(r"\{(\w+)", sentences[language])) for language in LANGUAGES)
            assert english == portuguese, id


def test_tables_side_by_side_are_a_doubt():
    [doubt] = read("a,b,,c,d\n1,2,,5,6\n3,4,,7,8\n5,7,,9,1\n").doubts
    assert (doubt.id, doubt.values) == ("tables.check.side_by_side", {"names": ["c"]})
