"""A scored file on its way back: the user's cells as they came, and then the predictions."""

from collections.abc import Iterator

import pandas as pd

from mlcore import names
from mlcore.export.spreadsheet import LongTable, to_csv, to_xlsx
from mlcore.scenarios.call_list import CallList
from mlcore.scenarios.scoring import Scored
from mlcore.scenarios.second_file import match_names
from mlcore.tables import Table

PLAIN_NUMBER = r"-?(0|[1-9]\d{0,10})([.,]\d+)?"  # Excel shows a longer whole number as 1.2E+11


def scored_csv(table: Table, scored: Scored | CallList, language: str) -> bytes:
    """As CSV, in the format of the file's own decimals, so that all have one mark. Without any, in the language's."""
    commas = points = 0
    for _, written, numbers in _typed_numbers(table):
        commas += written[numbers.notna()].str.contains(",", regex=False).sum()
        points += written[numbers.notna()].str.contains(".", regex=False).sum()
    style = language
    if commas != points:
        style = "pt" if commas > points else "en"
    return to_csv(_whole(table, scored, language), style)


def scored_xlsx(table: Table, scored: Scored | CallList, language: str) -> bytes:
    """As a workbook. A text file's numbers become numbers, unless that would respell a code such as 1.10 or 1E5."""
    assert table.cells is not None
    spelled = {}
    rows = scored.rows if isinstance(scored, CallList) else slice(None)
    predictors = match_names(scored.problem.predictors, table.frame.columns).values()
    for position, written, numbers in _typed_numbers(table):
        is_exact = numbers.notna() & ~written.str.contains(r"[.,]\d*0$|^-0$|.{17}")
        name = table.frame.columns[position]
        if (name in predictors and _is_amount(name, written, numbers)) or (is_exact | (written == "")).all():
            spelled[position] = numbers.notna().to_numpy()[rows]
    return to_xlsx(_whole(table, scored, language), spelled)


def _whole(table: Table, scored: Scored | CallList, language: str) -> pd.DataFrame | LongTable:
    if isinstance(scored, Scored):
        return scored.table(language, table.cells)
    return LongTable(len(scored.rows), lambda part: scored.table_of(scored.rows[part], language, table.cells))


def _is_amount(name: str, written: pd.Series, numbers: pd.Series) -> bool:
    """A model may have read a code as a number. Its name gives it away, or its having both a 1.1 and a 1.10."""
    title = names.Name(name)
    is_named_as_code = title.is_code or title.is_only(names.NUMBERING, names.THINGS, names.DOCUMENTS, names.VERSIONS)
    is_judged = numbers.abs() > 0  # rounding leaves both a 0.0 and a -0.0
    return not is_named_as_code and written[is_judged].nunique() == numbers[is_judged].nunique()


def _typed_numbers(table: Table) -> Iterator[tuple[int, pd.Series, pd.Series]]:
    """Each number column of a text file: its position, its cells, and their values where they are plain decimals."""
    assert table.cells is not None
    for position, (name, kind) in enumerate(table.types.items()):
        if kind == "number" and table.encoding is not None:
            written = table.cells.iloc[:, position].astype("str").fillna("")
            numbers = written.where(written.str.fullmatch(PLAIN_NUMBER)).str.replace(",", ".")
            numbers = numbers.astype("double[pyarrow]").astype(float)  # with no Python object for each cell
            read = table.frame[name]
            yield position, written, numbers.where((numbers == read) | read.isna())  # 1.500 may have meant 1500
